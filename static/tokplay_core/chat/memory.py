"""Bounds a template's memory, which Jinja's sandbox does not.

One step can make a huge value out of small ones, as `'a' * 3000000000` does, so its result is
estimated before it runs. Many steps can add up, so all that they make is charged to a budget.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from jinja2.utils import Namespace

from tokplay_core.limits import MAX_TEXT_CHARACTERS

MAX_VALUE_CHARACTERS = 2 * MAX_TEXT_CHARACTERS
MAX_TEMPLATE_BYTES = 400_000_000

# What an item of a list counts as, in characters.
_ITEM = 16
_OBJECT_BYTES = 48
_PADDERS = {"center", "ljust", "rjust", "zfill", "to_bytes", "round"}
_GROUPERS = {"batch", "slice"}
_LISTERS = {"list", "sort", "map", "select", "reject", "unique", "groupby", "join", *_GROUPERS}
_SPLITTERS = {"split", "rsplit", "splitlines", "wordcount", "title", "striptags"}
_FORMATTERS = {"%", "format", "format_map", "strftime_now"}
_INSERTERS = {"translate", "wordwrap", "urlize"}
# Given a list or a dict, these copy none of its text.
_SHALLOW = {"length", "count", "default", "d", "first", "last", "items", "reverse", "list", "map"}
_SHALLOW |= {"select", "reject", "selectattr", "rejectattr", "attr"}
# A width or a precision in a pattern of `%`, `format` or `strftime`.
_WIDTH = re.compile(r"[%:][^%{}a-zA-Z]*?(\d+)(?:[,_]?\.(\d+))?|\)[-+ #.]*(\d+)|:\w[<>=^]\D*(\d+)")


class OverBudgetError(Exception):
    def __init__(self) -> None:
        super().__init__(
            f"it needs too much memory. One value may have {MAX_VALUE_CHARACTERS:,} characters, "
            f"and all of them {MAX_TEMPLATE_BYTES // 1_000_000} MB"
        )


class Budget:
    def __init__(self) -> None:
        self._left = MAX_TEMPLATE_BYTES

    def charge(self, value: Any) -> Any:
        """Count a value that was just made, and hand it back."""
        self._left -= sys.getsizeof(value)
        if self._left < 0:
            raise OverBudgetError
        return value

    def spend(self, estimate: int, make: Callable[[], Any]) -> Any:
        """Run a filter or a call if its result has room, and count the result."""
        require_room(estimate)
        value = make()
        if isinstance(value, list | tuple | dict):  # Its items may be new as well.
            self._left -= estimate + _OBJECT_BYTES * len(value)
        return self.charge(value)

    def charge_as_text(self, value: Any) -> Any:
        """Count a value that is about to be written or joined to others, and hand it back."""
        length = size(value)
        self._left -= _ITEM + length
        if self._left < 0 or length > MAX_VALUE_CHARACTERS:
            raise OverBudgetError
        return value


def require_room(characters: int) -> None:
    if characters > MAX_VALUE_CHARACTERS:
        raise OverBudgetError


def size(value: object) -> int:
    """About how long a value is when written out. Counting stops once it is over the limit."""
    if isinstance(value, str):
        return len(value)
    total, pending = 0, [value]
    while pending and total <= MAX_VALUE_CHARACTERS:
        item = pending.pop()
        if isinstance(item, str | bytes):
            total += len(item)
        elif isinstance(item, int):
            total += item.bit_length() // 3
        elif isinstance(item, Namespace):
            pending.append(item._Namespace__attrs)
        elif isinstance(item, Collection):
            total += _ITEM * len(item)
            pending.extend(item)
            if isinstance(item, Mapping):
                pending.extend(item.values())
    return total


def operator_result(operator: str, left: Any, right: Any) -> int:
    """An upper estimate of the result's size."""
    if operator == "%":
        return _formatted(left, [right]) if isinstance(left, str | bytes) else 0
    if isinstance(left, int) and isinstance(right, int):
        return left.bit_length() * right // 3 if operator == "**" else size(left) + size(right)
    if operator == "*" and isinstance(left, int) != isinstance(right, int):
        return size(right) * left if isinstance(left, int) else size(left) * right
    if operator == "+" and isinstance(left, Sequence) and isinstance(right, Sequence):
        return (len(left) + len(right)) * (1 if isinstance(left, str) else _ITEM)
    return 0


def call_result(name: str, subject: Any, arguments: Sequence[Any]) -> int:
    """An upper estimate of what a filter, or a method of `subject`, makes."""
    is_text = isinstance(subject, str | bytes)
    if name in _SHALLOW and not is_text:
        return 0
    own = size(subject)
    require_room(own)
    if name in _FORMATTERS:
        return _formatted(subject, arguments)
    if name in _LISTERS and is_text:
        own *= _ITEM
    elif name in _SPLITTERS and is_text:
        own += _ITEM * _pieces(subject, arguments)
    if not arguments:
        return own
    if places := _places(name, subject, arguments, own):
        return own + places * sum(map(_amount, arguments))
    return own + size(arguments)


def _places(name: str, subject: Any, arguments: Sequence[Any], own: int) -> int:
    """How many times the arguments may be written into the result."""
    if name in _PADDERS:
        return 1
    if name in _GROUPERS:
        return _ITEM
    if name in _INSERTERS:
        return own
    if name == "tojson":  # An indent is repeated for each level of each line.
        return _lines_by_depth(subject, 1)
    if name == "join":
        return len(subject) if isinstance(subject, Collection) else 1
    if name in ("indent", "expandtabs", "replace"):
        sought = {"indent": "\n", "expandtabs": "\t"}.get(name, arguments[0])
        countable = isinstance(subject, str) and isinstance(sought, str)
        lines = len(subject.splitlines()) if countable and name == "indent" else 0
        return 1 + (max(lines, subject.count(sought)) if countable else own)
    return 0


def _lines_by_depth(value: object, depth: int) -> int:
    if not isinstance(value, dict | list | tuple):
        return depth
    items = value.values() if isinstance(value, dict) else value
    return depth + sum(_lines_by_depth(item, depth + 1) for item in items)


def _pieces(text: Any, arguments: Sequence[Any]) -> int:
    separator: Any = arguments[0] if arguments else None
    return int(text.count(separator) if isinstance(separator, type(text)) else len(text) // 4)


def _amount(argument: object) -> int:
    return abs(argument) if isinstance(argument, int) else size(argument)


def _formatted(pattern: Any, arguments: Sequence[Any]) -> int:
    """Each field may hold the largest argument, padded to a width that it states or is given."""
    text = pattern.decode("latin-1") if isinstance(pattern, bytes) else str(pattern)
    widths = sum(int(digits[:12]) for found in _WIDTH.findall(text) for digits in found if digits)
    given = [item for value in arguments for item in _members(value)]
    largest = max(map(size, given), default=0)
    if "*" in text or re.search(r":[^{}]*\{", text):
        largest += sum(int(found[:12]) for found in re.findall(r"\d+", str(given)[:100_000]))
    return len(text) + widths + (text.count("%") + text.count("{")) * largest


def _members(value: object) -> Collection[object]:
    require_room(size(value))
    return value if isinstance(value, tuple) else [value]
