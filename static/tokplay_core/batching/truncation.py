"""Which stretches of a text or a pair make up its rows, as `tokenizers` chooses them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tokplay_core.errors import TokplayError

STRATEGIES = ("longest_first", "only_first", "only_second")


class Windows(NamedTuple):
    """The stretches of one text's tokens. Truncation keeps the first, and the others overflow."""

    length: int
    size: int
    stride: int = 0
    side: str = "right"

    @property
    def total(self) -> int:
        if self.size >= self.length:
            return 1
        return len(self._skips()) if self.size else 2

    def span(self, window: int) -> tuple[int, int]:
        if not self.size:  # A text with no room at all overflows in one piece.
            return 0, self.length if window else 0
        near = self._skips()[window] if window else 0
        far = min(near + self.size, self.length)
        return (near, far) if self.side == "right" else (self.length - far, self.length - near)

    def _skips(self) -> range:
        return range(0, self.length - self.stride, self.size - self.stride)


class Truncation(NamedTuple):
    strategy: str
    max_length: int
    side: str
    stride: int = 0
    overflows: bool = False

    def windows(self, lengths: Sequence[int], special: int, row: int) -> list[Windows]:
        """For each text of a row, to which the post-processor adds `special` tokens."""
        sizes = self._sizes(lengths, self.max_length - special, row)
        for size, length in zip(sizes, lengths, strict=True):
            if 0 < size < length and size <= self.stride:
                raise TokplayError(
                    f"Row {row + 1:,}: stride is {self.stride:,}, but max_length of "
                    f"{self.max_length:,} leaves windows of only {size:,} tokens of text. "
                    "Lower stride, or raise max_length."
                )
        return [Windows(*pair, self.stride, self.side) for pair in zip(lengths, sizes, strict=True)]

    def _sizes(self, lengths: Sequence[int], room: int, row: int) -> Sequence[int]:
        excess = sum(lengths) - room
        # Where even the special tokens do not fit, the library truncates nothing.
        if excess <= 0 or room < 0:
            return lengths
        if room == 0 or len(lengths) == 1:
            return [room] * len(lengths)
        first, second = lengths
        if self.strategy == "longest_first":
            shorter = min(first, second, room // 2)
            return (shorter, room - shorter) if first <= second else (room - shorter, shorter)
        cuts_first = self.strategy == "only_first"
        whole = second if cuts_first else first
        if whole >= room:
            raise TokplayError(
                f'Row {row + 1:,}: truncation "{self.strategy}" keeps all {whole:,} tokens of the '
                f"{'second' if cuts_first else 'first'} text, so max_length of {self.max_length:,} "
                'leaves no room for the other. Raise max_length, or use "longest_first".'
            )
        return (room - whole, whole) if cuts_first else (whole, room - whole)


def window_order(totals: Sequence[int], outer: int) -> Iterator[tuple[int, ...]]:
    """Every choice of one window for each text. `outer` is the text that the template puts first.

    The library lists the first window of that text last, except with the other's first window.
    """
    if len(totals) == 1:
        yield from ((window,) for window in range(totals[0]))
        return
    yield 0, 0
    for slow in (*range(1, totals[outer]), 0):
        for fast in range(0 if slow else 1, totals[1 - outer]):
            yield (fast, slow) if outer else (slow, fast)
