"""The files that paths stand for."""

import os
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path
from typing import BinaryIO

from tokplay.support.cache import is_draft
from tokplay.support.console import say, warn
from tokplay.support.inputs import read_error
from tokplay_core.datasets.containers import Choices
from tokplay_core.datasets.folders import dataset_files, is_data, other_files
from tokplay_core.datasets.inputs import Input, Inputs, folder_inputs, named_input, named_inputs
from tokplay_core.errors import TokplayError

STANDARD_INPUT = Path("-")


def find_inputs(paths: Iterable[Path], choices: Choices, suffixes: Sequence[str] = ()) -> Inputs:
    """The files named and those in the folders named, each once."""
    found: dict[Path, Input] = {}
    notes, has_folder = [], False
    for path in paths:
        if path == STANDARD_INPUT:
            found[path] = named_input("standard input", None, partial(open_input, path))
            continue
        if _exists(path) and path.is_dir():
            inputs, has_folder = _in_folder(path, choices, suffixes), True
        else:
            inputs = Inputs([_input(path)], [])
        notes += inputs.notes
        for each in inputs.files:
            file = Path(each.name)
            found.setdefault(file.parent.resolve() / file.name, each)
    files = list(found.values())
    return Inputs(files if has_folder else named_inputs(files), notes)


def find_files(paths: Iterable[Path]) -> list[Path]:
    """Every file that may be read, for an output to keep clear of."""
    return [file for path in paths for file in (_walk(path) if path.is_dir() else [path])]


def _input(path: Path) -> Input:
    size = path.stat().st_size if path.is_file() else None
    return named_input(str(path), size, partial(open_input, path))


def open_input(path: Path) -> AbstractContextManager[BinaryIO]:
    try:
        return nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else path.open("rb")
    except OSError as error:
        raise read_error(path, error) from error


def _in_folder(folder: Path, choices: Choices, suffixes: Sequence[str]) -> Inputs:
    def by_inner_path(files: Iterable[Path]) -> dict[str, Input]:
        return {file.relative_to(folder).as_posix(): _input(file) for file in sorted(files)}

    files = by_inner_path(_files_in(folder))
    if not choices.as_text:
        # Data is often kept out of git. Beside other files, what lies deeper may be a library's.
        near = folder.iterdir() if other_files(dict.fromkeys(files, 0)) else _walk(folder)
        data = (it for it in near if it.is_file() and is_data(it.relative_to(folder).as_posix()))
        with_ignored = dict(sorted((by_inner_path(data) | files).items()))
        if dataset_files({path: file.size or 0 for path, file in with_ignored.items()}):
            files = with_ignored
    inputs = folder_inputs(str(folder), files, choices)
    if not suffixes or (all(each.must_be_read for each in inputs.files) and inputs.files):
        return inputs
    visible = {path: each for path, each in files.items() if "/." not in f"/{path}"}
    chosen = [each for path, each in visible.items() if path.lower().endswith((*suffixes,))]
    kinds = " or ".join(suffixes)
    if not chosen:
        raise TokplayError(f"{folder} holds no {kinds} file. Name other text files one by one.")
    if len(chosen) < len(visible):
        say(f"Reading {len(chosen):,} of {len(visible):,} files in {folder}: the {kinds} ones.")
    return Inputs(chosen, [])


def _exists(path: Path) -> bool:
    try:
        return bool(path.stat())
    except (OSError, ValueError) as error:
        raise read_error(path, error) from error


def _files_in(folder: Path) -> Iterator[Path]:
    tracked = _not_ignored(folder)
    for path in _walk(folder) if tracked is None else tracked:
        if path.is_file():
            if not _is_standard_output(path) and not is_draft(path):
                yield path
        elif path.is_dir() and not path.is_symlink():  # Another checkout, or a submodule.
            yield from _files_in(path)
        elif os.path.lexists(path):
            warn(f"Skipped {path}, which is not a regular file.")


def _is_standard_output(path: Path) -> bool:
    """After `> FILE` in the folder that is read, a command would go on to read its own output."""
    try:
        return os.path.samestat(path.stat(), os.fstat(sys.stdout.fileno()))
    except (OSError, ValueError, AttributeError):
        return False


def _not_ignored(folder: Path) -> list[Path] | None:
    """None outside a git checkout, and for a folder that is itself ignored but was asked for."""

    def git(*arguments: str) -> subprocess.CompletedProcess[bytes]:
        # The monitor is a program that the checkout's own config names.
        command = ["git", "-c", "core.fsmonitor=false", *arguments]
        return subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)

    try:
        listed = git("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        is_ignored = git("check-ignore", "-q", "--no-index", str(folder.resolve())).returncode == 0
    except FileNotFoundError:
        return None
    files = {folder / os.fsdecode(name) for name in listed.stdout.split(b"\0") if name}
    is_named_but_ignored = is_ignored and not (folder / ".git").exists()
    # A submodule that is not checked out lists itself.
    return None if listed.returncode or is_named_but_ignored else list(files - {folder})


def _walk(folder: Path) -> Iterator[Path]:
    for path in folder.iterdir():
        if path.name == ".git":
            continue
        if path.is_dir() and not path.is_symlink() and not (path / ".git").exists():
            yield from _walk(path)
        else:
            yield path
