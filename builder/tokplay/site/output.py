"""Put a finished site in its folder. At every moment the folder holds one whole site."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from tokplay.site.folders import locked, remove, swap
from tokplay.support.cache import write_error
from tokplay_core.errors import TokplayError

# Says that tokplay made the folder, and which of its files. Others (CNAME, .git) are the user's.
_LISTING = ".tokplay"
# A single file has no listing beside it, and ends with this instead.
_STAMP = b"<!-- Built by tokplay -->"
_ATTRIBUTES = ".gitattributes"
_KEEP_BYTES = b"# Browsers check these files' sums, so git must not change line ends.\n* -text\n"
# macOS leaves one in any folder that Finder has shown.
_FINDER_FILE = ".DS_Store"


def check_output(output: Path) -> None:
    """Refuse a folder that a build must not replace."""
    try:
        _own_files(output.resolve())
    except OSError as error:
        raise write_error(output, error) from error


def publish(files: Mapping[str, bytes], output: Path) -> None:
    """Write `files` beside `output`, then swap them in."""
    output = output.resolve()
    lock, draft, previous = (
        output.parent / f".{output.name}.tokplay-{role}" for role in ("lock", "new", "old")
    )
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        with locked(lock):
            if previous.exists() and not output.exists():
                previous.rename(output)  # An earlier build was killed halfway through its swap.
            remove(draft, previous)
            try:
                _replace(files, output, draft, previous)
            finally:
                remove(draft)
            remove(previous)
    except OSError as error:
        raise write_error(output, error) from error


def _replace(site: Mapping[str, bytes], output: Path, draft: Path, previous: Path) -> None:
    own = _own_files(output)
    files = _marked(site, attributes=_ATTRIBUTES in own or not (output / _ATTRIBUTES).exists())
    if own == set(files) and all(_holds(output / path, data) for path, data in files.items()):
        return
    for path, data in files.items():
        (draft / path).parent.mkdir(parents=True, exist_ok=True)
        (draft / path).write_bytes(data)
    if output.exists():
        _copy_users_files(output, draft, {output / path for path in own})
        swap(draft, output, spare=previous)
    else:
        draft.rename(output)


def _marked(files: Mapping[str, bytes], *, attributes: bool) -> dict[str, bytes]:
    if len(files) == 1:
        return {path: b"%s\n%s\n" % (data, _STAMP) for path, data in files.items()}
    files = {**files, _ATTRIBUTES: _KEEP_BYTES} if attributes else files
    return {**files, _LISTING: "".join(f"{path}\n" for path in sorted(files)).encode()}


def _own_files(output: Path) -> set[str]:
    if Path.cwd().is_relative_to(output) or os.path.ismount(output):
        raise TokplayError(
            f"Cannot build into {output}: a build replaces its output folder, and this one is the "
            f"current folder or a mount point. Use a folder inside it: -o {output / 'site'}"
        )
    if not output.exists():
        return set()
    if not output.is_dir():
        raise TokplayError(f"{output} is a file. Give -o a folder.")
    listing, page = output / _LISTING, output / "index.html"
    if listing.is_file():
        return {_LISTING, *listing.read_text("utf-8", "replace").splitlines()}
    if page.is_file() and page.read_bytes().rstrip().endswith(_STAMP):
        return {page.name}
    if any(path.name != _FINDER_FILE for path in output.iterdir()):
        raise TokplayError(
            f"{output} is not empty, and tokplay did not make it, so nothing was written. "
            "Empty it, or choose another folder with -o."
        )
    return set()


def _copy_users_files(output: Path, draft: Path, own: set[Path]) -> None:
    """With their modes, and those of their folders."""
    own_folders = {folder for path in own for folder in path.parents}

    def is_ours(path: Path) -> bool:
        if path in own_folders and _is_folder(path):
            return all(map(is_ours, path.iterdir()))
        return path in own or path.name == _FINDER_FILE

    def leave_out(folder: str, names: list[str]) -> set[str]:
        ours = {name for name in names if is_ours(Path(folder, name))}
        for path in (Path(folder, name) for name in names if name not in ours):
            # Asked of the disk, which may take "Icon.svg" for "icon.svg".
            target = draft / path.relative_to(output)
            if target.exists() and not (_is_folder(path) and target.is_dir()):
                raise TokplayError(
                    f"{path} was not made by tokplay, and the site needs that name. "
                    "Move the file, or choose another folder with -o."
                )
        return ours

    try:
        shutil.copytree(output, draft, symlinks=True, ignore=leave_out, dirs_exist_ok=True)
    except shutil.Error as error:
        path, _, reason = error.args[0][0]
        raise TokplayError(
            f"Cannot keep your {path} in the new site ({reason}), so the old site was left. "
            "Check for free space, or move it out of the output folder."
        ) from error


def _is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.read_bytes() == data
