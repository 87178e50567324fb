"""The places where a text can be cut, by how natural the cut is."""

from __future__ import annotations

import re

from tokplay_core.unicode.graphemes import is_boundary

# Each pattern ends where the cut would be.
PARAGRAPH = re.compile(r"\n(?:[^\S\n]*+\n)++|[\f\u2029]")
SENTENCE = re.compile(r"""[.!?…।॥؟۔։።။។]["'”’»)\]]*+\s++|[。！？]++[」』）”]*+\s*+""")
LINE = re.compile(r"[\n\r\u2028]")
WORD_START = re.compile(r"[\s、。，；！？\u200b](?=\S)")
WORD_EDGE = re.compile(rf"{WORD_START.pattern}|\S(?=\s)")
# A flag is two regional indicators, which `is_boundary` does not pair.
_HALF_FLAG = re.compile(r"[\U0001f1e6-\U0001f1ff]")
_LONGEST_FLAG_RUN = 2000
CHARACTER = re.compile(rf"{_HALF_FLAG.pattern}{{2}}|.", re.DOTALL)


def find_breaks(kind: re.Pattern[str], text: str, start: int, end: int) -> list[int]:
    """The breaks of one kind strictly between `start` and `end`, none inside a grapheme cluster."""
    places = (match.end() for match in kind.finditer(text, start, end))
    return [place for place in places if place < end and is_boundary(text, place)]


def is_character_edge(text: str, place: int) -> bool:
    """Whether `place` is among the `CHARACTER` breaks, or at an end of the text."""
    run = place
    while run > max(place - _LONGEST_FLAG_RUN, 0) and _HALF_FLAG.match(text, run - 1):
        run -= 1
    splits_flag = (place - run) % 2 and _HALF_FLAG.match(text, place)
    return not splits_flag and is_boundary(text, place)
