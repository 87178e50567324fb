"""Parquet files, through the optional pyarrow."""

from collections.abc import Iterator, Sequence
from typing import Any, BinaryIO

from tokplay_core.datasets.containers import DataFile, from_records
from tokplay_core.datasets.records import Record
from tokplay_core.errors import TokplayError

_ROWS_AT_ONCE = 200
_BUFFER_BYTES = 1 << 20


def open_parquet(name: str, stream: BinaryIO, fields: Sequence[str]) -> DataFile:
    try:
        import pyarrow  # type: ignore[import-untyped]
        from pyarrow import parquet
    except ImportError:
        raise TokplayError(
            f'{name} is a Parquet file. To read it, run: pip install "tokplay[parquet]"'
        ) from None
    if not stream.seekable():
        raise TokplayError("Parquet cannot be read from a pipe. Give the file's name.")

    def records() -> Iterator[Record]:
        try:
            # Unbuffered, a whole row group is read at once, and that can be the whole file.
            table = parquet.ParquetFile(stream, buffer_size=_BUFFER_BYTES, pre_buffer=False)
            columns = [column.name for column in table.schema_arrow if _may_hold_text(column.type)]
            parts = table.iter_batches(_ROWS_AT_ONCE, columns=columns, use_threads=False)
            yield from enumerate((row for part in parts for row in part.to_pylist()), 1)
        except (pyarrow.ArrowException, OSError, UnicodeError) as error:
            raise TokplayError(
                f"{name} is a damaged Parquet file ({error}). Get it again."
            ) from None

    return from_records(name, "Parquet", records(), fields)


def _may_hold_text(column_type: Any) -> bool:
    """Pictures and embeddings beside the text are not read."""
    return "string" in str(column_type) and "binary" not in str(column_type)
