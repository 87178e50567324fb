"""The steps that cut text into words."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import pairwise

from tokplay_core.pipeline.pre_tokenizers.steps import Seam, Splitter
from tokplay_core.regex import Pattern

# Whether two neighbouring parts join, given whether each one is a match.
_JOINS: dict[str, Callable[[bool, bool], bool]] = {
    "MergedWithPrevious": lambda left, right: right and not left,
    "MergedWithNext": lambda left, right: left and not right,
    "Contiguous": lambda left, right: left == right,
}
_BEHAVIORS = ("Isolated", "Removed", *_JOINS)


class ByPattern(Splitter):
    def __init__(self, pattern: Pattern, behavior: str, *, invert: bool = False) -> None:
        if behavior not in _BEHAVIORS:
            raise ValueError(f"{behavior!r} is none of {', '.join(_BEHAVIORS)}")
        self._pattern = pattern
        self._behavior = behavior
        self._invert = invert
        # Most patterns match every character. Count on that until a text shows otherwise.
        keeps_matches = behavior == "Isolated" or (behavior == "Removed" and invert)
        self._matches_suffice = keeps_matches and not pattern.may_match_empty()

    def cut(self, text: str) -> tuple[list[str], list[str] | None]:
        if self._matches_suffice:
            words = self._pattern.matches(text)
            if len("".join(words)) == len(text):
                return words, None
            self._matches_suffice = False
        parts = self._pattern.split(text)
        if self._behavior == "Isolated":
            return list(filter(None, parts)), None
        if self._behavior != "Removed":
            return self._join(parts), None
        if self._invert:
            return parts[1::2], parts[0::2]
        return parts[0::2], ["", *parts[1::2], ""]

    def _join(self, parts: list[str]) -> list[str]:
        joins = _JOINS[self._behavior]
        groups: list[list[str]] = []
        previous = False
        for index, part in enumerate(parts):
            if index % 2 == 0 and not part:
                continue
            matched = (index % 2 == 1) != self._invert
            if groups and joins(previous, matched):
                groups[-1].append(part)
            else:
                groups.append([part])
            previous = matched
        return list(filter(None, map("".join, groups)))

    def across(self, seam: Seam) -> Seam | None:
        if not self._pattern.separable(seam.left, seam.right):
            return None
        matched = any(map(self._pattern.always_matches, (seam.left, seam.right)))
        return seam._replace(separated=matched and self._behavior not in _JOINS)


class BeforeMarker(Splitter):
    """Starts a word at each marker, unless it follows one of the `sticky` characters."""

    def __init__(self, marker: str, sticky: str = "") -> None:
        self._marker = marker
        self._sticky = sticky
        mark = re.escape(marker)
        word = f".[^{mark}]*"
        if sticky:
            word += f"(?:(?<=[{re.escape(sticky)}]){mark}[^{mark}]*)*"
        self._words = re.compile(word, re.DOTALL).findall

    def cut(self, text: str) -> tuple[list[str], None]:
        return self._words(text) if self._marker in text[1:] else [text], None

    def across(self, seam: Seam) -> Seam:
        return seam._replace(separated=seam.right == self._marker and seam.left not in self._sticky)


class ByLength(Splitter):
    def __init__(self, length: int) -> None:
        if length < 1:
            raise ValueError("the length must be at least 1")
        self._length = length

    def cut(self, text: str) -> tuple[list[str], None]:
        return [text[at : at + self._length] for at in range(0, len(text), self._length)], None


class ByScript(Splitter):
    """Cuts where the script changes. What comes before the first script is lost."""

    def cut(self, text: str) -> tuple[list[str], list[str]]:
        from tokplay_core.unicode.scripts import script_of  # A large table that few need.

        starts = []
        previous = None
        for index, character in enumerate(text):
            script = "Any" if character == " " else script_of(character)
            if script in ("Hiragana", "Katakana") or character == "\u30fc":
                script = "Han"
            if script not in ("Any", previous):
                starts.append(index)
                previous = script
        starts.append(len(text))
        words = [text[start:end] for start, end in pairwise(starts)]
        return words, [text[: starts[0]]] + [""] * len(words)
