"""Lock, swap and remove folders, each in the way that the system allows."""

import ctypes
import os
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

if sys.platform == "win32":
    from filelock import FileLock as locked  # There it deletes its file.
else:
    import fcntl

    @contextmanager
    def locked(path: Path) -> Iterator[None]:
        """Hold the lock file `path`, and delete it after: it must not be published or committed."""
        while True:
            with path.open("ab") as file:
                fcntl.flock(file, fcntl.LOCK_EX)
                if not _is_at(file.fileno(), path):
                    continue  # The last holder deleted it.
                try:
                    yield
                finally:
                    path.unlink(missing_ok=True)
                return

    def _is_at(descriptor: int, path: Path) -> bool:
        with suppress(FileNotFoundError):
            return os.path.samestat(os.fstat(descriptor), path.stat())
        return False


def swap(new: Path, current: Path, *, spare: Path) -> None:
    """Put `new` in the place of `current`, which ends up at `new` or at `spare`."""
    if _exchange(new, current):
        return
    current.rename(spare)
    try:
        new.rename(current)
    except BaseException:
        spare.rename(current)
        raise


def _exchange(first: Path, second: Path) -> bool:
    """Swap two folders in one step. False where the system cannot."""
    if sys.platform == "win32":
        return False
    libc = ctypes.CDLL(None)
    current_folder, flag = -100, 2  # AT_FDCWD; RENAME_EXCHANGE on Linux, RENAME_SWAP on macOS
    paths = os.fsencode(first), os.fsencode(second)
    if hasattr(libc, "renameat2"):
        return not libc.renameat2(current_folder, paths[0], current_folder, paths[1], flag)
    return hasattr(libc, "renamex_np") and not libc.renamex_np(*paths, flag)


def remove(*folders: Path) -> None:
    for folder in filter(Path.exists, folders):
        try:
            shutil.rmtree(folder)
        except PermissionError:
            # Windows does not delete read-only files, such as git's. POSIX does not delete from
            # read-only folders.
            for path in (folder, *folder.rglob("*")):
                if not path.is_symlink():
                    path.chmod(path.stat().st_mode | stat.S_IWUSR)
            shutil.rmtree(folder)
