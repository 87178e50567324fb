"""Whether the chat template and the special tokens agree."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from tokplay_core.chat.messages import Conversation
from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError
from tokplay_core.health.findings import MOST_EXAMPLES, Example, Finding, quote, spell_ids
from tokplay_core.health.roles import role_id

Messages = list[dict[str, Any]]

_ANSWER = "Hello"
_TURN: Messages = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": _ANSWER}]
_WITH_SYSTEM: Messages = [{"role": "system", "content": "Be brief"}, *_TURN]
_IN_PARTS: Messages = [{**it, "content": [{"type": "text", "text": it["content"]}]} for it in _TURN]
_BARRED_MARKER = r"<[|｜][^\s<>|｜'\"]+[|｜]>"
_MARKER = re.compile(rf"{_BARRED_MARKER}|<</?[A-Z]+>>|</?[A-Za-z_]+>|\[/?[A-Z_]{{2,}}\]")


class Rendered(NamedTuple):
    messages: Messages
    text: str
    ids: list[int]


def check(tokenizer: Codec) -> Iterator[Finding]:
    if not tokenizer.settings.get("chat_template"):
        return
    from tokplay_core.chat.prompt import Prompt  # In the browser, jinja2 is fetched on first use.

    chats, failures = [], []
    # Some templates require a system message, some refuse one, and some want content in parts.
    attempts = [(_TURN, False), (_WITH_SYSTEM, False), (_IN_PARTS, False), (_TURN[:1], True)]
    for messages, prompt in attempts:
        try:
            chat = Prompt(tokenizer, Conversation(messages), add_generation_prompt=prompt)
            ids = chat.encoding.ids.tolist()
        except TokplayError as error:
            failures.append(str(error))
        else:
            chats.append(Rendered(messages, chat.text, ids))
    if not chats:
        yield Finding(
            "template-fails",
            "error",
            "The chat template cannot render a simple chat.",
            "apply_chat_template raises an error.",
            "Fix the template in tokenizer_config.json or chat_template.jinja.",
            [{"messages": _TURN, "result": f"fails: {failures[0]}"}],
        )
        return
    answered = [chat for chat in chats if _ANSWER in chat.text]
    yield from _end_token(tokenizer, (answered or chats)[0])
    yield from _start_token(tokenizer, chats[0])
    yield from _markers(tokenizer, chats)


def _end_token(tokenizer: Codec, chat: Rendered) -> Iterator[Finding]:
    end_id = role_id(tokenizer, "eos")
    ending = chat.text.rpartition(_ANSWER)[2]
    ids = tokenizer.encoding(ending, add_special_tokens=False).ids
    if end_id is None or end_id in ids:
        return
    end = quote(tokenizer.settings["roles"]["eos"])
    written = [it for it in ids if tokenizer.vocabulary.is_added(it)]
    instead = tokenizer.id_to_token(written[0]) if written else None
    yield Finding(
        "eos-not-in-template",
        "warning",
        f"The chat template never ends an answer with the end token, {end}.",
        "A model that is trained on this template does not write the token that stops generation, "
        "so it runs on.",
        f"Make {quote(instead)} the eos_token, or add it to generation_config.json's eos_token_id."
        if instead and instead.strip()
        else "Write {{ eos_token }} after each assistant message in the template.",
        [{"messages": chat.messages, "result": f"has {quote(ending[-60:])} after the answer"}],
    )


def _start_token(tokenizer: Codec, chat: Rendered) -> Iterator[Finding]:
    ids = tokenizer.encoding(chat.text).ids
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
    found = [marker for chat in chats for marker in _MARKER.findall(chat.text)]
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
            (split + ordinary)[:MOST_EXAMPLES],
        )
    elif ordinary:
        yield Finding(
            "template-marker-not-special",
            "note",
            "The chat template writes markers that are single tokens, but not special ones.",
            "skip_special_tokens leaves them in decoded text, and any input can contain them.",
            "Mark them as special, unless programs need to read them in the output.",
            ordinary[:MOST_EXAMPLES],
        )
