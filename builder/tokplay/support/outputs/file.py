"""A file that takes its place only once it is complete, or standard output."""

import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from tokplay.support.cache import draft_of, recall, store, write_error
from tokplay_core.errors import TokplayError

STANDARD_STREAM = Path("-")


class OutputFile:
    """`kind` is what the file holds, as in "a table of rows". `option` names it in messages.

    An earlier output is known by a note in the cache, which also shows an edit. Where there is no
    note, `looks_earlier` may read the file.
    `inputs` are the files that the work reads, and the folders of its tokenizers.
    """

    def __init__(
        self,
        path: Path,
        option: str,
        kind: str,
        *,
        inputs: Iterable[Path],
        force: bool,
        looks_earlier: Callable[[Path], bool] = lambda _: False,
    ) -> None:
        self.path = path
        self.is_standard_output = path == STANDARD_STREAM
        self._option, self._kind, self._looks_earlier = option, kind, looks_earlier
        self._target = Path(os.path.realpath(path))  # A link stays, and its target is written.
        if not self.is_standard_output:
            try:
                self._check(list(inputs), force)
            except OSError as error:
                raise write_error(path, error) from error

    @property
    def is_stream(self) -> bool:
        return self.is_standard_output or (self.path.exists() and not self.path.is_file())

    def write(self, data: bytes) -> None:
        with self.open() as file:
            file.write(data)

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        if self.is_standard_output:
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
            return
        try:
            if self.is_stream:  # A pipe or a device stays one.
                with self.path.open("wb") as file:
                    yield file
                return
            with draft_of(self._target) as draft, draft.open("xb") as file:
                if self._target.exists():
                    shutil.copymode(self._target, draft)
                yield file
        except OSError as error:
            raise write_error(self.path, error) from error
        store("outputs", self._key, self._stamp())

    def _check(self, inputs: list[Path], force: bool) -> None:
        path, option = self.path, self._option
        if path.is_dir():
            raise TokplayError(f"{path} is a folder. Give {option} the name of a file.")
        if not os.path.lexists(path):
            nearest = next(folder for folder in self._target.parents if folder.exists())
            if not nearest.is_dir() or not os.access(nearest, os.W_OK):
                raise TokplayError(f"Cannot write {path}: {nearest} is not a writable folder.")
            return
        is_earlier = path.is_file() and self._is_earlier()
        if path.is_file() and is_among(path, inputs, or_inside=not is_earlier):
            raise TokplayError(
                f"{path} is an input, which not even --force replaces. Give {option} another name."
            )
        if not (is_earlier or force or self._target == Path(os.devnull)):
            raise TokplayError(
                f"{path} exists, and is not {self._kind} that tokplay wrote, or has changed since, "
                f"so nothing was done. Give {option} another name, or add --force to write over it."
            )

    def _is_earlier(self) -> bool:
        """An empty file, as from mktemp, holds nothing that could be lost."""
        if not self._target.stat().st_size:
            return True
        note = recall("outputs", self._key)
        return self._looks_earlier(self._target) if note is None else note == self._stamp()

    @property
    def _key(self) -> list[str]:
        return [self._kind, str(self._target)]

    def _stamp(self) -> bytes:
        status = self._target.stat()
        return b"%d %d" % (status.st_size, status.st_mtime_ns)


def is_among(path: Path, inputs: Iterable[Path], *, or_inside: bool) -> bool:
    """Whether `path` is one of the inputs under any name, or the file on standard input."""
    statuses = []
    with suppress(OSError, ValueError, AttributeError):  # There may be no standard input.
        statuses.append(os.fstat(sys.stdin.fileno()))
    for each in filter(Path.exists, inputs):
        statuses.append(each.stat())
    places = [path, *path.absolute().parents] if or_inside else [path]
    return any(os.path.samestat(place.stat(), status) for place in places for status in statuses)
