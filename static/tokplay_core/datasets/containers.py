"""One file of a dataset: its format, what is counted in it, and its records."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any, NamedTuple

from tokplay_core.datasets import csv_records, json_records
from tokplay_core.datasets.layout import (
    USUAL_FIELDS,
    Layout,
    choose_layout,
    field_names,
    fold,
    is_number,
    usual_layouts,
)
from tokplay_core.datasets.records import (
    MAX_ROW_CHARACTERS,
    Record,
    passage_records,
    read_lines,
    too_long,
)
from tokplay_core.datasets.streams import (
    DAMAGE,
    Opened,
    Readable,
    damaged,
    open_text,
    until_damaged,
)
from tokplay_core.errors import TokplayError
from tokplay_core.parsing import refuse_stand_ins

_SAMPLED_ROWS = 100
_SAMPLED_CHARACTERS = 1_000_000
_TITLE_LINES = 20
_LINE_SUFFIXES = ("jsonl", "ndjson")
_SEPARATOR_BY_SUFFIX = {"csv": ",", "tsv": "\t"}
_OBJECT_LINES = re.compile(r'\s*\{\s*"[^\r\n]*\}[^\S\r\n]*[\r\n]\s*\{')
_LIST_LINES = re.compile(r"\s*\[[^\r\n]*\][^\S\r\n]*[\r\n]\s*\[")
_INDENTED = re.compile(r"\s*(\[\s*)?[\[{][^\S\r\n]*[\r\n]")
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"|\s*\[\s*"')
_ONE_CHAT = re.compile(r'\s*\[\s*\{(?=[^{}]*"(role|from)"\s*:)(?=[^{}]*"(content|value)"\s*:)')


class Choices(NamedTuple):
    """What the user said about how to read."""

    fields: tuple[str, ...] = ()
    as_text: bool = False
    in_passages: bool = False
    """Whether a text file that is too long for one row becomes several."""


class Form(NamedTuple):
    """How a file's records are read."""

    format: str
    layout: Layout


class DataFile(NamedTuple):
    name: str
    form: Form
    records: Iterator[Record]
    fields: Sequence[str] = ()
    """Those that could be counted."""
    note: str = ""


class BinaryFile(TokplayError):
    """It holds no text, and is skipped."""


class ParquetFile(BinaryFile):
    """Only the command line can read it."""


def open_file(name: str, source: Readable, choices: Choices) -> DataFile:
    """The name's ending gives the format. A pipe has none, so there the content does."""
    found = re.search(r"\.(\w+)$", name.lower().removesuffix(".gz"))
    suffix = found[1] if found else ""
    try:
        opened = open_text(source, is_table=suffix in (*_LINE_SUFFIXES, *_SEPARATOR_BY_SUFFIX))
        if opened.is_binary:
            raise (ParquetFile if opened.is_parquet else BinaryFile)(f"{name} is a binary file.")
        if not choices.as_text and (file := _by_format(name, suffix, opened, choices.fields)):
            return file
        text = opened.text.read(MAX_ROW_CHARACTERS + 1)
        if choices.in_passages and suffix in ("", "txt") and text.strip():
            refuse_stand_ins(text, name)
        if choices.in_passages and len(text) > MAX_ROW_CHARACTERS:
            records = until_damaged(passage_records(text, opened.text))
            return DataFile(name, Form("text", Layout()), records)
        return _text_file(name, text)
    except DAMAGE:
        return DataFile(name, Form("text", Layout()), iter([(1, damaged())]))


def from_records(
    name: str, format: str, records: Iterator[Record], fields: Sequence[str]
) -> DataFile:
    """Choose what to count by looking at the first rows."""
    first, rows = _sample(records)
    form = Form(format, choose_layout(name, rows, fields))
    return DataFile(name, form, chain(first, records), field_names(rows))


def _by_format(name: str, suffix: str, opened: Opened, fields: Sequence[str]) -> DataFile | None:
    head = opened.head
    if suffix in (*_LINE_SUFFIXES, *_SEPARATOR_BY_SUFFIX, "json", "parquet") and head.strip():
        refuse_stand_ins(head, name)
    if suffix in _SEPARATOR_BY_SUFFIX:
        return _table_file(name, opened, fields, _SEPARATOR_BY_SUFFIX[suffix])
    may_be_json = suffix in ("json", *_LINE_SUFFIXES) or (not suffix and _JSON_START.match(head))
    if _is_json_lines(head, suffix):
        records = until_damaged(json_records.line_records(opened.text))
        return from_records(name, "JSONL", records, fields)
    if may_be_json:
        return _json_file(name, opened, fields)
    if suffix in ("", "txt") and _has_header(head, fields):
        return _table_file(name, opened, fields, ",")
    return None


