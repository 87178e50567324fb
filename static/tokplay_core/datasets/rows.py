"""From a record to what is counted of it: a text, or a chat."""

from __future__ import annotations

from typing import Any

from tokplay_core.chat.messages import MESSAGE_KEYS, Conversation, from_sharegpt, read_conversation
from tokplay_core.datasets.containers import Form
from tokplay_core.datasets.json_records import parse_row
from tokplay_core.datasets.layout import fold, look_up
from tokplay_core.datasets.records import BadRow, check_bytes

Row = str | Conversation

_KINDS = {dict: "an object", list: "a list", str: "text", bool: "true or false"}


def read_row(form: Form, record: Any) -> Row:
    if isinstance(record, BadRow):
        raise record
    if form.format == "text":
        return check_bytes(record)
    row = parse_row(record) if isinstance(record, str) else record
    fields = form.layout.fields
    if form.layout.is_chat:
        return _chat(row, fields)
    if not fields:
        return _text(row, "The row")
    if len(fields) == 1 and isinstance(row, dict) and isinstance(text := row.get(fields[0]), str):
        return text
    return "".join(_text(_field(row, name), f'The field "{name}"') for name in fields)


def message_texts(chat: Conversation) -> list[str]:
    texts = []
    for message in chat.messages:
        content = from_sharegpt(message).get("content")
        for part in content if isinstance(content, list) else [content]:
            text = part.get("text") if isinstance(part, dict) else part
            if isinstance(text, str):
                texts.append(text)
    return texts


def _field(row: Any, name: str) -> Any:
    if not isinstance(row, dict):
        raise BadRow(f'The row is {_kind(row)}, not an object with the field "{name}".')
    if (value := look_up(row, name)) is None:
        raise BadRow(f'The field "{name}" is missing or null.')
    return value


def _text(value: Any, subject: str) -> str:
    if not isinstance(value, str):
        raise BadRow(f"{subject} is {_kind(value)}, not text.")
    return value


def _chat(row: Any, fields: tuple[str, ...]) -> Conversation:
    if not fields:
        return read_conversation(row, "The row")[0]
    messages = []
    for name in fields:
        value = _field(row, name)
        if isinstance(value, str) and value.lstrip().startswith("["):
            value = parse_row(value.lstrip())
        if not isinstance(value, list):
            raise BadRow(f'The field "{name}" is {_kind(value)}, not a list of messages.')
        messages += value
    beside = {fold(key): value for key, value in row.items()}
    return read_conversation({**beside, MESSAGE_KEYS[0]: messages}, "The row")[0]


def _kind(value: Any) -> str:
    return "null" if value is None else _KINDS.get(type(value), "a number")
