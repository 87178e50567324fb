"""A list of messages, with the tools and the system prompt beside it."""

from __future__ import annotations

from typing import Any

from tokplay_core.chat.messages import (
    EXTRA_KEYS,
    MEDIA_KEYS,
    MESSAGE_KEYS,
    Conversation,
    Objects,
    read_conversation,
    role_of,
)
from tokplay_core.chat.parts import is_media
from tokplay_core.datasets.cells import may_be_packed, unpacked
from tokplay_core.datasets.examples import Chat
from tokplay_core.datasets.fields import Row, fold, is_message, kind_of
from tokplay_core.datasets.json_records import parse_row
from tokplay_core.datasets.records import BadRow
from tokplay_core.datasets.shapes.base import Fields, Shape
from tokplay_core.datasets.tool_data import usual_message, usual_tools

# At the top of a row, or in a request to OpenAI or Anthropic, or in OpenAI's preference rows.
_PLACES = (*MESSAGE_KEYS, "body.messages", "params.messages", "input.messages")
_SPEAKERS = ("system", "developer", "user", "assistant", "tool")
# What a request says about how to answer it. None of it is text for the model.
_REQUEST_SETTINGS = (
    *("model", "user", "stop", "stop_sequences", "tool_choice", "function_call", "modalities"),
    *("response_format.type", "reasoning_effort", "thinking.type", "verbosity", "service_tier"),
    *("prompt_cache_key", "safety_identifier"),
)
ANSWER_FIELDS = (("chosen", "rejected"), ("preferred_output", "non_preferred_output"))


def messages_field(row: Row) -> str | None:
    return next((name for name in _PLACES if isinstance(unpacked(row.peek(name)), list)), None)


def open_question(row: Row) -> str | None:
    """The field of the messages, if they wait for an answer."""
    name = messages_field(row)
    messages = unpacked(row.peek(name)) if name else None
    is_open = messages and is_message(messages[-1]) and role_of(messages[-1]) != "assistant"
    return name if is_open else None


def as_messages(value: Any, role: str) -> list[Any]:
    """A prompt or an answer may be a list of messages, one message, or only its text."""
    if not holds_messages(value) and value != []:
        return [{"role": role, "content": value}]
    held = unpacked(value)
    return held if isinstance(held, list) else [held]


def holds_messages(value: Any) -> bool:
    """An answer that is JSON may well have the keys "from" and "value", but names no speaker."""
    held = unpacked(value)
    first = held[0] if isinstance(held, list) and held else held
    return is_message(first) and (held is value or role_of(first) in _SPEAKERS)


def checked(messages: list[Any]) -> Objects:
    return list(map(usual_message, read_conversation(messages, "The row")[0].messages))


def conversation_of(row: Row, messages: list[Any], beside: str = "") -> Conversation:
    """The messages with the settings that stand beside that field."""
    outer = beside[: beside.rfind(".") + 1]
    chat = {key: unpacked(row.optional(outer + key)) for key in EXTRA_KEYS}
    if not chat["tools"] and (functions := row.optional(f"{outer}functions")):
        chat["tools"] = unpacked(functions)
    chat |= {"messages": messages, "system": row.peek(f"{outer}system")}
    request = unpacked(row.peek(outer[:-1])) if outer else row.value
    if isinstance(request, dict):
        chat = _with_media_unpacked(request) | chat
    conversation, unused = read_conversation(chat, "The row")
    for key in ("system", *MEDIA_KEYS):
        if key in chat and key not in unused:
            row.optional(outer + key)
    if "model" in conversation.request:
        row.taken.update(outer + key for key in _REQUEST_SETTINGS)
        row.taken.update(("method", "url") if outer else ())
    return conversation._replace(
        messages=list(map(usual_message, conversation.messages)),
        tools=usual_tools(conversation.tools),
    )


def has_media(row: Row) -> bool:
    fields = _with_media_unpacked(row.value)
    return any(is_media(fields[key]) for key in MEDIA_KEYS if key in fields)


def _with_media_unpacked(fields: dict[str, Any]) -> dict[str, Any]:
    media = {fold(key): unpacked(it) for key, it in fields.items() if fold(key) in MEDIA_KEYS}
    return fields | media


def _find(row: Row) -> Fields | None:
    has_answers = any(row.peek(chosen) is not None for chosen, _ in ANSWER_FIELDS)
    name = messages_field(row)
    return (name,) if name and not (has_answers and open_question(row)) else None


def _read(row: Row, fields: Fields) -> Chat:
    if not fields:
        return Chat(conversation_of(Row({}), row.value))
    messages = []
    for name in fields:
        value = unpacked(row.required(name))
        if may_be_packed(value):
            parse_row(value.strip())  # It says what is wrong.
        if not isinstance(value, list) and not is_message(value):
            raise BadRow(f'The field "{name}" is {kind_of(value)}, not a list of messages.')
        messages += value if isinstance(value, list) else [value]
    return Chat(conversation_of(row, messages, fields[0]))


CHAT = Shape(_find, _read, (), "the chats in", "the assistant's turns (assistant_only_loss in TRL)")