def _is_json_lines(head: str, suffix: str) -> bool:
    if suffix in _LINE_SUFFIXES:
        is_array = json_records.ARRAY_START.match(head) and not _ONE_CHAT.match(head)
        return bool(_LIST_LINES.match(head)) or not (is_array or _INDENTED.match(head))
    chats = _ONE_CHAT.match(head) and _LIST_LINES.match(head)
    return suffix in ("", "json", "txt") and bool(_OBJECT_LINES.match(head) or chats)


def _has_header(head: str, fields: Sequence[str]) -> bool:
    """Whether an early line names the chosen fields, or the first a usual one among others."""
    rows = [re.split("[,;\t|]", line) for line in head.strip().splitlines()[:_TITLE_LINES] or [""]]
    names = [{fold(cell).strip('"') for cell in cells} for cells in rows]
    if fields:
        return any(each.issuperset(map(fold, fields)) for each in names)
    is_prose = any(" " in cell.rstrip() for cell in rows[0])
    return len(rows[0]) > 1 and not is_prose and not names[0].isdisjoint(USUAL_FIELDS)


def _table_file(name: str, opened: Opened, fields: Sequence[str], usual: str) -> DataFile:
    known = {*USUAL_FIELDS, *map(fold, fields)}
    header, lines = csv_records.find_header(read_lines(opened.text), known, usual)
    if header is None:
        if re.search(r'[^\s,;|"]', opened.head):
            raise TokplayError(f"{name} has no header that can be read. Save it as UTF-8 CSV.")
        return DataFile(name, Form("CSV", Layout()), iter(()))
    records = until_damaged(csv_records.table_records(lines, header))
    file = from_records(name, "TSV" if header.separator == "\t" else "CSV", records, fields)
    if _may_be_data(header.names, file.form.layout, known):
        note = (
            f"{name}: line {header.line} is read as the header, and is not counted. If it is a row "
            'of data, add a header above it, with "text" over the column to count.'
        )
        return file._replace(note=note)
    above = "".join(opened.head.splitlines()[: header.line - 1]).strip(' ,;\t|"')
    note = f"{name}: line {header.line} is the header, and the lines above it are not counted."
    return file._replace(note=note if above else "")


def _may_be_data(names: Sequence[str], layout: Layout, known: Collection[str]) -> bool:
    """A file with no header must not lose its first row without a word."""
    if not USUAL_FIELDS.isdisjoint(map(fold, names)):
        return False
    guessed = [name for name in layout.fields if fold(name) not in known]
    return any(map(is_number, names)) or any(len(names) == 1 or " " in name for name in guessed)


def _json_file(name: str, opened: Opened, fields: Sequence[str]) -> DataFile:
    start = opened.text.read(MAX_ROW_CHARACTERS + 1)
    in_array = bool(json_records.ARRAY_START.match(start)) and (
        bool(fields) or not _ONE_CHAT.match(opened.head)
    )
    records = until_damaged(json_records.value_records(start, opened.text, in_array=in_array))
    first, rows = _sample(records)
    if first and not _are_rows(opened.head, rows, in_array) and not (fields and rows):
        note = f"{name} holds no rows of text, so it is counted as one text, JSON syntax included."
        return _text_file(name, start)._replace(note=note)
    return from_records(name, "JSON array" if in_array else "JSON", chain(first, records), fields)


def _are_rows(head: str, values: list[Any], in_array: bool) -> bool:
    """As against a document, such as package.json."""
    if in_array:
        return any(isinstance(value, dict | str) for value in values) or '{"' in head[:9]
    opening = re.match(r'\s*\{\s*"([^"]*)"', head)
    is_cut_off = not values and opening and fold(opening[1]) in USUAL_FIELDS
    return bool(len(values) > 1 or usual_layouts(values) or _ONE_CHAT.match(head) or is_cut_off)


def _text_file(name: str, text: str) -> DataFile:
    record = 1, too_long() if len(text) > MAX_ROW_CHARACTERS else text
    return DataFile(name, Form("text", Layout()), iter([record]))


def _sample(records: Iterator[Record]) -> tuple[list[Record], list[Any]]:
    """The first records, and the values of those that can be read."""
    first, rows, size = [], [], 0
    for record in islice(records, _SAMPLED_ROWS):
        first.append(record)
        if not isinstance(value := record[1], TokplayError):
            with suppress(TokplayError):
                rows.append(json_records.parse_row(value) if isinstance(value, str) else value)
            if (size := size + len(str(value))) > _SAMPLED_CHARACTERS:
                break
    return first, rows
