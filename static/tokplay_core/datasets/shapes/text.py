"""A text, or several fields joined into one, or a list of texts."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from tokplay_core.datasets.examples import Passages
from tokplay_core.datasets.fields import Row, is_messages, kind_of
from tokplay_core.datasets.records import BadRow
from tokplay_core.datasets.shapes.base import Fields, Shape


def _find(row: Row) -> Fields | None:
    value = row.peek("text")
    return ("text",) if isinstance(value, str | list) and not is_messages(value) else None


def _read(row: Row, fields: Fields) -> str | Passages:
    if not fields:
        if not isinstance(row.value, str):
            raise BadRow(f"The row is {kind_of(row.value)}, not text.")
        return row.value
    values = [row.required(name) for name in fields]
    if all(isinstance(value, str) for value in values):
        return "".join(values)
    named = zip(fields, values, strict=True)
    return Passages([text for name, value in named for text in _flattened(value, name)])


def _flattened(value: Any, name: str) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _flattened(item, name)
    elif value is not None:
        raise BadRow(f'The field "{name}" is {kind_of(value)}, not text.')


TEXT = Shape(_find, _read, (), "the text in", "every token")
