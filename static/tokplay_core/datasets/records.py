"""What every format's reader gives: rows as they stand in the file, each with its line."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, Literal, TextIO

from tokplay_core.errors import TokplayError
from tokplay_core.limits import MAX_TEXT_CHARACTERS

MAX_ROW_CHARACTERS = MAX_TEXT_CHARACTERS
_PASSAGE_CHARACTERS = 100_000
_LISTED_FIELDS = 30


class BadRow(TokplayError):
    """A reader gives this in place of a row that it cannot read, and goes on."""


class Unread(BadRow):
    """It stands for all the rest of a file."""


class Question(TokplayError):
    """The file leaves something open. The page and the command each say how to choose."""

    def __init__(
        self, cause: str, about: Literal["field", "shape", "header"], fields: Sequence[str] = ()
    ) -> None:
        is_listed = fields and about != "shape"
        super().__init__(f"{cause} Its fields are {list_fields(fields)}." if is_listed else cause)
        self.about, self.fields = about, list(fields)


def list_fields(names: Sequence[str]) -> str:
    listed = ", ".join(f'"{name[:60]}"' for name in names[:_LISTED_FIELDS])
    return listed + ", …" * (len(names) > _LISTED_FIELDS)


Record = tuple[int, "str | dict[str, Any] | BadRow"]


def too_long() -> BadRow:
    return BadRow(
        f"The row is longer than the limit of {MAX_ROW_CHARACTERS:,} characters. "
        "Split it into several rows or files."
    )


def read_lines(text: TextIO) -> Iterator[str]:
    """Each line with its end. One that is over the limit is cut off just past it."""
    while line := text.readline(MAX_ROW_CHARACTERS + 2):
        rest = line
        while len(rest) == MAX_ROW_CHARACTERS + 2 and rest[-1] not in "\r\n":
            rest = text.readline(MAX_ROW_CHARACTERS + 2)
        yield line


def passages(text: str, least: int) -> Iterator[str]:
    """All of a text, in parts of whole lines. A line that is far longer is cut, at a space."""
    start = 0
    while start < len(text):
        earliest, latest = start + least, start + 50 * least
        end = text.find("\n", earliest, latest) + 1
        if not end:
            end = latest if latest >= len(text) else max(text.rfind(" ", earliest, latest), 0)
        yield text[start : end or latest]
        start = end or latest


def passage_records(opening: str, rest: TextIO) -> Iterator[Record]:
    line, held = 1, opening
    while held:
        more = rest.read(MAX_ROW_CHARACTERS)
        found = list(passages(held, _PASSAGE_CHARACTERS))
        held = found.pop() + more if more else ""
        for passage in found:
            yield line, passage
            line += passage.count("\n")


def check_bytes(text: str) -> str:
    """A stream keeps a byte that is not UTF-8 as a surrogate, so that only its row is bad."""
    if not text.isascii():
        try:
            text.encode("utf-16-le")  # The quickest codec to refuse one.
        except UnicodeEncodeError as error:
            raise BadRow(
                f"The byte 0x{ord(text[error.start]) & 0xFF:02X} is not UTF-8. "
                "Save the file as UTF-8, or name its encoding."
            ) from None
    return text
