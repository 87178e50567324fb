"""Tokens packed into bytes that can be joined without knowing where they stand.

A record is four integers: the id, how far its end lies beyond the previous record's end, its
length, and the number of its spelling (0 for the usual one). So a text's records are its words'
records, joined in one call, and a running sum gives the offsets. A word's records always advance
by the word's length.
"""

from __future__ import annotations

import sys
from array import array
from collections.abc import Iterable
from itertools import accumulate, compress
from struct import Struct

from tokplay_core.encoding import Encoding
from tokplay_core.pipeline.models.base import Token

SKIP = -1
"""The id of a record that only advances."""

_RECORD = Struct("4i")
pack_record = _RECORD.pack
_FIELDS = 4
_ID, _ADVANCE, _LENGTH, _SPELLING = range(_FIELDS)
_SIGN_BYTE = 3 if sys.byteorder == "little" else 0


def skip(length: int) -> bytes:
    return pack_record(SKIP, length, 0, 0) if length else b""


def pack_tokens(tokens: Iterable[Token], length: int) -> bytes:
    records = []
    position = 0
    for token_id, start, end in tokens:
        records.append(pack_record(token_id, end - position, end - start, 0))
        position = end
    if position != length:
        records.append(skip(length - position))
    return b"".join(records)


def after_gap(records: bytes, gap: int) -> bytes:
    if not records or not gap:
        return records or skip(gap)
    numbers = array("i", records)
    numbers[_ADVANCE] += gap
    return numbers.tobytes()


def with_spellings(records: bytes, numbers_by_position: dict[int, int]) -> bytes:
    numbers = array("i", records)
    for position, number in numbers_by_position.items():
        numbers[position * _FIELDS + _SPELLING] = number
    return numbers.tobytes()


def without_prefix(records: bytes) -> bytes:
    """Rebase a word's records after a character was put in front, which takes the first's span."""
    numbers = array("i", records)
    end = moved_end = 0
    for at in range(0, len(numbers), _FIELDS):
        end += numbers[at + _ADVANCE]
        start = end - numbers[at + _LENGTH]
        previous, moved_end = moved_end, end - 1 or 1
        numbers[at + _ADVANCE] = moved_end - previous
        numbers[at + _LENGTH] = moved_end - (start and start - 1)
        if start and end > 1:  # Clear of the prefix: the rest only moves along.
            break
    return numbers.tobytes()


def realigned(records: bytes, origins: Iterable[int]) -> bytes:
    """Rebase a word's records from its rewritten form, given where each character came from."""
    places = list(origins)
    numbers = array("i", records)
    end = moved_end = 0
    for at in range(0, len(numbers), _FIELDS):
        end += numbers[at + _ADVANCE]
        length = numbers[at + _LENGTH]
        previous, moved_end = moved_end, places[end - 1] + 1
        numbers[at + _ADVANCE] = moved_end - previous
        numbers[at + _LENGTH] = length and moved_end - places[end - length]
    return numbers.tobytes()


def to_columns(records: bytes, base: int, spellings: list[str]) -> Encoding:
    ends = array("i", accumulate(_column(records, _ADVANCE), initial=base))[1:]
    # No start is negative, so one subtraction of long integers does the whole column.
    difference = _as_integer(ends) - _as_integer(_column(records, _LENGTH))
    starts = array("i", difference.to_bytes(len(ends) * ends.itemsize, sys.byteorder))
    fields = [_column(records, _ID), starts, ends]
    if len(spellings) > 1 and _as_integer(numbers := _column(records, _SPELLING)):
        fields.append(numbers)

    signs = records[_SIGN_BYTE :: _RECORD.size].rstrip(b"\xff")
    if b"\xff" in signs:
        kept = [not sign for sign in signs]
        fields = [array("i", compress(field, kept)) for field in fields]
    else:
        fields = [field[: len(signs)] for field in fields]

    columns = Encoding(*fields[:3])
    for numbers in fields[3:]:
        positions = compress(range(len(numbers)), numbers)
        columns.spellings = {position: spellings[numbers[position]] for position in positions}
    return columns


def _column(records: bytes, field: int) -> array[int]:
    # Slicing bytes with a step is a tight loop; slicing an array so calls memcpy for each item.
    column = bytearray(len(records) // _FIELDS)
    for byte in range(4):
        column[byte::4] = records[field * 4 + byte :: _RECORD.size]
    return array("i", column)


def _as_integer(column: array[int]) -> int:
    return int.from_bytes(column, sys.byteorder)
