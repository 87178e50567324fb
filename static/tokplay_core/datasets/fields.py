"""The fields of a row: finding one by name, and seeing which hold text."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Any

from tokplay_core.chat.messages import MESSAGE_KEYS
from tokplay_core.datasets.cells import unpacked
from tokplay_core.datasets.records import BadRow
from tokplay_core.errors import TokplayError

USUAL_FIELDS = frozenset(
    (*MESSAGE_KEYS, "text", "prompt", "completion", "chosen", "rejected", "instruction", "output")
)
_IDENTIFIER = re.compile(r"(.*[_ .])?(id|idx|index|uuid)|column \d+")
_METADATA = re.compile(
    r"(.*[_ .])?(url|label|lang|language|source|split|date|timestamp|role|model|method)"
)
_NUMBER = re.compile(r"\s*[-+]?\d[\d.,]*(e[-+]\d+)?\s*")
_NOT_TEXT = re.compile(rf"{_NUMBER.pattern}|\s*|[Tt]rue|[Ff]alse|\[[-+\d.,e\s]*\]")
_TOKEN_IDS = re.compile(r"(.*_)?(input|token)_ids")
_KINDS = {dict: "an object", list: "a list", str: "text", bool: "true or false"}
_SPOKEN_KEYS = frozenset(("content", "value", "parts", "tool_calls", "function_call"))
_MAY_HOLD_TEXT = (str, list, dict)
_DEEPEST_NAME = 4
_REMEMBERED_NAMES = 1000


@lru_cache(_REMEMBERED_NAMES)
def fold(name: str) -> str:
    return name.strip().casefold()


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def is_text(cell: str) -> bool:
    return not _NOT_TEXT.fullmatch(cell)


@lru_cache(_REMEMBERED_NAMES)
def _is_identifier(name: str) -> bool:
    return bool(_IDENTIFIER.fullmatch(fold(name)))


@lru_cache(_REMEMBERED_NAMES)
def is_metadata(name: str) -> bool:
    return _is_identifier(name) or bool(_METADATA.fullmatch(fold(name)))


def names_ids(name: str) -> bool:
    return bool(_TOKEN_IDS.fullmatch(fold(name)))


def refuse_ids(file: str, names: Iterable[str]) -> None:
    """Nothing says which tokenizer made ready ids, or whether they were padded, cut or packed."""
    if name := next(filter(names_ids, names), None):
        raise TokplayError(
            f'{file} is already tokenized: its field "{name}" holds ids, and tokplay reads text. '
            "Give the texts or chats that the ids were made from, or choose their field."
        )


def is_message(value: object) -> bool:
    return (
        isinstance(value, dict)
        and ("role" in value or "from" in value)
        and not _SPOKEN_KEYS.isdisjoint(value)
    )


def is_messages(value: object) -> bool:
    return isinstance(value, list) and bool(value) and is_message(value[0])


def kind_of(value: object) -> str:
    return "null" if value is None else _KINDS.get(type(value), "a number")


def look_up(row: Any, name: str) -> Any:
    """A field in any letter case, or one inside another, or in each item of a list. Else None.

    >>> look_up({"Pages": [{"text": "a"}, {"text": "b"}]}, "pages.text")
    ['a', 'b']
    """
    if isinstance(row, list):
        found = [value for item in row if (value := look_up(item, name)) is not None]
        return found if found or not row else None
    if not isinstance(row, dict):
        return None
    if name in row:
        return row[name]
    wanted = fold(name)
    for key, value in row.items():
        if fold(key) == wanted:
            return value
    outer, _, inner = name.partition(".")
    return look_up(unpacked(look_up(row, outer)), inner) if inner else None


class Row:
    """Remembers the fields that were taken, so that the others can be accounted for."""

    def __init__(self, value: Any) -> None:
        self.value = value
        self.taken: set[str] = set()
        self._names = set(map(fold, value)) if isinstance(value, dict) else set()

    def peek(self, name: str) -> Any:
        is_there = "." in name or fold(name) in self._names
        return look_up(self.value, name) if is_there else None

    def optional(self, name: str) -> Any:
        self.taken.add(fold(name))
        return self.peek(name)

    def required(self, name: str) -> Any:
        if not isinstance(self.value, dict):
            kind = kind_of(self.value)
            raise BadRow(f'The row is {kind}, not an object with the field "{name}".')
        if (value := self.optional(name)) is None:
            raise BadRow(f'The field "{name}" is missing or null.')
        return value

    def text(self, name: str, default: str | None = None) -> str:
        value = self.required(name) if default is None else self.optional(name) or default
        if not isinstance(value, str):
            raise BadRow(f'The field "{name}" is {kind_of(value)}, not text.')
        return value


class TextFields:
    """The fields that hold text or messages, with their characters."""

    def __init__(self, rows: Iterable[Any] = ()) -> None:
        self.sizes: Counter[str] = Counter()
        """A label, or an address, has a name here but no characters."""
        for row in rows:
            self.add(row)

    def add(self, row: Any, but: Collection[str] = (), outer: str = "") -> None:
        for key, value in row.items() if isinstance(row, dict) else ():
            if type(value) in _MAY_HOLD_TEXT and fold(name := outer + key) not in but:
                self._add_value(name, value, but)

    def _add_value(self, name: str, value: Any, but: Collection[str]) -> None:
        if isinstance(value, str):
            is_one_word = " " not in value and value.isascii()
            if not (is_one_word and _is_identifier(name)) and is_text(value):
                self.sizes[name] += 0 if is_one_word and is_metadata(name) else len(value)
        elif is_message(value):
            self.sizes[name] += len(str(value.get("content") or value.get("value") or ""))
        elif isinstance(value, dict):
            if name.count(".") < _DEEPEST_NAME:
                self.add(value, but, f"{name}.")
            else:
                self._add_value(name, list(value.values()), but)
        elif isinstance(value, list) and not (value and isinstance(value[0], int | float)):
            for item in value:
                self._add_value(name, item, but)
