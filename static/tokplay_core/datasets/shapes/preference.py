"""A prompt with a chosen and a rejected answer, as TRL's DPOTrainer reads them."""

from __future__ import annotations

from collections.abc import Sequence

from tokplay_core.chat.content import shared_length
from tokplay_core.datasets.examples import Chat, Completion
from tokplay_core.datasets.fields import Row
from tokplay_core.datasets.records import BadRow
from tokplay_core.datasets.shapes import alpaca
from tokplay_core.datasets.shapes.base import Fields, Shape
from tokplay_core.datasets.shapes.chat import (
    ANSWER_FIELDS,
    as_messages,
    checked,
    conversation_of,
    has_media,
    holds_messages,
    open_question,
)
from tokplay_core.datasets.shapes.completion import answered


def _find(row: Row) -> Fields | None:
    for answers in ANSWER_FIELDS:
        if all(isinstance(row.peek(name), str | list | dict) for name in answers):
            prompt = _prompt_field(row)
            return (prompt, *answers) if prompt else answers
    return None


def _prompt_field(row: Row) -> str | None:
    named = (name for name in ("prompt", "instruction") if row.peek(name) is not None)
    return open_question(row) or next(named, None)


def _read(row: Row, fields: Fields) -> Chat | Completion:
    answers = fields[-2:]
    prompt = fields[0] if len(fields) > 2 else _prompt_field(row)
    if prompt is None:
        return _with_shared_start(row, answers)
    asked = row.required(prompt)
    if isinstance(asked, str) and len(as_messages(row.required(answers[0]), "assistant")) > 1:
        return _with_shared_start(row, answers)  # Each answer is a whole chat, prompt and all.
    if prompt.casefold() == "instruction":
        replies = (checked(as_messages(row.required(name), "assistant")) for name in answers)
        conversation = conversation_of(row, alpaca.question(row, prompt))
        return Chat(conversation, tuple(replies), needs_template=False)
    return answered(row, prompt, answers)


def _with_shared_start(row: Row, answers: Fields) -> Chat | Completion:
    if not holds_messages(row.required(answers[0])):
        if has_media(row):
            raise BadRow('The row has pictures, but no question. Put that in a field "prompt".')
        first, second = map(row.text, answers)
        at = _shared_length(first, second)
        at -= first[:at].endswith(" ")  # A space belongs to the word after it.
        return Completion(first[:at], (first[at:], second[at:]))
    chosen, rejected = (as_messages(row.required(name), "assistant") for name in answers)
    at = _shared_length(chosen, rejected)
    return Chat(conversation_of(row, chosen[:at]), (checked(chosen[at:]), checked(rejected[at:])))


def _shared_length(first: Sequence[object], second: Sequence[object]) -> int:
    """Two that are equal keep their last item as the answer."""
    return min(shared_length(first, second), max(len(first), len(second)) - 1)


PREFERENCE = Shape(
    _find,
    _read,
    ("prompt", "chosen", "rejected"),
    "the preferences in",
    "each answer (as in TRL's DPOTrainer)",
)
