"""Which script a character belongs to, as the UnicodeScripts pre-tokenizer has it."""

from bisect import bisect_right
from functools import cache

from tokplay_core.unicode.charset import CharSet
from tokplay_core.unicode.script_data import SCRIPTS


@cache
def _ranges() -> tuple[list[int], list[str]]:
    """The first code point of each range, and its script."""
    ranges = [(span, name) for name in SCRIPTS for span in CharSet.unpack(SCRIPTS[name]).ranges()]
    names = {end: "Any" for (_, end), _ in ranges} | {start: name for (start, _), name in ranges}
    starts = sorted(names)
    return starts, [names[start] for start in starts]


def script_of(character: str) -> str:
    """A name such as "Kannada" or "Common"; "Any" for a character newer than the library."""
    starts, names = _ranges()
    return names[bisect_right(starts, ord(character)) - 1]
