"""Parquet and Arrow files, through the optional pyarrow."""

import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from importlib import import_module
from io import BytesIO
from tempfile import TemporaryFile
from typing import Any, BinaryIO

from tokplay_core.chat.messages import MEDIA_KEYS
from tokplay_core.datasets.containers import ColumnFile, DataFile, from_records
from tokplay_core.datasets.copying import changed
from tokplay_core.datasets.fields import USUAL_FIELDS, fold, names_ids
from tokplay_core.datasets.json_records import parse_row
from tokplay_core.datasets.records import BadRow, Record
from tokplay_core.datasets.tally import CountedFile
from tokplay_core.errors import TokplayError
from tokplay_core.vision.headers import read_size

_ROWS_AT_ONCE = 200
_BUFFER_BYTES = 1 << 20
_GROUP_BYTES = 32 << 20
_ARROW_FILE_MARK = b"ARROW1"
_SIGNATURE_BYTES = 12
_PROMPT_FIELDS = USUAL_FIELDS - {"text"}
_TURN = re.compile(r"\b(role|from): ")
_BINARY = re.compile(r"(^|: )(large_)?binary\b")


def open_columns(name: str, found: ColumnFile, stream: BinaryIO) -> DataFile:
    def records() -> Iterator[Record]:
        with _seekable(stream, found.content) as file, _reading(name, found.format):
            schema, batches = _batches(file, found.format, _columns_to_count)
            convert = _struct_converter(schema)
            rows = (row for batch in batches for row in batch.to_pylist())
            for number, row in enumerate(rows, 1):
                try:
                    yield number, convert(row)
                except TokplayError as error:
                    yield number, BadRow(str(error))

    return from_records(found.format, records())


def copy_columns(files: Sequence[CountedFile], wanted: bytes, output: BinaryIO) -> None:
    """Write the rows that have a 1 in `wanted`, with all their columns."""
    arrow, writer, format = import_module("pyarrow"), None, files[0].format
    with ExitStack() as stack:
        for file in files:
            with file.input.open() as stream, _reading(file.input.name, format):
                schema, batches = _batches(stream, format, lambda schema: schema.names)
                if writer is None:
                    first_schema = schema
                    writer = stack.enter_context(_writer(format, stream)(output, schema))
                elif not schema.equals(first_schema):
                    raise TokplayError(
                        f"{file.input.name} has other columns than {files[0].input.name}. "
                        "Filter one at a time."
                    )
                for group in _groups(file, batches, wanted):
                    writer.write_table(arrow.Table.from_batches(group))


def _groups(file: CountedFile, batches: Iterator[Any], wanted: bytes) -> Iterator[list[Any]]:
    group, size, at = [], 0, file.rows.start
    for batch in batches:
        if at + len(batch) > file.rows.stop:
            raise changed(file)
        if any(marks := list(map(bool, wanted[at : at + len(batch)]))):
            group.append(batch.filter(marks))
            size += group[-1].nbytes
        at += len(batch)
        if size > _GROUP_BYTES:
            yield group
            group, size = [], 0
    if group:
        yield group


def _writer(format: str, source: BinaryIO) -> Any:
    if format == "Parquet":
        return import_module("pyarrow.parquet").ParquetWriter
    ipc = import_module("pyarrow.ipc")
    return ipc.new_file if _is_arrow_file(source) else ipc.new_stream


def _is_arrow_file(stream: BinaryIO) -> bool:
    """As against Arrow's stream format, which `datasets` writes."""
    position = stream.tell()
    stream.seek(0)
    mark = stream.read(len(_ARROW_FILE_MARK))
    stream.seek(position)
    return mark == _ARROW_FILE_MARK


@contextmanager
def _seekable(stream: BinaryIO, content: BinaryIO) -> Iterator[BinaryIO]:
    if stream.seekable():
        yield stream
        return
    with TemporaryFile() as copy:
        shutil.copyfileobj(content, copy)
        yield copy


