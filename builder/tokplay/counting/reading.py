"""Opens each file in turn, and keeps track of how far reading has come."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import BinaryIO

from tokplay.counting.finding import STANDARD_INPUT
from tokplay.counting.parquet import open_parquet
from tokplay.support.inputs import read_error
from tokplay_core.datasets.batches import Contents
from tokplay_core.datasets.files import BinaryFile, DataFile, ParquetFile, open_file
from tokplay_core.datasets.layout import FieldNeeded
from tokplay_core.errors import TokplayError


class Reader:
    def __init__(self, paths: Sequence[Path], fields: Sequence[str], *, as_text: bool) -> None:
        self.contents = Contents()
        sizes = [path.stat().st_size if _is_regular(path) else -1 for path in paths]
        self.total_bytes = None if -1 in sizes else sum(sizes)
        self._sizes = dict(zip(paths, sizes, strict=True))
        self.fields = fields
        self._as_text = as_text
        self._finished_bytes = 0
        self._current: BinaryIO | None = None

    @property
    def bytes_read(self) -> int:
        is_open = self._current and self.total_bytes is not None
        return self._finished_bytes + (self._current.tell() if self._current and is_open else 0)

    def files(self) -> Iterator[DataFile]:
        """A file is open until the next one is asked for."""
        for path, size in self._sizes.items():
            is_piped = path == STANDARD_INPUT
            name = "standard input" if is_piped else str(path)
            try:
                stream = nullcontext(sys.stdin.buffer) if is_piped else path.open("rb")
            except OSError as error:
                raise read_error(path, error) from error
            with stream as self._current:
                if file := self._open(name, self._current):
                    yield self.contents.add(file)
                else:
                    self.contents.skipped_files.append(name)
            self._current = None
            self._finished_bytes += size

    def _open(self, name: str, stream: BinaryIO) -> DataFile | None:
        try:
            try:
                return open_file(name, stream, self.fields, as_text=self._as_text)
            except ParquetFile:
                return None if self._as_text else open_parquet(name, stream, self.fields)
        except BinaryFile:
            return None
        except FieldNeeded as error:
            choose = (
                "Choose one with --field NAME (repeat it to join several), or count"
                if error.fields
                else "Count"
            )
            raise TokplayError(f"{error} {choose} whole files with --as-text.") from None


def _is_regular(path: Path) -> bool:
    return path != STANDARD_INPUT and path.is_file()
