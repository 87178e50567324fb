"""A folder that at every moment holds one whole output, and keeps the user's own files."""

import os
import shutil
from collections.abc import Iterable, Mapping
from hashlib import sha256
from pathlib import Path

from tokplay.support.cache import write_error
from tokplay.support.outputs.file import STANDARD_STREAM, is_among
from tokplay.support.outputs.swapping import locked, remove, swap
from tokplay_core.errors import TokplayError

# macOS leaves one in any folder that Finder has shown.
_FINDER_FILE = ".DS_Store"


class OutputFolder:
    """`kind` is what the folder holds, as in "a site". `listing` is a hidden file for that kind.

    The listing says that tokplay made the folder, and which of its files. Others, such as CNAME or
    a model's weights, are the user's. `force` replaces those of them that are in the way.
    """

    def __init__(
        self,
        path: Path,
        kind: str,
        listing: str,
        *,
        inputs: Iterable[Path] = (),
        force: bool = False,
    ) -> None:
        if path == STANDARD_STREAM:
            raise TokplayError(f"Standard output cannot hold {kind}. Give -o a folder.")
        self.path = path.resolve()
        self._kind, self._listing, self._force = kind, listing, force
        self._inputs = list(inputs)
        try:
            self._refuse_inputs(["", *self._earlier_files()])
        except OSError as error:
            raise write_error(path, error) from error

    def write(self, files: Mapping[str, bytes]) -> None:
        """Write `files` beside the folder, then swap them in."""
        output = self.path
        lock, draft, previous = (
            output.parent / f".{output.name}.tokplay-{role}" for role in ("lock", "new", "old")
        )
        try:
            output.parent.mkdir(parents=True, exist_ok=True)
            with locked(lock):
                if previous.exists() and not output.exists():
                    previous.rename(output)  # An earlier run was killed halfway through its swap.
                remove(draft, previous)
                try:
                    self._replace(files, draft, previous)
                finally:
                    remove(draft)
                remove(previous)
        except OSError as error:
            raise write_error(output, error) from error

    def _marked(self, files: Mapping[str, bytes], earlier: set[str]) -> dict[str, bytes]:
        """`files`, with what will tell the next run that they are tokplay's."""
        return {**files, self._listing: "".join(f"{path}\n" for path in sorted(files)).encode()}

    def _listed_files(self) -> set[str]:
        listing = self.path / self._listing
        if not listing.is_file():
            return set()
        return {self._listing, *listing.read_text("utf-8", "replace").splitlines()}

    def _replace(self, given: Mapping[str, bytes], draft: Path, previous: Path) -> None:
        output, own = self.path, self._earlier_files()
        files = self._marked(given, own)
        if own == set(files) and all(_holds(output / path, data) for path, data in files.items()):
            return
        if self._force:
            self._refuse_inputs(files)
            own |= {path for path in files if not _is_folder(output / path)}
        for path, data in files.items():
            (draft / path).parent.mkdir(parents=True, exist_ok=True)
            (draft / path).write_bytes(data)
        if output.exists():
            _copy_users_files(output, draft, {output / path for path in own})
            swap(draft, output, spare=previous)
        else:
            draft.rename(output)

    def _earlier_files(self) -> set[str]:
        output = self.path
        if Path.cwd().is_relative_to(output) or os.path.ismount(output):
            raise TokplayError(
                f"Cannot write into {output}: the output folder is replaced, and this one is the "
                f"current folder or a mount point. Use a folder inside it: -o {output / 'output'}"
            )
        if not output.exists():
            return set()
        if not output.is_dir():
            raise TokplayError(f"{output} is a file. Give -o a folder.")
        listed = self._listed_files()
        if not (listed or self._force) and any(it.name != _FINDER_FILE for it in output.iterdir()):
            raise TokplayError(
                f"{output} is not empty, and is not {self._kind} that tokplay wrote, so nothing "
                "was done. Choose another folder with -o, or add --force to write into it."
            )
        return listed

    def _refuse_inputs(self, names: Iterable[str]) -> None:
        for path in (self.path / name for name in names):
            if path.exists() and is_among(path, self._inputs, or_inside=False):
                raise TokplayError(
                    f"{path} is an input, which not even --force replaces. "
                    "Choose another folder with -o."
                )


class EditableFolder(OutputFolder):
    """For files that people go on to edit. The listing has their sums, as sha256sum writes them."""

    def _marked(self, files: Mapping[str, bytes], earlier: set[str]) -> dict[str, bytes]:
        lines = (f"{sha256(files[path]).hexdigest()}  {path}\n" for path in sorted(files))
        return {**files, self._listing: "".join(lines).encode()}

    def _listed_files(self) -> set[str]:
        """Those that are as they were written. The others are now the user's."""
        lines = super()._listed_files()
        own = lines & {self._listing}
        for line in sorted(lines - own):
            digest, _, name = line.partition("  ")
            path = self.path / name
            if not path.is_file():
                continue
            if sha256(path.read_bytes()).hexdigest() == digest:
                own.add(name)
            elif not self._force:
                raise TokplayError(
                    f"{path} has changed since tokplay wrote it, so nothing was done. "
                    "Choose another folder with -o, or add --force to replace it."
                )
        return own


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
                    f"{path} was not made by tokplay, and the output needs that name. "
                    "Move the file, choose another folder with -o, or add --force to replace it."
                )
        return ours

    try:
        shutil.copytree(output, draft, symlinks=True, ignore=leave_out, dirs_exist_ok=True)
    except shutil.Error as error:
        path, _, reason = error.args[0][0]
        raise TokplayError(
            f"Cannot keep your {path} in the new folder ({reason}), so the old one was left. "
            "Check for free space, or move it out of the output folder."
        ) from error


def _is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.read_bytes() == data
