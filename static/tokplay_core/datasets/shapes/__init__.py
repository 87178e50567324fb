"""The shapes that rows come in, and which of them a file has."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Literal, NamedTuple

from tokplay_core.datasets.examples import Chat, Example
from tokplay_core.datasets.fields import (
    Row,
    TextFields,
    fold,
    is_messages,
    is_metadata,
    look_up,
    refuse_ids,
)
from tokplay_core.datasets.records import Question
from tokplay_core.datasets.shapes.alpaca import ALPACA
from tokplay_core.datasets.shapes.base import Fields, Shape
from tokplay_core.datasets.shapes.chat import CHAT, holds_messages
from tokplay_core.datasets.shapes.completion import COMPLETION
from tokplay_core.datasets.shapes.pair import PAIR
from tokplay_core.datasets.shapes.preference import PREFERENCE
from tokplay_core.datasets.shapes.text import TEXT
from tokplay_core.errors import TokplayError

ShapeName = Literal["text", "pair", "chat", "completion", "preference", "alpaca"]
SHAPES: dict[str, Shape] = {
    "text": TEXT,
    "pair": PAIR,
    "chat": CHAT,
    "completion": COMPLETION,
    "preference": PREFERENCE,
    "alpaca": ALPACA,
}
_PLAIN_NAME = re.compile(r"[^\s,!?]{1,60}( [^\s.,!?]{1,30})?")


class Layout(NamedTuple):
    """How the rows of a file are read."""

    shape: str = "text"
    fields: Fields = ()
    """With none, the whole row is the text or the chat."""
    is_chat: bool = False
    needs_template: bool = False

    def read(self, row: Row) -> Example:
        return SHAPES[self.shape].read(row, self.fields)

    def describe(self, files: str) -> str:
        names = " + ".join(f'"{name}"' for name in self.fields)
        if self.shape != "text":
            return f"{SHAPES[self.shape].description} {names and f'{names} of '}{files}"
        if names:
            return f"the field{'s' * (len(self.fields) > 1)} {names} of {files}"
        return f"the text of {files}"


def fitting_shapes(sample: Sequence[Any], among: Sequence[str] = (*SHAPES,)) -> dict[str, Fields]:
    """The shapes that most of the rows have, each with its most common fields."""
    rows = [Row(value) for value in sample if isinstance(value, dict)]
    found = {name: Counter(filter(None, map(SHAPES[name].find, rows))) for name in among}
    most = max(votes.total() for votes in found.values())
    return {
        name: votes.most_common(1)[0][0]
        for name, votes in found.items()
        if votes and votes.total() == most
    }


def choose_layout(name: str, sample: Sequence[Any], fields: Fields, shape: str | None) -> Layout:
    """`sample` holds the first rows of the file `name`. The rest is what the user chose."""
    objects = [row for row in sample if isinstance(row, dict)]
    if not objects:
        is_chat = any(map(is_messages, sample))
        if shape and sample and shape != ("chat" if is_chat else "text"):
            raise TokplayError(f"The rows of {name} have no fields, so their shape is not {shape}.")
        return Layout("chat" if is_chat else "text", (), is_chat, is_chat)
    names = list(TextFields(objects).sizes)
    if fields:
        _check_fields(name, objects, fields, shape, names)
        refuse_ids(name, fields)
    elif fits := fitting_shapes(objects, [shape] if shape else list(SHAPES)):
        if len(fits) > 1:
            cause = f"The rows of {name} fit several shapes: {', '.join(fits)}."
            raise Question(cause, "shape", names)
        ((shape, fields),) = fits.items()
    elif shape and SHAPES[shape].roles:
        raise Question(f"{name} lacks the fields of this shape. {_needs(shape)}", "field", names)
    else:
        refuse_ids(name, objects[0])
        fields = (_only_text_field(name, names),)
    if not shape:
        is_chat = any(holds_messages(look_up(row, fields[0])) for row in objects)
        shape = "chat" if is_chat else "text"
    spelt = {fold(each): each for each in names}
    fields = tuple(each if each in names else spelt.get(fold(each), each) for each in fields)
    return _tried_on(Layout(shape, fields), objects)


def _check_fields(
    name: str, rows: Sequence[Any], fields: Fields, shape: str | None, names: Sequence[str]
) -> None:
    for field in fields:
        if all(look_up(row, field) is None for row in rows):
            raise Question(f'{name} has no field "{field}".', "field", names)
    roles = SHAPES[shape].roles if shape else ()
    may_lack_prompt = shape == "preference" and len(fields) == len(roles) - 1
    if shape and roles and len(fields) != len(roles) and not may_lack_prompt:
        raise Question(_needs(shape), "field", names)


def _needs(shape: str) -> str:
    roles = SHAPES[shape].roles
    return f"The shape {shape} takes {len(roles)} fields, in this order: {', '.join(roles)}."


def _only_text_field(name: str, names: Sequence[str]) -> str:
    if not names:
        raise Question(f"{name} has no field that holds text or messages.", "field")
    candidates = [each for each in names if not is_metadata(each)]
    if len(candidates) != 1 or not _PLAIN_NAME.fullmatch(candidates[0]):
        raise Question(f"It is not clear which field of {name} to count.", "field", names)
    return candidates[0]


def _tried_on(layout: Layout, rows: Sequence[Any]) -> Layout:
    """With what the first good row shows."""
    for row in rows:
        with suppress(TokplayError):
            if isinstance(example := layout.read(Row(row)), Chat):
                return layout._replace(is_chat=True, needs_template=example.needs_template)
            break
    return layout
