"""Cuts that a reader would not make: inside a character, a grapheme cluster or a conjunct."""

from __future__ import annotations

import re
from bisect import bisect_left

from tokplay_core.decoding.vocabulary import Vocabulary
from tokplay_core.encoding import Encoding
from tokplay_core.unicode.conjuncts import forms_conjunct
from tokplay_core.unicode.graphemes import is_boundary

_BEYOND_ASCII = re.compile(r"[^\x00-\x7f][^A-Za-z]*")


def cuts_inside_syllables(vocabulary: Vocabulary, text: str, encoding: Encoding) -> int:
    """How many tokens start inside a syllable."""
    if text.isascii():
        return 0
    ids, starts, ends = encoding.ids, encoding.starts, encoding.ends
    marks: dict[int, bool] = {}
    cuts = 0
    for stretch in _BEYOND_ASCII.finditer(text):
        first, last = bisect_left(starts, stretch.start()), bisect_left(starts, stretch.end())
        for at in range(max(first, 1), last):
            if (start := starts[at]) < ends[at - 1]:
                # A lone word mark can borrow the span of the letter after it, and cuts nothing.
                if (before := ids[at - 1]) not in marks:
                    marks[before] = vocabulary.bytes_of(before).isspace()
                cuts += not marks[before]
            elif text[start : start + 1] > "\x7f":
                cuts += _is_inside_syllable(text, start)
    return cuts


def _is_inside_syllable(text: str, index: int) -> bool:
    if not index or (before := text[index - 1]).isspace():
        return False
    return forms_conjunct(before, text[index]) or not is_boundary(text, index)
