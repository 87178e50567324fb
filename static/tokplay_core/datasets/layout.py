"""Which fields of a file's rows are counted."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from tokplay_core.chat.messages import MESSAGE_KEYS
from tokplay_core.errors import TokplayError

_USUAL_LAYOUTS = (*((name,) for name in MESSAGE_KEYS), ("prompt", "completion"), ("text",))
USUAL_FIELDS = frozenset(name for names in _USUAL_LAYOUTS for name in names)
_METADATA = re.compile(
    r"(.*[_ ])?(id|idx|index|uuid|url|label|lang|language|source|split|date|timestamp|role)"
    r"|column \d+"
)
_PLAIN_NAME = re.compile(r"[^\s.,!?]{1,30}( [^\s.,!?]{1,30})?")
_NUMBER = re.compile(r"\s*[-+]?\d[\d.,]*\s*")
_LISTED_FIELDS = 30


class Layout(NamedTuple):
    fields: tuple[str, ...] = ()
    """They are joined in this order. With none, the whole row is counted."""
    is_chat: bool = False

    def describe(self, files: str) -> str:
        names = " + ".join(f'"{name}"' for name in self.fields)
        if self.is_chat:
            return f"the chats in {names and f'{names} of '}{files}"
        if names:
            return f"the field{'s' * (len(self.fields) > 1)} {names} of {files}"
        return f"the text of {files}"


class FieldNeeded(TokplayError):
    """The rows do not say what to count. The page and the command each say how to choose."""

    def __init__(self, cause: str, fields: Sequence[str]) -> None:
        listed = ", ".join(f'"{name[:60]}"' for name in fields[:_LISTED_FIELDS])
        more = ", …" * (len(fields) > _LISTED_FIELDS)
        super().__init__(f"{cause} Its fields are {listed}{more}." if fields else cause)
        self.fields = list(fields)


def fold(name: str) -> str:
    return name.strip().casefold()


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def look_up(row: Any, name: str) -> Any:
    """A field in any letter case, or one inside another as "meta.text". None if it is not there."""
    if not isinstance(row, dict):
        return None
    if name in row:
        return row[name]
    wanted = fold(name)
    for key, value in row.items():
        if fold(key) == wanted:
            return value
    outer, _, inner = name.partition(".")
    return look_up(look_up(row, outer), inner) if inner else None


def field_names(sample: Sequence[Any]) -> list[str]:
    """The fields that hold text or messages, and those of objects one level down."""
    names: dict[str, None] = {}
    for row in sample:
        for name, value in row.items() if isinstance(row, dict) else ():
            inner = value.items() if isinstance(value, dict) else ()
            for path, held in [(name, value), *((f"{name}.{key}", item) for key, item in inner)]:
                if isinstance(held, str) or _is_messages(held):
                    names[path] = None
    return list(names)


def usual_layouts(sample: Sequence[Any]) -> list[Layout]:
    """The well-known layouts that most rows have."""
    votes = Counter(
        names
        for row in sample
        for names in _USUAL_LAYOUTS
        if all(isinstance(look_up(row, name), str | list) for name in names)
    )
    most = max(votes.values(), default=0)
    return [_layout(sample, names) for names, count in votes.items() if count == most]


def choose_layout(name: str, sample: Sequence[Any], fields: Sequence[str]) -> Layout:
    """`sample` holds the first rows of the file `name`, and `fields` what the user chose."""
    objects = [row for row in sample if isinstance(row, dict)]
    if not objects:
        return Layout((), any(map(_is_messages, sample)))
    names = field_names(objects)
    for field in fields:
        if all(look_up(row, field) is None for row in objects):
            raise FieldNeeded(f'{name} has no field "{field}".', names)
    if fields:
        return _layout(objects, fields)
    layouts = usual_layouts(objects) or [
        _layout(objects, [each]) for each in names if _may_be_the_text(objects, each)
    ]
    if len(layouts) == 1 and _PLAIN_NAME.fullmatch(layouts[0].fields[0]):
        return layouts[0]
    if not names:
        raise FieldNeeded(f"{name} has no field that holds text or messages.", [])
    raise FieldNeeded(f"It is not clear which field of {name} to count.", names)


def _layout(sample: Sequence[Any], fields: Sequence[str]) -> Layout:
    values = [look_up(row, fields[0]) for row in sample]
    # A CSV cell holds a chat as JSON text.
    in_cells = fold(fields[0]) in MESSAGE_KEYS and any(
        isinstance(value, str) and re.match(r"\s*\[\s*\{", value) for value in values
    )
    spelt = {fold(name): name for name in field_names(sample)}
    names = tuple(
        each if each in spelt.values() else spelt.get(fold(each), each) for each in fields
    )
    return Layout(names, in_cells or any(map(_is_messages, values)))


def _may_be_the_text(sample: Sequence[Any], name: str) -> bool:
    values = (look_up(row, name) for row in sample)
    return not _METADATA.fullmatch(fold(name)) and any(
        _is_messages(value) or (isinstance(value, str) and value.strip() and not is_number(value))
        for value in values
    )


def _is_messages(value: Any) -> bool:
    return isinstance(value, list) and any(
        isinstance(item, dict) and ("role" in item or "from" in item) for item in value[:1]
    )
