"""From a stream of bytes, which may be a pipe and may be compressed, to a stream of text."""

from __future__ import annotations

import codecs
import io
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from types import ModuleType
from typing import Any, BinaryIO, NamedTuple, Protocol, TextIO

from tokplay_core.datasets.records import Record, Unread
from tokplay_core.errors import TokplayError

_HEAD_BYTES = 65_536
_NOT_UTF8 = re.compile("[\udc80-\udcff]")
_COLUMN_FORMATS = {"Parquet": rb"PAR1", "Arrow": rb"ARROW1\0\0|\xff{4}...\0"}


class Compression(NamedTuple):
    name: str
    mark: bytes
    suffixes: tuple[str, ...]
    modules: tuple[str, ...]

    def open(self, stream: Any, mode: str) -> BinaryIO:
        opened: BinaryIO = self.module().open(stream, mode)
        return opened

    def module(self) -> ModuleType:
        for name in self.modules:
            with suppress(ImportError):
                return import_module(name)
        install = "".join(f", or run: pip install {name}" for name in self.modules[1:])
        raise NoCompression(f"{self.name}, which this Python lacks. Use the plain file{install}")


COMPRESSIONS = (
    Compression("gzip", rb"\x1f\x8b", (".gz",), ("gzip",)),
    Compression("bzip2", rb"BZh[1-9](1AY&SY|\x17rE8P)", (".bz2",), ("bz2",)),
    Compression("xz", rb"\xfd7zXZ\0", (".xz",), ("lzma",)),
    Compression(
        "Zstandard",
        rb"\x28\xb5\x2f\xfd|\x50\x2a\x4d\x18",
        (".zst", ".zstd"),
        ("compression.zstd", "backports.zstd"),
    ),
)


class NoCompression(TokplayError):
    """The message completes "NAME needs ..."."""


class _Damaged(Exception):
    pass


DAMAGE = (_Damaged, UnicodeError)
"""What reading a stream raises once it is cut off or corrupt."""


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


class Opened(NamedTuple):
    text: TextIO
    head: str
    """The start of `text`, to tell its format by."""
    is_binary: bool
    column_format: str | None


def split_name(name: str) -> tuple[str, Compression | None]:
    """The ending that tells the format, and the compression that the name promises.

    >>> suffix, compression = split_name("a.JSONL.gz")
    >>> suffix, compression.name
    ('jsonl', 'gzip')
    """
    name = name.lower()
    compression = next((each for each in COMPRESSIONS if name.endswith(each.suffixes)), None)
    found = re.search(r"\.(\w+)$", name.rpartition(".")[0] if compression else name)
    return found[1] if found else "", compression


def open_text(source: Readable, encoding: str | None, *, is_table: bool) -> Opened:
    head = source.read(_HEAD_BYTES)
    columns = next((name for name, mark in _COLUMN_FORMATS.items() if _opens(head, mark)), None)
    if compression := next((each for each in COMPRESSIONS if _opens(head, each.mark)), None):
        source = _Unpacked(compression.open(io.BufferedReader(_Resumed(head, source)), "rb"))
        head = source.read(_HEAD_BYTES)
    encoding = _encoding(head, encoding)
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
    return Opened(text, opening, is_binary, columns if is_binary else None)


def check_encoding(name: str) -> None:
    try:
        b"text".decode(name, "surrogateescape")
    except (LookupError, ValueError) as error:
        if not isinstance(error, UnicodeDecodeError):
            raise TokplayError(
                f'"{name}" is not a known encoding. Give one such as utf-8, cp1252 or shift_jis.'
            ) from None


def _encoding(head: bytes, given: str | None) -> str:
    """A byte order mark outranks what was given, so that it is never counted as text."""
    marks = codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE
    return given if given and not head.startswith(marks) else json.detect_encoding(head)


def _opens(head: bytes, mark: bytes) -> bool:
    return bool(re.match(mark, head, re.DOTALL))


def until_damaged(records: Iterator[Record]) -> Iterator[Record]:
    line = 0
    try:
        for record in records:
            line = record[0]
            yield record
    except DAMAGE:
        yield line + 1, damaged()


def damaged() -> Unread:
    return Unread("The file is cut off or damaged, so the rest was not read. Get it again.")


class _Unpacked(NamedTuple):
    stream: Readable

    def read(self, size: int, /) -> bytes:
        try:
            return self.stream.read(size)
        except (TokplayError, MemoryError):
            raise
        except Exception as error:  # Each library has errors of its own.
            raise _Damaged from error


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
