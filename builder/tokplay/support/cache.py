"""The user's cache. An entry is whole or absent, whatever kills or races its writer."""

import filecmp
import hashlib
import os
import secrets
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import platformdirs

from tokplay.support.console import warn
from tokplay_core.errors import TokplayError

_CHECKSUM_SIZE = hashlib.sha256().digest_size
_warn_once = cache(warn)


def cache_dir() -> Path:
    named = os.environ.get("TOKPLAY_CACHE_DIR")
    return Path(named).absolute() if named else platformdirs.user_cache_path("tokplay")


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def fingerprint(parts: Iterable[str | bytes]) -> str:
    """One sum for several values. Moving a byte from one part to the next changes it."""
    digest = hashlib.sha256()
    for part in parts:
        data = part.encode("utf-8", "surrogatepass") if isinstance(part, str) else part
        digest.update(b"%d:" % len(data))
        digest.update(data)
    return digest.hexdigest()


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """A file to write beside `path`. It is then renamed, so a reader sees the old or the new."""
    draft = path.with_name(f".tokplay-{secrets.token_hex(4)}.tmp")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        yield draft
        try:
            draft.replace(path)
        except PermissionError:
            # Windows cannot replace a file that is open, as when another build has just made it.
            if not (path.is_file() and filecmp.cmp(draft, path, shallow=False)):
                raise
    finally:
        draft.unlink(missing_ok=True)


def is_draft(path: Path) -> bool:
    """A command that is killed leaves its draft behind."""
    return path.match(".tokplay-*.tmp")


def write_atomically(path: Path, data: bytes) -> None:
    try:
        with draft_of(path) as draft:
            draft.write_bytes(data)
    except OSError as error:
        raise write_error(path, error) from error


def write_error(path: Path, error: OSError) -> TokplayError:
    advice = "Check that there is free space, and that you have write permission."
    if sys.platform == "win32" and isinstance(error, PermissionError):
        advice += " Close any program that has it open."
    if path.is_relative_to(cache_dir()):
        advice += " TOKPLAY_CACHE_DIR moves the cache."
    return TokplayError(f"Cannot write {path}: {error.strerror or error}. {advice}")


def recall(kind: str, key_parts: Iterable[str | bytes]) -> bytes | None:
    """The stored value, or None when it is missing or damaged."""
    try:
        entry = _entry_path(kind, key_parts).read_bytes()
    except OSError:
        return None
    checksum, data = entry[:_CHECKSUM_SIZE], entry[_CHECKSUM_SIZE:]
    return data if hashlib.sha256(data).digest() == checksum else None


def store(kind: str, key_parts: Iterable[str | bytes], data: bytes) -> None:
    """The cache only saves time, so the work goes on where it cannot be written."""
    try:
        with draft_of(_entry_path(kind, key_parts)) as draft:
            draft.write_bytes(hashlib.sha256(data).digest() + data)
    except OSError as error:
        _warn_once(f"{write_error(cache_dir(), error)} Until then, each run starts afresh.")


def remember(kind: str, key_parts: Iterable[str | bytes], make: Callable[[], bytes]) -> bytes:
    """The stored value, made and stored first if need be."""
    key = list(key_parts)
    data = recall(kind, key)
    if data is None:
        data = make()
        store(kind, key, data)
    return data


def _entry_path(kind: str, key_parts: Iterable[str | bytes]) -> Path:
    return cache_dir() / kind / fingerprint(key_parts)
