"""Oniguruma's syntax with llama.cpp's character classes, which are those of Unicode 15.1."""

from __future__ import annotations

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
