"""Writes some of the rows of counted files, unchanged and in their own format."""

from __future__ import annotations

import codecs
from collections.abc import Iterator, Sequence
from itertools import chain, repeat

from tokplay_core.datasets.containers import Choices, open_file, open_stream
from tokplay_core.datasets.records import MAX_ROW_CHARACTERS
from tokplay_core.datasets.streams import DAMAGE
from tokplay_core.datasets.summary import OTHER_SPLIT
from tokplay_core.datasets.tally import CountedFile, Tally
from tokplay_core.errors import TokplayError

SUFFIXES = {
    "JSONL": ("jsonl", "ndjson", "json"),
    "JSON array": ("json",),
    "JSON": ("json", "jsonl"),
    "CSV": ("csv",),
    "TSV": ("tsv", "csv"),
    "Parquet": ("parquet",),
    "Arrow": ("arrow",),
}
"""The endings that suit each format, the usual one first."""
_LINE_FORMATS = ("JSONL", "CSV", "TSV")


def split_file_name(split: str, format: str) -> str:
    return f"{split or OTHER_SPLIT}.{SUFFIXES.get(format, ('txt',))[0]}"


def common_format(tally: Tally, files: Sequence[CountedFile]) -> str:
    """Refuses files whose rows cannot go into one."""
    first = files[0]
    if unread := tally.corpus.contents.partly_read:
        raise TokplayError(f"{unread[0]} cannot be read to its end, so rows would be lost. Fix it.")
    for file in files:
        if file.format == "text":
            raise TokplayError(f"{file.input.name} is plain text, and has no rows to choose from.")
        if file.format != first.format:
            raise TokplayError(
                f"{first.input.name} is {first.format}, and {file.input.name} is {file.format}. "
                "Filter one at a time."
            )
    return first.format


def copy_rows(tally: Tally, files: Sequence[CountedFile], wanted: bytes) -> Iterator[bytes]:
    """`wanted` has 1 for each row of the tally that is to be copied."""
    choices = tally.corpus.choices
    with files[0].input.open() as stream:
        encoding = open_stream(files[0].input.name, stream, choices).text.encoding
    encoder = codecs.getincrementalencoder(encoding)("surrogateescape")
    is_lines = common_format(tally, files) in _LINE_FORMATS
    try:
        for text in _lines(tally, files, wanted) if is_lines else _values(choices, files, wanted):
            yield encoder.encode(text)
    except DAMAGE:
        raise TokplayError(
            f"Not every row can be written as {encoding}. Filter one file at a time."
        ) from None
    yield encoder.encode("", final=True)


def _lines(tally: Tally, files: Sequence[CountedFile], wanted: bytes) -> Iterator[str]:
    header, is_ended = None, True
    for file in files:
        own_header, is_first = "", True
        for row, text in _lines_by_row(tally, file):
            if row < file.rows.start:
                own_header += text
                continue
            if header is None:
                yield (header := own_header)
            elif own_header.splitlines() != header.splitlines():
                raise TokplayError(
                    f"{file.input.name} has another header than {files[0].input.name}. "
                    "Filter one at a time."
                )
            if wanted[row]:
                yield text if is_ended or not is_first else f"\n{text}"
                is_ended, is_first = text[-1] in "\r\n", False


def _lines_by_row(tally: Tally, file: CountedFile) -> Iterator[tuple[int, str]]:
    """Each line, or piece of a huge one, with its row. The header's is the row before the first."""
    starts = chain(tally.lines[file.rows.start : file.rows.stop], repeat(0))
    row, line, next_start = file.rows.start - 1, 1, next(starts)
    with file.input.open() as stream:
        text = open_stream(file.input.name, stream, tally.corpus.choices).text
        while piece := text.readline(MAX_ROW_CHARACTERS):
            if line == next_start:
                row, next_start = row + 1, next(starts)
            is_row = row in file.rows and line == tally.lines[row]
            if is_row or file.format != "JSONL":  # Between the rows of JSONL are only blank lines.
                yield row, piece
            line += piece[-1] in "\r\n"
    if row != file.rows[-1]:
        raise changed(file)


def _values(choices: Choices, files: Sequence[CountedFile], wanted: bytes) -> Iterator[str]:
    """The items of JSON arrays, inside what stands around those of the first."""
    frame, separator = None, "\n"
    for file in files:
        with file.input.open() as stream:
            opened = open_file(file.input.name, stream, choices, is_data=file.input.must_be_read)
            if file is files[0]:
                frame = opened.frame
                yield frame.opening if frame else ""
                separator = "\n" if frame else ""
            try:
                for row, (_, value) in zip(file.rows, opened.records, strict=True):
                    if wanted[row]:
                        yield f"{separator}{value}"
                        separator = ",\n" if frame else "\n"
            except ValueError:
                raise changed(file) from None
    yield f"\n{frame.closing}" if frame else "\n"


def changed(file: CountedFile) -> TokplayError:
    return TokplayError(f"{file.input.name} has changed since it was counted. Try again.")
