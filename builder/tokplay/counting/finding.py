"""The files that paths stand for."""

import os
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path

from tokplay.support.console import warn
from tokplay.support.inputs import read_error

STANDARD_INPUT = Path("-")


def find_files(paths: Iterable[Path]) -> list[Path]:
    """Those named and those in the folders named, each once."""
    found: dict[Path, Path] = {}
    for path in paths:
        is_folder = path != STANDARD_INPUT and _exists(path) and path.is_dir()
        for file in sorted(_files_in(path)) if is_folder else [path]:
            found.setdefault(file.parent.resolve() / file.name, file)
    return list(found.values())


def _exists(path: Path) -> bool:
    try:
        return bool(path.stat())
    except (OSError, ValueError) as error:
        raise read_error(path, error) from error


def _files_in(folder: Path) -> Iterator[Path]:
    tracked = _not_ignored(folder)
    for path in _walk(folder) if tracked is None else tracked:
        if path.is_file():
            yield path
        elif path.is_dir() and not path.is_symlink():  # Another checkout, or a submodule.
            yield from _files_in(path)
        elif os.path.lexists(path):
            warn(f"Skipped {path}, which is not a regular file.")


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
