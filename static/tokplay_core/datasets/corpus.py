"""The one reader of corpora: the records of many files in batches, and an account of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO, NamedTuple

from tokplay_core.chat.parts import has_pictures, in_folder
from tokplay_core.datasets.containers import BinaryFile, Choices, ColumnFile, DataFile, open_file
from tokplay_core.datasets.examples import Chat, Example, texts_of
from tokplay_core.datasets.fields import Row, TextFields, fold
from tokplay_core.datasets.inputs import Input, Inputs
from tokplay_core.datasets.json_records import parse_row
from tokplay_core.datasets.records import BadRow, Question, Unread, check_bytes, list_fields
from tokplay_core.datasets.shapes import Layout, choose_layout
from tokplay_core.datasets.streams import NoCompression, check_encoding
from tokplay_core.errors import TokplayError
from tokplay_core.spelling import plural

_MAX_ROWS = 5000
_MOST_FIELDS = 1000
# What a row's pictures weigh, against the text that is left out of it.
_PICTURE_CHARACTERS = 1000
COLUMN_FORMATS = ("Parquet", "Arrow")


class Place(NamedTuple):
    file: str
    row: int
    line: int
    format: str

    def __str__(self) -> str:
        if self.format in COLUMN_FORMATS:
            return f"{self.file}, row {self.row}"
        # A whole array can stand on one line.
        return f"{self.file}, line {self.line}" + f" (row {self.row})" * (
            self.format == "JSON array"
        )


class Coverage(TextFields):
    """The fields whose text was left out of some rows, and how much text was not."""

    counted = 0


class Part(NamedTuple):
    """Consecutive records of one file."""

    input: int
    file: str
    format: str
    layout: Layout
    first_row: int
    lines: list[int]
    values: list[Any]

    def place(self, index: int) -> Place:
        return Place(self.file, self.first_row + index, self.lines[index], self.format)

    def examples(self) -> tuple[list[Example | TokplayError], Coverage]:
        """What each row holds, or why it is bad."""
        found: list[Example | TokplayError] = []
        coverage = Coverage()
        for record in self.values:
            try:
                found.append(self.example(record, coverage))
            except TokplayError as error:
                found.append(error)
        return found, coverage

    def example(self, record: Any, coverage: Coverage) -> Example:
        if isinstance(record, BadRow):
            raise record
        if self.format == "text":
            return check_bytes(record)
        value = parse_row(record) if isinstance(record, str) else record
        # The commonest case of all is worth a short cut.
        fields = self.layout.fields
        if len(fields) == 1 and self.layout.shape == "text" and isinstance(value, dict):
            text = value.get(fields[0])
            if isinstance(text, str):
                coverage.counted += len(text)
                if len(value) > 1:
                    coverage.add(value, but=(fold(fields[0]),))
                return text
        row = Row(value)
        example = self.layout.read(row)
        coverage.counted += sum(map(len, texts_of(example)))
        if isinstance(example, Chat) and example.conversation.tools:
            coverage.counted += len(str(example.conversation.tools))
        coverage.add(value, but=row.taken)
        if isinstance(example, Chat) and has_pictures(example.all_messages):
            chat = example.conversation
            coverage.counted += _PICTURE_CHARACTERS
            folder = self.file.replace("\\", "/").rpartition("/")[0]
            return example._replace(
                conversation=chat._replace(messages=in_folder(chat.messages, folder)),
                answers=tuple(in_folder(each, folder) for each in example.answers),
            )
        return example


Batch = list[Part]
"""Its parts are all of one split."""


class Corpus:
    """`open_columns` reads Parquet and Arrow, which the core cannot."""

    def __init__(
        self,
        inputs: Inputs,
        choices: Choices,
        open_columns: Callable[[str, ColumnFile, BinaryIO], DataFile] | None = None,
    ) -> None:
        if choices.encoding:
            check_encoding(choices.encoding)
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
        for file, part in self._files():
            if batch and self.inputs[batch[0].input].split != self.inputs[part.input].split:
                yield batch
                batch, size = [], 0
            value = None
            for line, value in file.records:
                part.lines.append(line)
                part.values.append(value)
                size += least + record_size(value)
                if size >= characters:
                    yield [*batch, part]
                    batch, size = [], 0
                    first_row = part.first_row + len(part.lines)
                    part = part._replace(first_row=first_row, lines=[], values=[])
            if file.frame and file.frame.has_others:
                self.contents.notes.append(
                    f'{part.file}: the rows are those under "{file.frame.key}", and the rest is '
                    "not counted."
                )
            if isinstance(value, Unread):
                self.contents.partly_read.append(part.file)
            if part.lines:
                batch.append(part)
        if batch:
            yield batch

    def check(self, rows: int) -> None:
        """Once all is read: refuse a result that would say nothing, or not what was asked."""
        if not rows:
            raise TokplayError(
                f"{self.describe_emptiness('has no rows')}. Give text, JSONL, JSON, CSV or TSV."
            )
        layouts, shape = self.contents.layouts, self.choices.shape
        lacks_fields = self.choices.fields and not any(layout.fields for layout in layouts)
        if lacks_fields or (shape and all(layout.shape != shape for layout in layouts)):
            raise TokplayError(
                "A field or shape was chosen, but the input has no fields. A table's name must "
                "end in .jsonl, .json, .csv or .tsv."
            )
        if not self.choices.fields and not self.choices.shape:
            self.contents.refuse_poor_guess()

    def describe_emptiness(self, lack: str) -> str:
        if len(self.inputs) != 1:
            return f"The input {lack}"
        name = self.inputs[0].name
        return f"{name} is a binary file" if self.contents.skipped_files else f"{name} {lack}"

    def _files(self) -> Iterator[tuple[DataFile, Part]]:
        """Each with its first part, still empty. A file is open until the next is asked for."""
        choices = self.choices
        for number, each in enumerate(self.inputs):
            with each.open() as self._current:
                if file := self._open(each, self._current):
                    layout = choose_layout(each.name, file.sample, choices.fields, choices.shape)
                    self.contents.add(file, layout)
                    yield file, Part(number, each.name, file.format, layout, 1, [], [])
                else:
                    self.contents.skipped_files.append(each.name)
            self._current = None
            self._finished_bytes += each.size or 0

    def _open(self, file: Input, stream: BinaryIO) -> DataFile | None:
        name = file.name
        try:
            return open_file(name, stream, self.choices, is_data=file.must_be_read)
        except NoCompression as error:
            raise TokplayError(f"{name} needs {error}") from None
        except BinaryFile as error:
            if self.choices.as_text:
                return None
            if not isinstance(error, ColumnFile):
                if file.must_be_read:
                    raise TokplayError(f"{error} It may be damaged: get it again.") from None
                return None
            if not self._open_columns:
                raise TokplayError(
                    f"{name} is in the {error.format} format, which only the command line reads. "
                    f'Run: pip install "tokplay[parquet]", then: tokplay count TOKENIZER {name}'
                ) from None
            return self._open_columns(name, error, stream)


def record_size(value: object) -> int:
    if isinstance(value, str):
        return len(value)
    return sum(len(str(cell)) for cell in value.values()) if isinstance(value, dict) else 0


class Contents:
    """What was read, and what was not."""

    def __init__(self, notes: list[str]) -> None:
        self.skipped_files: list[str] = []
        self.partly_read: list[str] = []
        self.field_names: dict[str, None] = {}
        """Those that could be chosen."""
        self.notes = notes.copy()
        self._files: Counter[tuple[str, Layout]] = Counter()
        self._coverage: dict[str, tuple[Layout, Coverage]] = {}

    def add(self, file: DataFile, layout: Layout) -> None:
        if file.sample or file.format == "text":  # A table with no rows has no shape to tell of.
            self._files[file.format, layout] += 1
        self.field_names |= dict.fromkeys(TextFields(file.sample).sizes)
        if file.note:
            self.notes.append(file.note)

    def cover(self, part: Part, coverage: Coverage) -> None:
        if part.format == "text":
            return
        _, total = self._coverage.setdefault(part.file, (part.layout, Coverage()))
        total.counted += coverage.counted
        for name, size in coverage.sizes.items():
            # An object whose keys are data would give names without end.
            is_listed = name in total.sizes or len(total.sizes) < _MOST_FIELDS
            total.sizes[name if is_listed else name.partition(".")[0]] += size

    @property
    def layouts(self) -> list[Layout]:
        return [layout for _, layout in self._files]

    def describe(self) -> list[str]:
        """Such as: the field "text" of 2 JSONL files."""
        return [
            layout.describe(plural(count, f"{format} file"))
            for (format, layout), count in self._files.items()
        ]

    def uncounted_fields(self) -> list[str]:
        return list(dict.fromkeys(name for _, it in self._coverage.values() for name in it.sizes))

    def all_notes(self) -> list[str]:
        if not (names := self.uncounted_fields()):
            return self.notes
        return [f"The text in these fields is left out: {list_fields(names)}.", *self.notes]

    def refuse_poor_guess(self) -> None:
        for file, (layout, coverage) in self._coverage.items():
            if coverage.sizes.total() > coverage.counted:
                names = [*layout.fields, *coverage.sizes]
                raise Question(
                    f"Most of the text of {file} is not in {list_fields(layout.fields)}, which "
                    f"would be read as the shape {layout.shape}.",
                    "field",
                    list(dict.fromkeys(names)),
                )
