"""An instruction and its output, made into a chat as LLaMA-Factory does."""

from __future__ import annotations

from tokplay_core.chat.messages import Message
from tokplay_core.datasets.cells import unpacked
from tokplay_core.datasets.examples import Chat
from tokplay_core.datasets.fields import Row
from tokplay_core.datasets.records import BadRow
from tokplay_core.datasets.shapes.base import Fields, Shape
from tokplay_core.datasets.shapes.chat import conversation_of

_FIELDS = ("instruction", "output")


def question(row: Row, instruction: str) -> list[Message]:
    """The earlier rounds, and then the instruction with its input."""
    history = unpacked(row.optional("history")) or []
    if not isinstance(history, list) or not all(map(_is_round, history)):
        raise BadRow('The field "history" must be a list of pairs: [["question", "answer"]].')
    asked = "\n".join(filter(None, [row.text(instruction), row.text("input", "")]))
    texts = [*(text for pair in history for text in pair), asked]
    return [
        {"role": "assistant" if at % 2 else "user", "content": text}
        for at, text in enumerate(texts)
    ]


def _is_round(pair: object) -> bool:
    return isinstance(pair, list) and list(map(type, pair)) == [str, str]


def _find(row: Row) -> Fields | None:
    return _FIELDS if all(isinstance(row.peek(name), str) for name in _FIELDS) else None


def _read(row: Row, fields: Fields) -> Chat:
    instruction, output = fields
    messages = [*question(row, instruction), {"role": "assistant", "content": row.text(output)}]
    return Chat(conversation_of(row, messages), needs_template=False)


ALPACA = Shape(_find, _read, _FIELDS, "the Alpaca rows in", "the answers (as in LLaMA-Factory)")
