"""A prompt and its completion, as TRL's SFTTrainer reads them: texts, or lists of messages."""

from __future__ import annotations

from tokplay_core.datasets.examples import Chat, Completion
from tokplay_core.datasets.fields import Row
from tokplay_core.datasets.shapes.base import Fields, Shape
from tokplay_core.datasets.shapes.chat import (
    as_messages,
    checked,
    conversation_of,
    has_media,
    holds_messages,
)

_FIELDS = ("prompt", "completion")


def answered(row: Row, prompt: str, answers: Fields) -> Chat | Completion:
    """The fields of a prompt and of each answer to it."""
    question, *replies = values = [row.required(name) for name in (prompt, *answers)]
    if not any(map(holds_messages, values)) and not has_media(row):
        return Completion(row.text(prompt), tuple(map(row.text, answers)))
    conversation = conversation_of(row, as_messages(question, "user"), prompt)
    return Chat(conversation, tuple(checked(as_messages(each, "assistant")) for each in replies))


def _find(row: Row) -> Fields | None:
    return _FIELDS if all(isinstance(row.peek(name), str | list) for name in _FIELDS) else None


def _read(row: Row, fields: Fields) -> Chat | Completion:
    return answered(row, fields[0], fields[1:])


COMPLETION = Shape(
    _find, _read, _FIELDS, "the completions in", "the completion (completion_only_loss in TRL)"
)
