"""Tokens packed into bytes that can be joined without knowing where they stand.

A record is three integers: the id, how far its end lies beyond the previous record's end, and its
length. So a text's records are its words' records, joined in one call, and a running sum gives
the offsets. A word's records always advance by the word's length.
"""

from __future__ import annotations

import sys
from array import array
from collections.abc import Iterable
from itertools import accumulate, compress
from operator import sub
from struct import Struct

from tokplay_core.columns import Columns
from tokplay_core.models.base import Token

SKIP = -1
"""The id of a record that only advances. Lower ids are `SKIP - 1 - n` for the nth odd spelling."""

_RECORD = Struct("iii")
pack_record = _RECORD.pack
_SIGN_BYTE = 3 if sys.byteorder == "little" else 0


def skip(length: int) -> bytes:
    return pack_record(SKIP, length, 0) if length else b""


def pack_tokens(tokens: Iterable[Token], length: int) -> bytes:
    records = []
    position = 0
    for token_id, start, end in tokens:
        records.append(pack_record(token_id, end - position, end - start))
        position = end
    if position != length:
        records.append(skip(length - position))
    return b"".join(records)


def unpack_tokens(records: bytes) -> list[Token]:
    tokens = []
    end = 0
    for token_id, advance, length in _RECORD.iter_unpack(records):
        end += advance
        if token_id != SKIP:
            tokens.append((token_id, end - length, end))
    return tokens


def after_gap(records: bytes, gap: int) -> bytes:
    if not records:
        return skip(gap)
    token_id, advance, length = _RECORD.unpack_from(records)
    return pack_record(token_id, advance + gap, length) + records[_RECORD.size :]


def without_prefix(records: bytes, length: int) -> bytes:
    """Rebase a word's records after a character was put in front, which takes the first's span."""
    token_id, advance, size = _RECORD.unpack_from(records)
    rest = records[_RECORD.size :]
    if advance == size > 1 and not rest:
        return pack_record(token_id, advance - 1, size - 1)
    tokens = unpack_tokens(records)
    return pack_tokens(
        [(token_id, start and start - 1, end - 1 or 1) for token_id, start, end in tokens], length
    )


def to_columns(records: bytes, base: int, spellings: list[tuple[int, str]]) -> Columns:
    numbers = array("i", records)
    ends = array("i", accumulate(numbers[1::3], initial=base))[1:]
    columns = Columns(numbers[0::3], map(sub, ends, numbers[2::3]), ends)
    signs = records[_SIGN_BYTE :: _RECORD.size]
    if b"\xff" not in signs:
        return columns

    settled = Columns()
    done = 0
    for position in compress(range(len(signs)), signs):
        settled.extend(columns.slice(done, position))
        done = position + 1
        if columns.ids[position] != SKIP:
            token_id, spelling = spellings[SKIP - 1 - columns.ids[position]]
            settled.append(token_id, columns.starts[position], ends[position], spelling)
    settled.extend(columns.slice(done, len(signs)))
    return settled