@contextmanager
def _reading(name: str, format: str) -> Iterator[None]:
    try:
        arrow = import_module("pyarrow")
    except ImportError:
        raise TokplayError(
            f'{name} is in the {format} format. To read it, run: pip install "tokplay[parquet]"'
        ) from None
    try:
        yield
    except (arrow.ArrowException, OSError, UnicodeError) as error:
        if isinstance(error, OSError) and error.errno:
            raise  # The disk's fault, not the file's.
        raise TokplayError(f"{name} is a damaged {format} file ({error}). Get it again.") from None


def _batches(
    stream: BinaryIO, format: str, choose: Callable[[Any], list[str]]
) -> tuple[Any, Iterator[Any]]:
    """The schema, and the rows of the columns that `choose` names for it."""
    stream.seek(0)
    if format == "Parquet":
        # Unbuffered, a whole row group is read at once, and that can be the whole file.
        parquet = import_module("pyarrow.parquet")
        table = parquet.ParquetFile(stream, buffer_size=_BUFFER_BYTES, pre_buffer=False)
        names = choose(table.schema_arrow)
        return table.schema_arrow, table.iter_batches(
            _ROWS_AT_ONCE, columns=names, use_threads=False
        )
    ipc = import_module("pyarrow.ipc")
    if _is_arrow_file(stream):
        reader = ipc.open_file(stream)
        batches = map(reader.get_batch, range(reader.num_record_batches))
    else:
        batches = reader = ipc.open_stream(stream)
    names = choose(reader.schema)
    return reader.schema, (
        batch.select(names).slice(first, _ROWS_AT_ONCE)
        for batch in batches
        for first in range(0, len(batch), _ROWS_AT_ONCE)
    )


def _columns_to_count(schema: Any) -> list[str]:
    """Embeddings are never read, and pictures only where they belong to a prompt."""
    types = {column.name: str(column.type) for column in schema}
    prompts = [
        name for name, spelt in types.items() if fold(name) in _PROMPT_FIELDS or _TURN.search(spelt)
    ]

    def is_read(name: str, spelt: str) -> bool:
        if names_ids(name):  # With no text beside them, the refusal must be able to name them.
            return not prompts and "text" not in map(fold, types)
        if _BINARY.search(spelt):
            return name in prompts or bool(prompts and fold(name) in MEDIA_KEYS)
        return "string" in spelt or "arrow.json" in spelt

    return [name for name, spelt in types.items() if is_read(name, spelt)]


def _measured(picture: bytes) -> Any:
    """Its size, so that no batch holds pixels; or its start, for the refusal of its row."""
    try:
        return read_size(BytesIO(picture))._asdict()
    except TokplayError:
        return picture[:_SIGNATURE_BYTES]


def _converter(kind: Any) -> Callable[[Any], Any] | None:
    """What gives a value back as it was before Arrow held it. None if it is so already."""
    types = import_module("pyarrow.types")
    if getattr(kind, "extension_name", None) == "arrow.json":
        return lambda text: parse_row(text.strip())
    if types.is_binary(kind) or types.is_large_binary(kind):
        return _measured
    if types.is_struct(kind):
        return _struct_converter(kind)
    if types.is_map(kind):
        inner = _converter(kind.item_type)
        return lambda pairs: {key: _applied(inner, value) for key, value in pairs}
    if types.is_nested(kind) and hasattr(kind, "value_type"):
        inner = _converter(kind.value_type)
        return inner and (lambda items: [_applied(inner, item) for item in items])
    return str if types.is_temporal(kind) else None


def _struct_converter(fields: Any) -> Callable[[Any], Any]:
    """Arrow gives each object every key that any of them has, with null for those that it lacks."""
    inner = {field.name: _converter(field.type) for field in fields}
    return lambda row: {
        key: _applied(inner[key], value) for key, value in row.items() if value is not None
    }


def _applied(convert: Callable[[Any], Any] | None, value: Any) -> Any:
    return value if convert is None or value is None else convert(value)
