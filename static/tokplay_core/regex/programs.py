"""Compiling a tree for the characters that a text really holds.

`re` visits each member of a class when it compiles, and each range above U+FFFF whenever a
character misses the class. So classes are cut short: at ASCII or before the large CJK blocks,
if the text allows, and otherwise at U+FFFF, with every higher character taken for an emoji. Those
that the pattern would treat otherwise are swapped, in a copy of the text, for a lower character of
the same classes.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from functools import cache

from tokplay_core.regex.emit import class_source, emit
from tokplay_core.regex.tree import Node, sets_in
from tokplay_core.unicode.charset import CODE_POINT_COUNT, CharSet

_ASCII_END = 0x80
_ALPHABETS_END = 0x3000
_BMP_END = 0x10000
_EMOJI = "\U0001f600"
_BEYOND_ALPHABETS = f"[^\0-{chr(_ALPHABETS_END - 1)}]"
_ASTRAL_RUN = "[\U00010000-\U0010ffff][\U00010000-\U0010ffff]*"


class Programs:
    def __init__(self, tree: Node) -> None:
        self._tree = tree
        self._sets = list(dict.fromkeys(sets_in(tree)))
        self._compiled: dict[tuple[int, bool], re.Pattern[str]] = {}
        self._stand_ins = cache(self._find_stand_in)
        self._end_for_any_text = next(
            end
            for end in (_ASCII_END, _ALPHABETS_END, _BMP_END, CODE_POINT_COUNT)
            if all(chars == _cut(chars, end) for chars in self._sets)
        )

    def prepare(self, text: str, *, capture: bool = False) -> tuple[re.Pattern[str], str]:
        """A program, and the text or a copy of equal length on which it matches exactly."""
        if text.isascii():
            return self._program(_ASCII_END, capture), text
        if self._end_for_any_text < CODE_POINT_COUNT:
            return self._program(self._end_for_any_text, capture), text
        if (_BMP_END, capture) not in self._compiled and not re.search(_BEYOND_ALPHABETS, text):
            return self._program(_ALPHABETS_END, capture), text
        subject = self._with_stand_ins(text)
        if subject is None:
            return self._program(CODE_POINT_COUNT, capture), text
        return self._program(_BMP_END, capture), subject

    def _program(self, end: int, capture: bool) -> re.Pattern[str]:
        if (end, capture) not in self._compiled:
            classes = {chars: class_source(_cut(chars, end)) for chars in self._sets}
            source = emit(self._tree, classes.__getitem__)
            self._compiled[end, capture] = re.compile(f"({source})" if capture else source)
        return self._compiled[end, capture]

    def _with_stand_ins(self, text: str) -> str | None:
        """None if some character has no equal below U+10000."""
        if len(text.encode("utf-16-le", "surrogatepass")) == 2 * len(text):
            return text
        swaps = {}
        for character in set("".join(re.findall(_ASTRAL_RUN, text))):
            stand_in = self._stand_ins(self._classes_of(character))
            if stand_in is None:
                return None
            if stand_in != _EMOJI:
                swaps[ord(character)] = stand_in
        return re.sub(_ASTRAL_RUN, lambda run: run[0].translate(swaps), text) if swaps else text

    def _classes_of(self, character: str) -> tuple[bool, ...]:
        return tuple([character in chars for chars in self._sets])

    def _find_stand_in(self, classes: tuple[bool, ...]) -> str | None:
        edges = {bound for chars in self._sets for bound in chars.bounds if bound < _BMP_END}
        candidates = [_EMOJI, *map(chr, sorted({0, *edges}))]
        return next((found for found in candidates if self._classes_of(found) == classes), None)


def _cut(chars: CharSet, end: int) -> CharSet:
    """The same set below `end`; from there on, all or nothing, as for an emoji."""
    if end == CODE_POINT_COUNT:
        return chars
    bounds = chars.bounds[: bisect_left(chars.bounds, end)]
    holds_the_rest = _EMOJI in chars
    if len(bounds) % 2 != holds_the_rest:
        bounds += (end,)
    return CharSet((*bounds, CODE_POINT_COUNT) if holds_the_rest else bounds)
