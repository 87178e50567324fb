"""`sanitize_control_tokens`: a control token in a message is plain text, as in transformers.

Such tokens are marked before the template runs, which tells them from the template's own.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Any

from jinja2 import nodes

from tokplay_core.chat.messages import Conversation
from tokplay_core.chat.render import token_variables
from tokplay_core.chat.sandbox import environment
from tokplay_core.codec import Codec
from tokplay_core.encoding import Encoding
from tokplay_core.errors import TokplayError

# transformers' own, since a template that measures or alters the text must see the same.
_OPEN, _CLOSE = "\U000f0000", "\U000f0001"


def sanitized_encoding(
    tokenizer: Codec, source: str, chat: Conversation, render: Callable[[Conversation], str]
) -> Encoding:
    """The tokens of `render(chat)`, with offsets into that text. `source` is the template."""
    added = tokenizer.export["added_tokens"]
    control = _any_of(_control_tokens(tokenizer, source))
    own = token_variables(tokenizer.settings)  # These stand for the template's tokens.
    given = {name: value for name, value in chat.variables.items() if own.get(name) != value}
    marked = chat._replace(
        messages=_mark(chat.messages, control),
        tools=_mark(chat.tools, control),
        documents=_mark(chat.documents, control),
        variables={**chat.variables, **_mark(given, control)},
    )
    if tokenizer.settings.get("chats_allow_special_tokens"):
        return _as_in_mistral_common(tokenizer, render(marked), control)
    # A template may part the two marks. One alone is dropped, but still ends a piece.
    marks = f"{_OPEN}({_any_of(token['content'] for token in added)}){_CLOSE}|[{_OPEN}{_CLOSE}]"
    first, *pieces = re.split(marks, render(marked))
    encoding, at = tokenizer.encoding(first, add_special_tokens=False), len(first)
    newline = tokenizer.encoding("\n", add_special_tokens=False).ids
    for number, piece in enumerate(pieces):
        if not piece:
            continue
        is_marked = number % 2 == 0
        encoder = _without_added_tokens(tokenizer) if is_marked else tokenizer
        # After a newline, so that it gets no space as the start of a text does.
        part, lead = encoder.encoding(f"\n{piece}", add_special_tokens=False), 1
        if part.ids[: len(newline)] == newline:
            part = part.slice(len(newline), len(part))
        else:
            part, lead = encoder.encoding(piece, add_special_tokens=False), 0
        if is_marked and tokenizer.token_to_id(piece) in part.ids:
            raise TokplayError(
                f"A message holds {piece}, which sanitize_control_tokens cannot make plain text: "
                "the tokenizer gives that token for its plain text too. Remove it."
            )
        starts, ends = ([at + max(n - lead, 0) for n in ns] for ns in (part.starts, part.ends))
        encoding.extend(Encoding(part.ids, starts, ends))
        at += len(piece)
    return encoding


def _as_in_mistral_common(tokenizer: Codec, marked: str, control: str) -> Encoding:
    """All that stands between two of the template's own tokens is one plain text."""
    encoding, at = Encoding(), 0
    for number, piece in enumerate(re.split(f"(?<!{_OPEN})({control})", marked)):
        text, mode = _unmarked(piece), "allow" if number % 2 else "split"
        part = tokenizer.encoding(text, add_special_tokens=False, special_tokens=mode)
        encoding.extend(
            Encoding(part.ids, map(at.__add__, part.starts), map(at.__add__, part.ends))
        )
        at += len(text)
    return encoding


def _unmarked(text: str) -> str:
    return text.replace(_OPEN, "").replace(_CLOSE, "")


def _control_tokens(tokenizer: Codec, source: str) -> list[str]:
    """The special tokens; and the added ones that are listed, or else that the template spells."""
    listed = tokenizer.settings.get("chat_control_tokens")
    literals = _literals(source)

    def is_control(content: str) -> bool:
        if listed is not None:
            return content in listed
        return content in literals and not content.isspace()

    added = tokenizer.export["added_tokens"]
    return [t["content"] for t in added if t.get("special") or is_control(t["content"])]


@lru_cache(maxsize=8)
def _literals(source: str) -> str:
    tree = environment().parse(source)
    texts = [node.data for node in tree.find_all(nodes.TemplateData)]
    texts += [node.value for node in tree.find_all(nodes.Const) if isinstance(node.value, str)]
    return "\0".join(texts)


@lru_cache(maxsize=1)
def _without_added_tokens(tokenizer: Codec) -> Codec:
    return Codec({**tokenizer.export, "added_tokens": [], "post_processor": None})


def _any_of(tokens: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(tokens, key=len, reverse=True))) or "(?!)"


def _mark(value: Any, control: str) -> Any:
    if isinstance(value, str):
        return re.sub(control, lambda token: _OPEN + token[0] + _CLOSE, _unmarked(value))
    if isinstance(value, Mapping):
        return {key: _mark(item, control) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_mark(item, control) for item in value]
    return value
