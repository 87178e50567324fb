"""JSONL and JSON arrays. Rows are cut out unparsed: a bad one spoils no other, and whichever
process counts a row can parse it."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, TextIO

from tokplay_core.chat.messages import EXTRA_KEYS, MESSAGE_KEYS
from tokplay_core.datasets.records import (
    MAX_ROW_CHARACTERS,
    BadRow,
    Record,
    Unread,
    check_bytes,
    read_lines,
    too_long,
)
from tokplay_core.errors import TokplayError
from tokplay_core.limits import MAX_JSON_DEPTH
from tokplay_core.parsing import opening_members, parse_json

_CHUNK = 1 << 18
_decode = json.JSONDecoder().raw_decode  # On short rows, a third quicker than json.loads.
_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"'
# Each stops at the next bracket, or at a string that is not complete yet.
_INSIDE_ROW = re.compile(rf'(?s)(?:[^"\[\]{{}}]++|{_STRING})*+')
_BETWEEN_ROWS = re.compile(rf'(?s)(?:[^"\[\]{{}},]++|{_STRING})*+')
OBJECT_LINES = re.compile(r'\s*\{\s*"[^\r\n]*\}[^\S\r\n]*[\r\n]\s*\{')
ONE_CHAT = re.compile(r'\s*\[\s*\{(?=[^{}]*"(role|from)"\s*:)(?=[^{}]*"(content|value)"\s*:)')
_ARRAY_START = re.compile(r"\s*\[")
_HOLDS_ROWS = re.compile(r'"[^"]{0,200}+"\s*:\s*\[(?=\s*\{)')
_LISTS_OF_ROWS = ("data", "rows", "examples", "records", "train")
_PARTS_OF_A_ROW = frozenset(
    (*MESSAGE_KEYS, *EXTRA_KEYS, "functions", "text", "prompt", "chosen", "instruction")
)
_SEARCHED_CHARACTERS = 65_536
_SEARCHED_LISTS = 20


class Frame:
    """What stands around the rows of an array. The closing is known once they are read."""

    def __init__(self, opening: str, key: str | None = None) -> None:
        self.opening, self.key, self.closing = opening, key, "]"

    @property
    def has_others(self) -> bool:
        """Whether the list has other members beside it."""
        return (self.opening + self.closing).count('"') > 2


def find_rows(start: str, *, any_key: bool = True) -> Frame | None:
    """An array, alone or as the one list of objects that makes up most of an object."""
    if array := _ARRAY_START.match(start):
        return Frame(array[0])
    head = start[:_SEARCHED_CHARACTERS]
    members, is_followed = opening_members(head)
    if is_followed or OBJECT_LINES.match(start) or not _PARTS_OF_A_ROW.isdisjoint(members):
        return None
    for found in islice(_HOLDS_ROWS.finditer(head), _SEARCHED_LISTS) if members else ():
        before, _ = opening_members(head[: found.end()])
        key, value = before.popitem() if before else ("", None)
        if value != [] or not found[0].startswith(json.dumps(key, ensure_ascii=False)):
            continue  # It is inside another member.
        rows = members.get(key)
        is_most = not rows or 2 * len(str(rows)) > len(str(members))
        if key in _LISTS_OF_ROWS or (
            any_key and is_most and not ONE_CHAT.match(head, found.end() - 1)
        ):
            return Frame(head[: found.end()], key)
    return None


def parse_row(row: str) -> Any:
    check_bytes(row)
    # Few rows have that many brackets, and only those need their depth measured.
    is_flat = "[" not in row and row.find("{", 1) < 0  # Far quicker than counting.
    if not is_flat and row.count("[") + row.count("{") > MAX_JSON_DEPTH:
        return parse_json(row, "The row")
    try:
        value, end = _decode(row)
        if not row[end:].strip():
            return value
        cause, at = "extra data", end
    except json.JSONDecodeError as error:
        cause, at = error.msg.lower().removesuffix(" at"), error.pos
    except ValueError:
        raise BadRow("The row has a number that is too large to read. Remove it.") from None
    raise BadRow(f"The row is not valid JSON: {cause} at character {at + 1}. Fix the JSON.")


def line_records(text: TextIO) -> Iterator[Record]:
    for number, line in enumerate(read_lines(text), 1):
        if len(line) > MAX_ROW_CHARACTERS:
            yield number, too_long()
        elif row := line.lstrip("\ufeff").lstrip():  # Files joined with `cat` keep their marks.
            yield number, row


def value_records(opening: str, rest: TextIO, frame: Frame | None) -> Iterator[Record]:
    """The items of one array, or else values that follow each other, however they are indented."""
    scanner = _Scanner(opening, rest)
    scanner.take(len(frame.opening) if frame else 0)
    try:
        while True:
            (line, row), mark = scanner.next_row(whole_values=not frame)
            if frame and not mark:
                raise BadRow("The file ends before its JSON is complete. Download it again.")
            if row:
                yield line, row
            if not mark:
                return
            if mark in "]}":
                break
        closing = mark + scanner.remainder()
        if not frame or not _closes(frame, closing):
            raise BadRow(
                "The list of rows ends here, but the file goes on. Fix the brackets, or save "
                "the rows alone as JSONL."
            )
        frame.closing = closing
    except BadRow as error:
        yield scanner.line, Unread(f"{error} The rest of the file was not read.")


def _closes(frame: Frame, closing: str) -> bool:
    """Whether the document ends properly, and holds no second list that may be rows."""
    try:
        document = parse_row(frame.opening.lstrip() + closing)
    except TokplayError:
        return False
    later = list(document.items())[list(document).index(frame.key) :] if frame.key else []
    return not any(isinstance(it, list) and it and isinstance(it[0], dict) for _, it in later)


class _Scanner:
    """Finds where a row ends from its brackets and quotes alone, holding little more than it."""

    def __init__(self, opening: str, rest: TextIO) -> None:
        self.line = 1
        self._buffer = opening
        self._start = 0
        self._rest = rest

    def take(self, length: int) -> tuple[int, str]:
        """The next characters without their outer white space, and the line where they start."""
        taken = self._buffer[self._start : self._start + length]
        self._start += length
        line = self.line + taken.count("\n", 0, len(taken) - len(taken.lstrip()))
        self.line += taken.count("\n")
        return line, taken.strip()

    def next_row(self, *, whole_values: bool) -> tuple[tuple[int, str], str]:
        """A row, and the comma or bracket that ended it. At the file's end there is none."""
        depth = length = 0
        while True:
            pattern = _INSIDE_ROW if depth else _BETWEEN_ROWS
            passed = pattern.match(self._buffer, self._start + length)
            at = passed.end() if passed else self._start
            length, mark = at - self._start, self._buffer[at : at + 1]
            if length > MAX_ROW_CHARACTERS:
                raise too_long()
            if mark in ("", '"'):
                if not self._read_more():
                    return self.take(len(self._buffer) - self._start), ""
            elif mark in "[{" or depth:
                depth += 1 if mark in "[{" else -1
                length += 1
                if whole_values and not depth:
                    return self.take(length), ","
            else:
                row = self.take(length)
                self.take(1)
                return row, mark

    def remainder(self) -> str:
        """All that is left, unless that is more than a row may hold."""
        return self._buffer[self._start :] + self._rest.read(MAX_ROW_CHARACTERS)

    def _read_more(self) -> bool:
        held = self._buffer[self._start :]
        if len(held) > MAX_ROW_CHARACTERS:
            raise too_long()
        more = self._rest.read(max(_CHUNK, len(held)))  # Doubling keeps a long string linear.
        self._buffer, self._start = held + more, 0
        return bool(more)
