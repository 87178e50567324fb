"""The chats on which a template is tried, and one for which two templates write other prompts."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from typing import TYPE_CHECKING, Any

from tokplay_core.chat.messages import Conversation
from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError
from tokplay_core.health.findings import Example, contrast_ids, contrast_texts

if TYPE_CHECKING:
    from tokplay_core.chat.prompt import Prompt

Messages = list[dict[str, Any]]

ANSWER = "Hello"
TURN: Messages = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": ANSWER}]
WITH_SYSTEM: Messages = [{"role": "system", "content": "Be brief"}, *TURN]
IN_PARTS: Messages = [{**it, "content": [{"type": "text", "text": it["content"]}]} for it in TURN]

_TOWN = {"type": "object", "properties": {"town": {"type": "string", "description": "Its name"}}}
_FUNCTION = {"name": "weather", "description": "The weather in a town", "parameters": _TOWN}
_CALL = {
    "id": "call12345",
    "type": "function",
    "function": {"name": "weather", "arguments": {"town": "Zürich"}},
}
_WITH_CALL: Messages = [
    TURN[0],
    {"role": "assistant", "content": "", "tool_calls": [_CALL]},
    {"role": "tool", "content": "24", "name": "weather", "tool_call_id": _CALL["id"]},
    TURN[1],
]
_SPACED: Messages = [{**it, "content": f" {it['content']} <é>\n"} for it in WITH_SYSTEM]
_REASONED: Messages = [TURN[0], {**TURN[1], "reasoning_content": "Hm", "thinking": "Hm"}]
_THOUGHT: Messages = [TURN[0], {"role": "assistant", "content": f"<think>Hm</think>{ANSWER}"}]
_CHATS = [TURN, WITH_SYSTEM, TURN * 2, IN_PARTS, _SPACED, _SPACED[1:], _WITH_CALL]
_CHATS += [_REASONED, _REASONED * 2, _THOUGHT * 2]
_EXTRAS: dict[str, dict[str, Any]] = {
    "": {},
    "with a tool, ": {"tools": [{"type": "function", "function": _FUNCTION}]},
    "with a document, ": {"documents": [{"title": "Rain", "text": "It rains."}]},
    "with enable_thinking off, ": {"variables": {"enable_thinking": False}},
    "with enable_thinking on, ": {"variables": {"enable_thinking": True}},
}


def prompt_of(tokenizer: Codec, chat: Conversation, template: str | None = None) -> Prompt:
    from tokplay_core.chat.prompt import Prompt  # In the browser, jinja2 is fetched on first use.

    is_request = chat.messages[-1]["role"] != "assistant"
    return Prompt(tokenizer, chat, chat_template=template, add_generation_prompt=is_request)


def changed_chat(old: Codec, new: Codec, *, by_ids: bool) -> Example | None:
    """`by_ids` also counts a prompt that reads the same but has other ids."""
    templates = [it.settings.get("chat_template") for it in (old, new)]
    if not all(templates):
        return None
    names = [name for name in templates[0] or () if isinstance(templates[0], dict)]
    kept = [it for it in names if isinstance(templates[1], dict) and it in templates[1]]
    for name, (condition, extra), messages in product([None, *kept], _EXTRAS.items(), _chats(old)):
        chat = Conversation(messages, **extra)
        # A template may write the time, so a difference counts only if it comes twice.
        if all(_difference(old, new, chat, name, by_ids) for _ in range(2)):
            named = f'in the template "{name}", ' if name else ""
            result = _difference(old, new, chat, name, by_ids)
            return {"messages": messages, "result": f"{named}{condition}{result}"}
    return None


def _chats(tokenizer: Codec) -> Iterator[Messages]:
    for messages in _CHATS:
        yield from (messages, messages[:-1])
    special = [token.content for token in tokenizer.vocabulary.added_tokens() if token.special]
    yield [{"role": "user", "content": " ".join(special[:5])}]


def _difference(old: Codec, new: Codec, chat: Conversation, name: str | None, by_ids: bool) -> str:
    try:
        before = prompt_of(old, chat, name)
        old_ids = before.encoding.ids
    except TokplayError:  # No model was trained on what its template refuses.
        return ""
    try:
        after = prompt_of(new, chat, name)
        if before.text != after.text:
            return contrast_texts(before.text, after.text)
        if by_ids and old_ids != after.encoding.ids:
            return contrast_ids(old, old_ids, new, after.encoding.ids)
    except TokplayError as error:
        return f"now fails: {error}"
    return ""
