"""The longest start or end of a text that fits in a number of tokens.

Counts do not grow steadily: half a word can take more tokens than all of it. So a binary search
finds a length that fits, and then the lengths just beyond it are tried one by one.
"""

from __future__ import annotations

from bisect import bisect_left
from contextlib import suppress
from functools import cache

from tokplay_core.batching.breaks import is_character_edge
from tokplay_core.batching.checks import check_choice, check_count, room_for_text
from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError
from tokplay_core.pipeline.added_tokens import SpecialTokens
from tokplay_core.unicode.text import accept_text

_LOOK_AHEAD = 160  # Characters: more than a long token has, or a word that WordPiece still cuts.


def truncate(
    tokenizer: Codec, text: str, max_tokens: int, side: str, special_tokens: SpecialTokens
) -> str:
    """`side` is the one that is cut off."""
    check_count("max_tokens", max_tokens, 0)
    check_choice("side", side, ("left", "right"))
    room_for_text(max_tokens, tokenizer.count(""), least=0)
    text = accept_text(text)
    tokenizer.check_special_tokens(text, special_tokens)
    kept = _Kept(tokenizer, text, side, special_tokens)
    return kept.part(0, kept.longest(max_tokens))


class _Kept:
    """Lengths count from the side of the text that is kept."""

    def __init__(self, tokenizer: Codec, text: str, side: str, special: SpecialTokens) -> None:
        self._tokenizer, self._text, self._special = tokenizer, text, special
        self._keeps_start = side == "right"
        self._whole = cache(lambda: tokenizer.count(text, special_tokens=special))

    def part(self, first: int, last: int) -> str:
        size = len(self._text)
        return (
            self._text[first:last] if self._keeps_start else self._text[size - last : size - first]
        )

    def longest(self, limit: int) -> int:
        size = len(self._text)
        low, high = 0, min(4 * limit + 1, size)
        while self._fits(high, limit):
            if high == size:
                return size
            low, high = high, min(2 * high, size)
        low = bisect_left(range(high), True, low + 1, key=lambda n: not self._fits(n, limit)) - 1
        best = next(n for n in range(low, -1, -1) if self._is_edge(n) and self._fits(n, limit))
        while longer := self._just_beyond(best, limit):
            best = longer
        return best

    def _just_beyond(self, length: int, limit: int) -> int | None:
        """To save time, each length is first judged by the count of its last part alone."""
        farthest = min(length + _LOOK_AHEAD, len(self._text))
        lengths = list(filter(self._is_edge, range(farthest, length, -1)))
        anchor = max(length - _LOOK_AHEAD, 0)
        with suppress(TokplayError):
            parts = [self.part(0, length), *(self.part(anchor, n) for n in (length, *lengths))]
            total, near, *counts = self._tokenizer.count_each(parts, special_tokens=self._special)
            lengths = [
                n for n, it in zip(lengths, counts, strict=True) if total + it - near <= limit
            ]
        return next((n for n in lengths if self._fits(n, limit)), None)

    def _fits(self, length: int, limit: int) -> bool:
        try:
            return (
                self._tokenizer.count(self.part(0, length), special_tokens=self._special) <= limit
            )
        except TokplayError:
            self._whole()  # This raises too, unless the cut is at fault, as inside an image's tags.
            return False

    def _is_edge(self, length: int) -> bool:
        place = length if self._keeps_start else len(self._text) - length
        return is_character_edge(self._text, place)
