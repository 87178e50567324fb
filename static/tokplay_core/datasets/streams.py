"""From a stream of bytes, which may be a pipe and may be gzipped, to a stream of text."""

from __future__ import annotations

import codecs
import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol, TextIO

from tokplay_core.datasets.records import BadRow, Record

_HEAD_BYTES = 65_536
_GZIP_MARK = b"\x1f\x8b"
_PARQUET_MARK = b"PAR1"
_NOT_UTF8 = re.compile("[\udc80-\udcff]")
DAMAGE = (EOFError, gzip.BadGzipFile, zlib.error, UnicodeError)
"""What reading a stream raises once it is cut off or corrupt."""


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


class Opened(NamedTuple):
    text: TextIO
    head: str
    """The start of `text`, to tell its format by."""
    is_binary: bool
    is_parquet: bool


def open_text(source: Readable, *, is_table: bool) -> Opened:
    head = source.read(_HEAD_BYTES)
    if head.startswith(_GZIP_MARK):
        unpacked = gzip.GzipFile(fileobj=io.BufferedReader(_Resumed(head, source)))
        source, head = unpacked, unpacked.read(_HEAD_BYTES)
    encoding = json.detect_encoding(head)
    text = io.TextIOWrapper(
        io.BufferedReader(_Resumed(head, source), _HEAD_BYTES),
        encoding,
        errors="surrogateescape",
        newline="",
    )
    try:
        opening = codecs.getincrementaldecoder(encoding)("surrogateescape").decode(head)
    except UnicodeError:
        opening = "\0\udcff"
    # Git takes any NUL as the sign. But fixed-width exports leave a few in a table's text.
    nuls = opening.count("\0")
    is_stray = is_table and nuls <= 2 + len(opening) // 100 and not _NOT_UTF8.search(opening)
    is_binary = nuls > 0 and not is_stray
    return Opened(text, opening, is_binary, is_binary and head.startswith(_PARQUET_MARK))


def until_damaged(records: Iterator[Record]) -> Iterator[Record]:
    line = 0
    try:
        for record in records:
            line = record[0]
            yield record
    except DAMAGE:
        yield line + 1, damaged()


def damaged() -> BadRow:
    return BadRow("The file is cut off or damaged, so the rest was not read. Get it again.")


class _Resumed(io.RawIOBase):
    """The bytes that were taken to look at, and then the rest."""

    def __init__(self, head: bytes, rest: Readable) -> None:
        self._head = io.BytesIO(head)
        self._rest = rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._head.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)
