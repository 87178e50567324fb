"""One file of a corpus: its format, and its records."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any, BinaryIO, NamedTuple

from tokplay_core.datasets import csv_records, json_records
from tokplay_core.datasets.cells import unpacked
from tokplay_core.datasets.fields import USUAL_FIELDS, fold, is_metadata, is_text, refuse_ids
from tokplay_core.datasets.json_records import OBJECT_LINES, ONE_CHAT
from tokplay_core.datasets.records import (
    MAX_ROW_CHARACTERS,
    Question,
    Record,
    passage_records,
    read_lines,
    too_long,
)
from tokplay_core.datasets.shapes import fitting_shapes
from tokplay_core.datasets.streams import (
    DAMAGE,
    Opened,
    Readable,
    damaged,
    open_text,
    split_name,
    until_damaged,
)
from tokplay_core.errors import TokplayError
from tokplay_core.parsing import refuse_stand_ins

LINE_SUFFIXES = ("jsonl", "ndjson")
_SAMPLED_ROWS = 100
_SAMPLED_CHARACTERS = 1_000_000
_SEPARATOR_BY_SUFFIX = {"csv": ",", "tsv": "\t"}
_TABLE_SUFFIXES = (*LINE_SUFFIXES, *_SEPARATOR_BY_SUFFIX)
_OPEN_SUFFIXES = ("", "txt")
"""Names that say nothing of the format, as that of standard input."""
_LIST_LINES = re.compile(r"\s*\[[^\r\n]*\][^\S\r\n]*[\r\n]\s*\[")
_STRING_LINES = re.compile(r'(\s*"(?:[^"\\\r\n]|\\.)*+"[ \t]*+(?:[\r\n]|\Z)){2,}+\s*("[^\r\n]*)?\Z')
_INDENTED = re.compile(r"\s*(\[\s*)?[\[{][^\S\r\n]*[\r\n]")
_JSON_START = re.compile(r'\s*(\[\s*){0,2}\{\s*"|\s*\[\s*"')
_OBJECT_ARRAY = re.compile(r'\s*\[\s*\{\s*"')
_PANDAS_COLUMNS = re.compile(r'\{"[^"]*":\{"\d+":')
_ID_LISTS = re.compile(r"\s*+\[[\s\[]*+\d[\d\s,\[\]]*+")
_FIRST_KEY = re.compile(r'\s*\{\s*"([^"]*)"')


class Choices(NamedTuple):
    """What the user said about how to read."""

    fields: tuple[str, ...] = ()
    as_text: bool = False
    shape: str | None = None
    has_header: bool = True
    encoding: str | None = None
    in_passages: bool = False
    """Whether a text file that is too long for one row becomes several."""


class DataFile(NamedTuple):
    format: str
    records: Iterator[Record]
    sample: Sequence[Any] = ()
    """The values of the first rows that can be read."""
    note: str = ""
    frame: json_records.Frame | None = None


class BinaryFile(TokplayError):
    """It holds no text."""


class ColumnFile(BinaryFile):
    """Parquet or Arrow, which only the command line can read."""

    def __init__(self, format: str, opened: Opened) -> None:
        super().__init__(format)
        self.format, self._opened = format, opened

    @property
    def content(self) -> BinaryIO:
        """From its start, which a pipe cannot go back to."""
        return self._opened.text.buffer


def open_file(name: str, source: Readable, choices: Choices, *, is_data: bool) -> DataFile:
    """The content gives the format, and the name's ending settles what that leaves open.

    Unless it `is_data`, a .json file may be a project's settings, whose lists are not rows.
    """
    suffix, _ = split_name(name)
    try:
        opened = open_stream(name, source, choices)
        if opened.column_format:
            raise ColumnFile(opened.column_format, opened)
        if opened.is_binary:
            raise BinaryFile(f"{name} is a binary file.")
        if not choices.as_text and (file := _with_rows(name, opened, choices, is_data)):
            return file
        text = opened.text.read(MAX_ROW_CHARACTERS + 1)
        if choices.in_passages and suffix in _OPEN_SUFFIXES and text.strip():
            refuse_stand_ins(text, name)
        if choices.in_passages and len(text) > MAX_ROW_CHARACTERS:
            return DataFile("text", until_damaged(passage_records(text, opened.text)))
        return _text_file(text)
    except DAMAGE:
        return DataFile("text", iter([(1, damaged())]))


def open_stream(name: str, source: Readable, choices: Choices) -> Opened:
    return open_text(source, choices.encoding, is_table=split_name(name)[0] in _TABLE_SUFFIXES)


def from_records(format: str, records: Iterator[Record]) -> DataFile:
    first, sample, size = [], [], 0
    for record in islice(records, _SAMPLED_ROWS):
        first.append(record)
        if not isinstance(value := record[1], TokplayError):
            with suppress(TokplayError):
                sample.append(json_records.parse_row(value) if isinstance(value, str) else value)
            if (size := size + len(str(value))) > _SAMPLED_CHARACTERS:
                break
    return DataFile(format, chain(first, records), sample)


def _with_rows(name: str, opened: Opened, choices: Choices, is_data: bool) -> DataFile | None:
    head, (suffix, _) = opened.head, split_name(name)
    if suffix in (*_TABLE_SUFFIXES, "json", "parquet", "arrow") and head.strip():
        refuse_stand_ins(head, name)
    if (is_data or suffix in _OPEN_SUFFIXES) and _ID_LISTS.fullmatch(head):
        cause = f"{name} holds only lists of numbers, so it seems to be already tokenized."
        raise Question(f"{cause} tokplay reads the texts that ids were made from.", "field")
    if _is_json_lines(head, suffix):
        return from_records("JSONL", until_damaged(json_records.line_records(opened.text)))
    if suffix in _SEPARATOR_BY_SUFFIX:
        return _table_file(name, opened, choices, _SEPARATOR_BY_SUFFIX[suffix])
    is_json = (_JSON_START if suffix in _OPEN_SUFFIXES else _OBJECT_ARRAY).match(head)
    if is_json or suffix in ("json", *LINE_SUFFIXES):
        return _json_file(name, opened, choices.fields, any_key=is_data or suffix != "json")
    if suffix in _OPEN_SUFFIXES and _is_table(head, choices):
        return _table_file(name, opened, choices, ",")
    return None


def _is_table(head: str, choices: Choices) -> bool:
    if not choices.has_header or csv_records.is_table(head, choices.fields):
        return True
    # What reads passages has no option to say "no header", and loses nothing by taking the text.
    return not choices.in_passages and csv_records.has_columns(head)


def _is_json_lines(head: str, suffix: str) -> bool:
    if suffix in LINE_SUFFIXES:
        is_array = json_records.find_rows(head, any_key=False) and not ONE_CHAT.match(head)
        return bool(_LIST_LINES.match(head)) or not (is_array or _INDENTED.match(head))
    if OBJECT_LINES.match(head) or (ONE_CHAT.match(head) and _LIST_LINES.match(head)):
        return True
    if suffix in ("json", *_OPEN_SUFFIXES):
        return bool(_STRING_LINES.match(head))
    return _opens_as_row(head) and "\n" not in head.strip()  # One row, or a very long first one.


def _opens_as_row(head: str) -> bool:
    opening = _FIRST_KEY.match(head)
    return bool(opening and fold(opening[1]) in USUAL_FIELDS)


def _table_file(name: str, opened: Opened, choices: Choices, usual: str) -> DataFile:
    known = {*USUAL_FIELDS, *map(fold, choices.fields)}
    table, lines = csv_records.find_table(
        read_lines(opened.text), known, usual, has_header=choices.has_header
    )
    if table is None:
        if re.search(r'[^\s,;|"]', opened.head):
            raise TokplayError(f"{name} has no header that can be read. Save it as UTF-8 CSV.")
        return DataFile("CSV", iter(()))
    if choices.has_header and _may_be_data(table.names, known):
        cause = f"It is not clear whether line {table.line} of {name} is a header or a row."
        raise Question(cause, "header", table.names)
    records = until_damaged(csv_records.table_records(lines, table))
    file = from_records("TSV" if table.separator == "\t" else "CSV", records)
    file = _with_lists(file, choices.fields)
    above = "".join(opened.head.splitlines()[: max(table.line - 1, 0)]).strip(' ,;\t|"')
    note = f"{name}: line {table.line} is the header, and the lines above it are not counted."
    return file._replace(note=note if above else "")


def _may_be_data(names: Sequence[str], known: Collection[str]) -> bool:
    # An empty cell tells of a header only in the first place, where pandas writes its index.
    names = [name for at, name in enumerate(names, 1) if at == 1 or name != f"column {at}"]
    if any(fold(name) in known or is_metadata(name) for name in names):
        return False
    return len(names) == 1 or any(not is_text(name) or " " in name for name in names)


def _with_lists(file: DataFile, chosen: Sequence[str]) -> DataFile:
    """A table has only text, so a column whose every cell spells a list or an object holds those.

    The usual fields are left to their shapes, since a model's answer may well be JSON.
    """
    columns = list(file.sample[0]) if file.sample else []
    texts = {*USUAL_FIELDS, *(("input", "system") if "instruction" in map(fold, columns) else ())}

    def holds_lists(name: str) -> bool:
        kinds = {type(unpacked(row[name])) for row in file.sample if row[name]}
        allowed = {list} if fold(name) in map(fold, chosen) else {list, dict}
        return fold(name) not in texts and bool(kinds) and kinds <= allowed

    names = list(filter(holds_lists, columns))

    def unpack(row: Any) -> Any:
        if not isinstance(row, dict):
            return row
        return row | {name: unpacked(row[name] or None) for name in names}

    if not names:
        return file
    records = ((line, unpack(row)) for line, row in file.records)
    return file._replace(records=records, sample=list(map(unpack, file.sample)))


def _json_file(name: str, opened: Opened, fields: Sequence[str], *, any_key: bool) -> DataFile:
    start = opened.text.read(MAX_ROW_CHARACTERS + 1)
    if not fields and _PANDAS_COLUMNS.match(start) and (any_key or _opens_as_row(start)):
        raise TokplayError(
            f"{name} holds columns and not rows, as pandas writes JSON by default. Save it with "
            'to_json(orient="records").'
        )
    is_one_chat = ONE_CHAT.match(opened.head) and not fields
    frame = None if is_one_chat else json_records.find_rows(start, any_key=any_key or bool(fields))
    records = until_damaged(json_records.value_records(start, opened.text, frame))
    file = from_records("JSON array" if frame else "JSON", records)._replace(frame=frame)
    is_empty = not re.search(r"[^\s\[\]]", start)
    if not (is_empty or _are_rows(opened.head, file) or (fields and file.sample)):
        if any_key and file.sample and isinstance(file.sample[0], dict):
            refuse_ids(name, file.sample[0])
        note = f"{name} holds no rows of text, so it is counted as one text, JSON syntax included."
        return _text_file(start)._replace(note=note)
    return file


def _are_rows(head: str, file: DataFile) -> bool:
    """As against a document, such as package.json."""
    if file.frame:
        return any(isinstance(it, dict | str) for it in file.sample) or '{"' in head[:9]
    is_cut_off = not file.sample and _opens_as_row(head)
    return bool(
        len(file.sample) > 1 or fitting_shapes(file.sample) or ONE_CHAT.match(head) or is_cut_off
    )


def _text_file(text: str) -> DataFile:
    return DataFile("text", iter([(1, too_long() if len(text) > MAX_ROW_CHARACTERS else text)]))
