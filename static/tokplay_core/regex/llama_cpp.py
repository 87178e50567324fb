"""Oniguruma's syntax with llama.cpp's character classes, which are those of Unicode 15.1."""

from __future__ import annotations

import re

from tokplay_core.regex.oniguruma import OnigurumaParser
from tokplay_core.regex.properties import shorthand
from tokplay_core.unicode.charset import CharSet

# What Oniguruma's later tables have besides. A test runs every code point through llama.cpp.
_LATER = CharSet.unpack(
    "897 1 12b6 2 2f 1 109 2 79c 3 dba 2 75e5 3 c 3 5de3 34 74c 26 3 1d 8 2 132 3 37 1 483 a 1 1 2 "
    "1 1 26 1 a 1 1 2 1 1 4 1 a 1 2 8 2 2ed 14 4dc 22 e a 360 1 1505 f9b 1d05 3a c06 3a 1f85 1 "
    "3f00 fa 6 1b4 171c 2b 4 1 12b2 a 4 2 1c7 1 5 1 2e 1 7 1 15 1 2 1 9 1 e1 25"
)


class LlamaCppParser(OnigurumaParser):
    def known_property(self, spelling: str, *names: str) -> CharSet:
        return super().known_property(spelling, *names) - _LATER


def categories(*names: str) -> CharSet:
    """The characters of some general categories, such as "l" and "cf"."""
    return CharSet.union(shorthand("oniguruma", f"gc={name}") for name in names) - _LATER


def as_oniguruma(pattern: str) -> str:
    """The pattern with which Oniguruma itself matches the same, though its tables are later."""

    def narrowed(found: re.Match[str]) -> str:
        later = shorthand("oniguruma", f"gc={found[1].lower()}") & _LATER
        return f"[{found[0]}&&[^{class_of(later)}]]" if later else found[0]

    return re.sub(r"\\p\{(\w+)\}", narrowed, pattern)


def class_of(characters: CharSet) -> str:
    """What stands between the brackets of a class."""
    ranges = (dict.fromkeys([start, end - 1]) for start, end in characters.ranges())
    return "".join("-".join(rf"\x{{{point:X}}}" for point in ends) for ends in ranges)
