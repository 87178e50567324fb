"""The headings and code fences of a Markdown text, and where they allow a cut."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

_LINE = re.compile(r"[^\r\n]+")
_HEADING = re.compile(r" {0,3}#{1,6}(?:[ \t]|$)")
_UNDERLINE = re.compile(r" {0,3}(?:=++|-++)[ \t]*+$")
# A fence may stand in a list item or a quotation.
_FENCE = re.compile(r"(?:[ \t>]|[-*+] |\d{1,9}[.)] )*+(`{3,}+(?!.*`)|~{3,}+)")
_ITEM = re.compile(r"[ \t]*+(?:[|>]|[-*+] |\d{1,9}[.)] )")
_FRONT_MATTER = re.compile(r"---\r?\n(?=[\w-]+:)(?:[^\n]*+\n){1,200}?---(?=\r?\n|$)")
_LINE_ENDS = ("\n", "\r\n", "\r")


class _Block(NamedTuple):
    kind: Literal["heading", "fence", "item", "text"]
    start: int
    end: int


class Outline:
    """`fits` says whether the text between two places could be a chunk."""

    def __init__(self, text: str, fits: Callable[[int, int], bool]) -> None:
        self.headings: list[int] = []
        self.items: list[int] = []
        """The starts of list items, table rows, fences and the lines of long fences."""
        self._starts: list[int] = []
        self._ends: list[int] = []
        title = None  # Where the headings begin that stand just above this block.
        for kind, start, end in _blocks(text):
            if kind == "heading":
                if title is None:
                    self.headings.append(title := start)
                continue
            first = start if title is None else title
            if kind == "fence" and fits(first, end):
                self._keep_whole(first, end)
            else:
                if title is not None:
                    self._keep_whole(title, _first_character_end(text, start, end))
                if kind == "fence":
                    self.items += [it.start() for it in _LINE.finditer(text, start, end)][1:]
            if kind != "text":
                self.items.append(start)
            title = None
        if title is not None:
            self._keep_whole(title, len(text))
        self.items.sort()

    def _keep_whole(self, start: int, end: int) -> None:
        self._starts.append(start)
        self._ends.append(end)

    def allows(self, place: int) -> bool:
        """Not so inside a fence that fits, nor between a heading and the text under it."""
        last = bisect_left(self._starts, place) - 1
        return last < 0 or place >= self._ends[last]


def between(places: Sequence[int], start: int, end: int) -> Sequence[int]:
    return places[bisect_right(places, start) : bisect_left(places, end)]


def _first_character_end(text: str, start: int, end: int) -> int:
    return end - len(text[start:end].lstrip()) + 1


def _blocks(text: str) -> Iterator[_Block]:
    """Each fence, each heading, and each other line that is not blank."""
    front_matter = _FRONT_MATTER.match(text)
    if front_matter:
        yield _Block("fence", *front_matter.span())
    lines = _LINE.finditer(text, front_matter.end() if front_matter else 0)
    held: _Block | None = None  # A line of text becomes a heading if the next underlines it.
    for line in lines:
        start, end = line.span()
        if held and text[held.end : start] in _LINE_ENDS and _UNDERLINE.match(line[0]):
            yield _Block("heading", held.start, end)
            held = None
            continue
        if held:
            yield held
            held = None
        if fence := _FENCE.match(line[0]):
            closing = re.compile(rf"[ \t>]*+{fence[1]}{fence[1][0]}*+[ \t]*+")
            last = next((it for it in lines if closing.fullmatch(it[0])), None)
            yield _Block("fence", start, last.end() if last else len(text))
        elif _HEADING.match(line[0]):
            yield _Block("heading", start, end)
        elif _ITEM.match(line[0]):
            yield _Block("item", start, end)
        elif line[0].strip():
            held = _Block("text", start, end)
    if held:
        yield held
