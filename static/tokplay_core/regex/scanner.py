"""A cursor over a pattern's source, and the errors that point into it."""

from __future__ import annotations

from tokplay_core.errors import TokplayError, UnsupportedError

MAX_PATTERN_CHARACTERS = 100_000
# Each level costs several stack frames.
MAX_PATTERN_DEPTH = 40
# About 150 classes the size of \p{L}, each of which takes a millisecond to work out.
MAX_PATTERN_RANGES = 100_000

DIGITS = "0123456789"
HEX_DIGITS = "0123456789abcdefABCDEF"
_QUOTED_CHARACTERS = 80


class Scanner:
    def __init__(self, source: str) -> None:
        self.source = source
        self.position = 0
        self._depth = 0
        self._ranges = 0
        if len(source) > MAX_PATTERN_CHARACTERS:
            raise self.unsupported(f"more than {MAX_PATTERN_CHARACTERS:,} characters")

    def at_end(self) -> bool:
        return self.position >= len(self.source)

    def sees(self, *texts: str) -> bool:
        return self.source.startswith(texts, self.position)

    def take(self, *texts: str) -> str:
        """Step over the first of these that comes next and return it, or "" if none does."""
        for text in texts:
            if self.source.startswith(text, self.position):
                self.position += len(text)
                return text
        return ""

    def take_run(self, allowed: str, most: int = MAX_PATTERN_CHARACTERS) -> str:
        start = self.position
        while self.position - start < most and not self.at_end():
            if self.source[self.position] not in allowed:
                break
            self.position += 1
        return self.source[start : self.position]

    def take_until(self, closer: str) -> str:
        end = self.source.find(closer, self.position)
        if end < 0:
            raise self.invalid(f"a closing {closer} is missing")
        text, self.position = self.source[self.position : end], end + len(closer)
        return text

    def take_character(self) -> str:
        if self.at_end():
            raise self.invalid("it ends too early")
        self.position += 1
        return self.source[self.position - 1]

    def descend(self) -> None:
        self._depth += 1
        if self._depth > MAX_PATTERN_DEPTH:
            raise self.unsupported(f"nesting more than {MAX_PATTERN_DEPTH} deep")

    def ascend(self) -> None:
        self._depth -= 1

    def count_ranges(self, count: int) -> None:
        self._ranges += count
        if self._ranges > MAX_PATTERN_RANGES:
            raise self.unsupported(f"classes of more than {MAX_PATTERN_RANGES:,} ranges in all")

    def invalid(self, reason: str) -> TokplayError:
        return TokplayError(
            f"The regex {self._quoted()} is not valid at character {self.position}: {reason}. "
            "Correct the pattern."
        )

    def unsupported(self, construct: str) -> UnsupportedError:
        return UnsupportedError(
            f"The regex {self._quoted()} uses {construct}, which tokplay cannot run exactly. "
            "Write the pattern without it."
        )

    def _quoted(self) -> str:
        cut = "…" if len(self.source) > _QUOTED_CHARACTERS else ""
        return f"`{self.source[:_QUOTED_CHARACTERS]}{cut}`"
