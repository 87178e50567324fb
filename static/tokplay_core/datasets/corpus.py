"""The one reader of corpora: the records of many files in batches, and an account of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import Any, BinaryIO, NamedTuple

from tokplay_core.datasets import folders
from tokplay_core.datasets.containers import (
    BinaryFile,
    Choices,
    DataFile,
    Form,
    ParquetFile,
    open_file,
)
from tokplay_core.errors import TokplayError

_MAX_ROWS = 5000
_LISTED_FILES = 5

Opener = Callable[[], AbstractContextManager[BinaryIO]]


class Input(NamedTuple):
    name: str
    size: int | None
    """A pipe has none."""
    open: Opener
    split: str
    must_be_read: bool
    """Whether it is an error if it turns out to be binary."""


class Inputs(NamedTuple):
    files: list[Input]
    notes: list[str]


def named_input(name: str, size: int | None, open: Opener) -> Input:
    base = name.replace("\\", "/").rpartition("/")[2]
    is_data = folders.is_data(base)
    return Input(name, size, open, folders.split_of(base) if is_data else "", is_data)


def folder_inputs(name: str, files: Mapping[str, Input], choices: Choices) -> Inputs:
    """Of a dataset's folder only the data, and of any other all. Keys are paths inside it."""
    sizes = {path: file.size or 0 for path, file in files.items()}
    if choices.as_text or not (data := folders.dataset_files(sizes)):
        return Inputs([file._replace(split="", must_be_read=False) for file in files.values()], [])
    others = folders.other_files(sizes)
    listed = ", ".join(others[:_LISTED_FILES]) + ", …" * (len(others) > _LISTED_FILES)
    note = f"{name} is read as a dataset's folder, so these files are left out: {listed}."
    chosen = [files[path]._replace(split=folders.split_of(path, sizes)) for path in data]
    return Inputs(chosen, [note] if others else [])


def stream_inputs(streams: Sequence[BinaryIO], choices: Choices | None = None) -> Inputs:
    """Files that are open already. Those of a folder have its name before their own."""
    files = [named_input(it.name, it.seek(0, 2), partial(_rewound, it)) for it in streams]
    folder, slash, _ = files[0].name.partition("/")
    if not slash or not all(file.name.startswith(f"{folder}/") for file in files):
        return Inputs(files, [])
    inside = {file.name.partition("/")[2]: file for file in files}
    return folder_inputs(folder, inside, choices or Choices())


def _rewound(stream: BinaryIO) -> AbstractContextManager[BinaryIO]:
    stream.seek(0)
    return nullcontext(stream)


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


class Corpus:
    """`open_columns` reads Parquet, which the core cannot."""

    def __init__(
        self,
        inputs: Inputs,
        choices: Choices,
        open_columns: Callable[[str, BinaryIO, Sequence[str]], DataFile] | None = None,
    ) -> None:
        self.inputs, self.choices = inputs.files, choices
        self.contents = Contents(inputs.notes)
        sizes = [each.size for each in self.inputs]
        self.total_bytes = None if None in sizes else sum(filter(None, sizes))
        self._open_columns = open_columns
        self._finished_bytes = 0
        self._current: BinaryIO | None = None

    def progress(self) -> float:
        """From 0 to 1. With a pipe among the inputs it stays 0."""
        if not self.total_bytes:
            return 0
        read = self._finished_bytes + (self._current.tell() if self._current else 0)
        return min(read / self.total_bytes, 1)

    def batches(self, characters: int) -> Iterator[Batch]:
        """Each holds about that many characters, of one large file or of many small ones."""
        batch: Batch = []
        size, least = 0, characters // _MAX_ROWS
        for file in self.files():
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

    def files(self) -> Iterator[DataFile]:
        """A file is open until the next one is asked for."""
        for each in self.inputs:
            with each.open() as self._current:
                try:
                    yield self.contents.add(self._open(each.name, self._current))
                except BinaryFile as error:
                    if each.must_be_read and not self.choices.as_text:
                        raise TokplayError(f"{error} It may be damaged: get it again.") from None
                    self.contents.skipped_files.append(each.name)
            self._current = None
            self._finished_bytes += each.size or 0

    def describe_emptiness(self, lack: str) -> str:
        if len(self.inputs) != 1:
            return f"The input {lack}"
        return (
            f"{self.inputs[0].name} {'is a binary file' if self.contents.skipped_files else lack}"
        )

    def _open(self, name: str, stream: BinaryIO) -> DataFile:
        try:
            return open_file(name, stream, self.choices)
        except ParquetFile:
            if self.choices.as_text:
                raise
            if not self._open_columns:
                raise TokplayError(
                    f"{name} is a Parquet file, which only the command line reads. Run: "
                    f'pip install "tokplay[parquet]", then: tokplay count TOKENIZER {name}'
                ) from None
            return self._open_columns(name, stream, self.choices.fields)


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

    def __init__(self, notes: Sequence[str]) -> None:
        self.notes = list(notes)
        self.field_names: dict[str, None] = {}
        self.skipped_files: list[str] = []
        self._files: Counter[Form] = Counter()

    def add(self, file: DataFile) -> DataFile:
        self._files[file.form] += 1
        self.field_names |= dict.fromkeys(file.fields)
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
