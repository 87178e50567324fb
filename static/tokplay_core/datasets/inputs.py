"""The files of a corpus, wherever they lie, before any is read."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import BinaryIO, NamedTuple

from tokplay_core.datasets import folders
from tokplay_core.datasets.containers import Choices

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


def named_inputs(files: Sequence[Input]) -> list[Input]:
    """Files that were named one by one are splits only beside another split."""
    has_splits = len({file.split for file in files} - {""}) > 1
    return [file if has_splits else file._replace(split="") for file in files]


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
    files = [named_input(it.name, it.seek(0, 2), partial(rewound, it)) for it in streams]
    folder, slash, _ = files[0].name.partition("/")
    if not slash or not all(file.name.startswith(f"{folder}/") for file in files):
        return Inputs(named_inputs(files), [])
    inside = {file.name.partition("/")[2]: file for file in files}
    return folder_inputs(folder, inside, choices or Choices())


def rewound(stream: BinaryIO) -> AbstractContextManager[BinaryIO]:
    stream.seek(0)
    return nullcontext(stream)
