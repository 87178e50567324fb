"""The texts of `--corpus`: a text file, or the rows of a dataset as `tokplay count` reads them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

from tokplay.counting.parquet import open_parquet
from tokplay.support.console import step
from tokplay.support.inputs import read_error
from tokplay.verification.cases import corpus_texts
from tokplay_core.datasets.files import DataFile, ParquetFile, open_file
from tokplay_core.datasets.layout import FieldNeeded
from tokplay_core.datasets.records import MAX_ROW_CHARACTERS
from tokplay_core.datasets.rows import message_texts, read_row
from tokplay_core.errors import TokplayError


def read_corpus(path: Path | None, fields: Sequence[str]) -> list[str]:
    if path is None:
        return []
    try:
        with step(f"Reading {path}"), path.open("rb") as stream:
            file = _open(str(path), stream, fields)
            is_long = file.form.format == "text" and path.stat().st_size > MAX_ROW_CHARACTERS
            texts = corpus_texts(path) if is_long else list(_texts(file))
    except OSError as error:
        raise read_error(path, error) from error
    except FieldNeeded as error:
        fix = "Choose one with --field NAME." if error.fields else "Give a file with text in it."
        raise TokplayError(f"{error} {fix}") from None
    if not any(map(str.strip, texts)):
        raise TokplayError(f"{path} holds no text. Give --corpus a sample of your data.")
    return texts


def _open(name: str, stream: BinaryIO, fields: Sequence[str]) -> DataFile:
    try:
        return open_file(name, stream, fields)
    except ParquetFile:
        return open_parquet(name, stream, fields)


def _texts(file: DataFile) -> Iterator[str]:
    for line, record in file.records:
        try:
            row = read_row(file.form, record)
        except TokplayError as error:
            raise TokplayError(f"{file.name}, line {line}: {error}") from None
        yield from [row] if isinstance(row, str) else message_texts(row)
