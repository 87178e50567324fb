"""Read the user's files, with errors that name the file and the cause."""

import sys
from pathlib import Path

from tokplay_core.errors import TokplayError
from tokplay_core.parsing import decode_text


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise read_error(path, error) from error
    return _within(limit, data, str(path))


def read_error(path: Path, error: OSError | ValueError) -> TokplayError:
    """A ValueError comes from a name with a NUL, or one that the locale cannot spell."""
    return TokplayError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.")


def read_text(path: Path, limit: int) -> str:
    """The file's text, line ends untouched. `limit` counts bytes."""
    return decode_text(read_bytes(path, limit), str(path))


def read_standard_input(limit: int) -> str:
    name = "The standard input"
    return decode_text(_within(limit, sys.stdin.buffer.read(limit + 1), name), name)


def _within(limit: int, data: bytes, name: str) -> bytes:
    if len(data) > limit:
        raise TokplayError(f"{name} is larger than the limit of {limit / 1e6:.0f} MB.")
    return data
