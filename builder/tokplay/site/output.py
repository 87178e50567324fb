"""Put a finished site in its folder. At every moment the folder holds one whole site."""

import ctypes
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from filelock import FileLock

from tokplay.cache import fingerprint, write_error
from tokplay_core.errors import TokplayError

# Says that tokplay made the folder, and which of its files. Others (CNAME, .git) are the user's.
_LISTING = ".tokplay"
# A single file has no listing beside it, and ends with this instead.
_STAMP = b"\n<!-- Built by tokplay -->\n"


def check_output(output: Path) -> None:
    """Refuse a folder that a build must not replace."""
    try:
        _own_files(output.resolve())
    except OSError as error:
        raise write_error(output, error) from error


def publish(files: Mapping[str, bytes], output: Path) -> None:
    """Write `files` beside `output`, then swap them in."""
    output = output.resolve()
    draft = output.with_name(f".{output.name}.tokplay-new")
    previous = output.with_name(f".{output.name}.tokplay-old")
    try:
        with FileLock(_lock_path(output)):
            if previous.exists() and not output.exists():
                previous.rename(output)  # An earlier build was killed halfway through its swap.
            _remove(draft, previous)
            try:
                _replace(_marked(files), output, draft, previous)
            finally:
                _remove(draft)
            _remove(previous)
    except OSError as error:
        raise write_error(output, error) from error


def _marked(files: Mapping[str, bytes]) -> dict[str, bytes]:
    if len(files) == 1:
        return {path: data + _STAMP for path, data in files.items()}
    return {**files, _LISTING: "".join(f"{path}\n" for path in sorted(files)).encode()}


def _replace(files: Mapping[str, bytes], output: Path, draft: Path, previous: Path) -> None:
    own = _own_files(output)
    if own == set(files) and all(_holds(output / path, data) for path, data in files.items()):
        return
    for path, data in files.items():
        (draft / path).parent.mkdir(parents=True, exist_ok=True)
        (draft / path).write_bytes(data)
    if not output.exists():
        draft.rename(output)
        return
    for path in _foreign_files(output, own):
        if path in files:
            raise TokplayError(
                f"{output / path} was not made by tokplay, and the site needs that name. "
                "Move the file, or choose another folder with -o."
            )
        _carry_over(output / path, draft / path)
    shutil.copymode(output, draft)
    if not _exchange(draft, output):
        output.rename(previous)
        try:
            draft.rename(output)
        except BaseException:
            previous.rename(output)
            raise


def _own_files(output: Path) -> set[str]:
    if Path.cwd().is_relative_to(output) or output.is_mount():
        raise TokplayError(
            f"A build replaces its output folder, so that cannot be {output}, which is in use as "
            f"the current folder or a mount point. Name a folder inside it: -o {output / 'site'}"
        )
    if not output.exists():
        return set()
    if not output.is_dir():
        raise TokplayError(f"{output} is a file. Name a folder with -o.")
    listing, page = output / _LISTING, output / "index.html"
    if listing.is_file():
        return {_LISTING, *listing.read_text("utf-8", "replace").splitlines()}
    if page.is_file() and page.read_bytes().endswith(_STAMP):
        return {page.name}
    if any(output.iterdir()):
        raise TokplayError(
            f"{output} is not empty, and tokplay did not make it, so it was left as it is. "
            "Empty it, or choose another folder with -o."
        )
    return set()


def _foreign_files(output: Path, own: set[str]) -> Iterator[str]:
    own_folders = {folder for path in own for folder in Path(path).parents}
    for path in output.rglob("*"):
        relative = path.relative_to(output)
        if relative.as_posix() not in own and relative not in own_folders:
            yield relative.as_posix()


def _carry_over(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir() and not source.is_symlink():
        target.mkdir(exist_ok=True)
    else:
        shutil.copy2(source, target, follow_symlinks=False)


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.read_bytes() == data


def _exchange(first: Path, second: Path) -> bool:
    """Swap two folders in one step. False where the system cannot."""
    if sys.platform == "win32":
        return False
    libc = ctypes.CDLL(None)
    current_folder, swap = -100, 2  # AT_FDCWD; RENAME_EXCHANGE on Linux, RENAME_SWAP on macOS
    paths = os.fsencode(first), os.fsencode(second)
    if hasattr(libc, "renameat2"):
        return not libc.renameat2(current_folder, paths[0], current_folder, paths[1], swap)
    return hasattr(libc, "renamex_np") and not libc.renamex_np(*paths, swap)


def _lock_path(output: Path) -> Path:
    """Away from the site, so that nothing is left beside it."""
    key = fingerprint([str(Path.home()), str(output)])
    return Path(tempfile.gettempdir(), f"tokplay-{key[:16]}.lock")


def _remove(*folders: Path) -> None:
    for folder in folders:
        if folder.exists():
            shutil.rmtree(folder)
