"""Whether the chat template and the special tokens agree."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from tokplay_core.chat.messages import Conversation
from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError
from tokplay_core.health import stopping
from tokplay_core.health.chats import ANSWER, IN_PARTS, TURN, WITH_SYSTEM, Messages, prompt_of
from tokplay_core.health.findings import Example, Finding, spell_ids

if TYPE_CHECKING:
    from tokplay_core.chat.prompt import Prompt

_BARRED_MARKER = r"<[|｜][^\s<>|｜'\"]+[|｜]>"
_MARKER = re.compile(rf"{_BARRED_MARKER}|<</?[A-Z]+>>|</?[A-Za-z_]+>|\[/?[A-Z_]{{2,}}\]")


class Rendered(NamedTuple):
    messages: Messages
    prompt: Prompt
    ids: list[int]


def check(tokenizer: Codec) -> Iterator[Finding]:
    yield from stopping.check_file(tokenizer)
    if not tokenizer.settings.get("chat_template"):
        yield from stopping.check_plain_text(tokenizer)
        return
    chats, failures = [], []
    # Some templates require a system message, some refuse one, and some want content in parts.
    for messages in (TURN, WITH_SYSTEM, IN_PARTS, TURN[:1]):
        try:
            prompt = prompt_of(tokenizer, Conversation(messages))
            chats.append(Rendered(messages, prompt, prompt.encoding.ids.tolist()))
        except TokplayError as error:
            failures.append(str(error))
    if not chats:
        yield Finding(
            "template-fails",
            "error",
            "The chat template cannot render a simple chat.",
            "apply_chat_template raises an error.",
            "Fix the template in tokenizer_config.json or chat_template.jinja.",
            [{"messages": TURN, "result": f"fails: {failures[0]}"}],
        )
        return
    answered = next((chat for chat in chats if ANSWER in chat.prompt.text), chats[0])
    yield from stopping.check_chat(tokenizer, answered.messages, answered.prompt)
    yield from _start_token(tokenizer, chats[0])
    yield from _markers(tokenizer, chats)


def _start_token(tokenizer: Codec, chat: Rendered) -> Iterator[Finding]:
    ids = tokenizer.encoding(chat.prompt.text).ids
    first = chat.ids[:1]
    if first and list(ids[:2]) == first * 2 != chat.ids[:2]:
        yield Finding(
            "double-bos",
            "warning",
            "Both the chat template and the post-processor add the start token, "
            f"{spell_ids(tokenizer, first)}.",
            "A chat that is rendered to text and then encoded starts with it twice, which the "
            "model was not trained on.",
            "Encode rendered chats with add_special_tokens=False, or remove it from the template.",
            [{"messages": chat.messages, "result": f"then starts {spell_ids(tokenizer, ids[:3])}"}],
        )


def _markers(tokenizer: Codec, chats: list[Rendered]) -> Iterator[Finding]:
    templates = tokenizer.settings["chat_template"]
    source = templates if isinstance(templates, str) else "\n".join(templates.values())
    found = [marker for chat in chats for marker in _MARKER.findall(chat.prompt.text)]
    split: list[Example] = []
    ordinary: list[Example] = []
    for marker in dict.fromkeys(found + re.findall(_BARRED_MARKER, source)):
        ids = tokenizer.encoding(marker, add_special_tokens=False).ids
        token_id = tokenizer.token_to_id(marker)
        if token_id is None or token_id not in ids:
            split.append({"text": marker, "result": f"gives {spell_ids(tokenizer, ids)}"})
        elif tokenizer.vocabulary.kind(token_id) not in ("special", "unknown"):
            ordinary.append({"text": marker, "result": f"is id {token_id}, but is not special"})
    if split:
        yield Finding(
            "template-marker-not-special",
            "warning",
            "The chat template writes markers that are split into ordinary tokens.",
            "Each costs several tokens, and a message that contains one can fake a turn.",
            "Correct any misspelled marker. Add the others as special tokens, unless the model was "
            "trained with them as text.",
            split + ordinary,
        )
    elif ordinary:
        yield Finding(
            "template-marker-not-special",
            "note",
            "The chat template writes markers that are single tokens, but not special ones.",
            "skip_special_tokens leaves them in decoded text, and any input can contain them.",
            "Mark them as special, unless programs need to read them in the output.",
            ordinary,
        )
