"""The records of many files in batches, and an account of what was read."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from tokplay_core.datasets.files import DataFile, Form
from tokplay_core.errors import TokplayError

_MAX_ROWS = 5000


class Place(NamedTuple):
    file: str
    row: int
    line: int
    is_array: bool

    def __str__(self) -> str:
        # A whole array can stand on one line.
        return f"{self.file}, line {self.line}" + f" (row {self.row})" * self.is_array


class Part(NamedTuple):
    """Consecutive records of one file."""

    file: str
    form: Form
    first_row: int
    lines: list[int]
    values: list[Any]

    def place(self, index: int) -> Place:
        is_array = self.form.format == "JSON array"
        return Place(self.file, self.first_row + index, self.lines[index], is_array)


Batch = list[Part]


def batches(files: Iterable[DataFile], characters: int) -> Iterator[Batch]:
    """Each holds about that many characters, of one large file or of many small ones."""
    batch: Batch = []
    size, least = 0, characters // _MAX_ROWS
    for file in files:
        part = Part(file.name, file.form, 1, [], [])
        for line, value in file.records:
            part.lines.append(line)
            part.values.append(value)
            size += least + record_size(value)
            if size >= characters:
                yield [*batch, part]
                batch, size = [], 0
                part = Part(file.name, file.form, part.first_row + len(part.lines), [], [])
        if part.lines:
            batch.append(part)
    if batch:
        yield batch


def place_in(batch: Batch, index: int) -> Place:
    for part in batch:
        if index < len(part.lines):
            return part.place(index)
        index -= len(part.lines)
    raise IndexError(index)


def record_size(value: object) -> int:
    if isinstance(value, str):
        return len(value)
    return sum(len(str(cell)) for cell in value.values()) if isinstance(value, dict) else 0


class Contents:
    """What was counted, and what was not."""

    def __init__(self) -> None:
        self.notes: list[str] = []
        self.skipped_files: list[str] = []
        self._files: Counter[Form] = Counter()

    def add(self, file: DataFile) -> DataFile:
        self._files[file.form] += 1
        if file.note:
            self.notes.append(file.note)
        return file

    def describe(self) -> list[str]:
        """Such as: the field "text" of 2 JSONL files."""
        return [
            form.layout.describe(f"{count:,} {form.format} file{'s' * (count != 1)}")
            for form, count in self._files.items()
        ]

    @property
    def has_chats(self) -> bool:
        return any(form.layout.is_chat for form in self._files)

    def fields(self) -> list[str]:
        return [name for form in self._files for name in form.layout.fields]

    def check(self, rows: int, bad_rows: int, *, chose_fields: bool) -> None:
        """Refuse a result that would say nothing, or not what was asked."""
        if not rows and not bad_rows:
            binary = len(self.skipped_files) == 1 and not self._files
            cause = f"{self.skipped_files[0]} is a binary file" if binary else "There are no rows"
            raise TokplayError(f"{cause}. Count text, JSONL, JSON, CSV or TSV files.")
        if chose_fields and not self.fields():
            raise TokplayError(
                "A field was chosen, but the input has no fields. A table's name must end in "
                ".jsonl, .json, .csv or .tsv."
            )
