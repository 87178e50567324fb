"""The Chat tab. JSON arrives as text: JavaScript would turn 1.0 into 1, and reorder some keys."""

from __future__ import annotations

import json
import re
from typing import Any

from tokplay_core.chat.messages import Conversation, Message
from tokplay_core.chat.prompt import Prompt
from tokplay_core.errors import TokplayError
from tokplay_core.formats.files import parse_json
from tokplay_core.tokenizer import Tokenizer
from tokplay_core.tools.drawable import drawable

_FORM = 'a list such as [{"role": "user", "content": "Hi"}], or {"messages": [...], "tools": [...]}'


def with_variables(
    tokenizer: Tokenizer, variables: dict[str, Any] | None = None, **arguments: Any
) -> object:
    """`window.tokplay.chat`."""
    return tokenizer.chat(**arguments, **(variables or {}))


def outline(text: str, name: str = "The chat") -> dict[str, Any]:
    """A chat for the editor. Each value stays JSON text, so that an edit disturbs no other."""
    messages, tools, others = _read_chat(text, name)
    return {
        "messages": [_entries(message) for message in messages],
        "tools": None if tools is None else _as_json(tools),
        "others": _entries(others),
    }


def render(
    tokenizer: Tokenizer, text: str, *, tools: str = "", add_generation_prompt: bool = True
) -> dict[str, Any]:
    messages, schemas, others = _read_chat(text, "The chat")
    notes = []
    if others:
        notes.append(f"Not given to the template: {', '.join(others)}.")
    if tools.strip() and schemas is not None:
        notes.append("The chat's JSON has tools of its own, which are used in place of the box's.")
    elif tools.strip():
        schemas = parse_json(tools, "The list of tools")
    chat = Conversation(messages, schemas)
    prompt = Prompt(tokenizer, chat, add_generation_prompt=add_generation_prompt)
    if schemas and prompt.text_with(tools=None) == prompt.text:
        notes.append("This template does not use tools: the prompt is the same without them.")
    if not prompt.content_is_exact:
        notes.append("This template rewrites the messages, so the content count is an estimate.")
    runs = re.finditer(b"\1+", bytes(prompt.content_mask))
    return {
        "tokens": drawable(prompt.text, prompt.encoding),
        "content": [run.span() for run in runs],
        "notes": [*prompt.warnings, *notes],
    }


def _read_chat(text: str, name: str) -> tuple[list[Message], Any, dict[str, Any]]:
    """The messages, the tools, and whatever else stands beside them."""
    chat = parse_json(text.removeprefix("\ufeff"), name)
    others = chat if isinstance(chat, dict) else {"messages": chat}
    messages, tools = others.pop("messages", None), others.pop("tools", None)
    if not isinstance(messages, list):
        raise TokplayError(f"{name} holds no list of messages. It must be {_FORM}.")
    for number, message in enumerate(messages, 1):
        if not isinstance(message, dict) or not isinstance(message.get("role"), str):
            raise TokplayError(f'Message {number} has no "role". {name} must be {_FORM}.')
    return messages, tools, others


def _entries(mapping: dict[str, Any]) -> list[tuple[str, str]]:
    return [(key, _as_json(value)) for key, value in mapping.items()]


def _as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2)
