"""BPE training: find the commonest pair of neighbouring tokens, make it one token, and repeat."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from heapq import heappop, heappush

from tokplay_core.training.words import Pair, Words

MIN_COUNT = 2
"""What occurs once is no pattern, and may be private: part of an address, or of a key."""


class Trainer:
    """Of equally common pairs, the one with the lower ids comes first, as in `tokenizers`."""

    def __init__(self, words: Words, allows: Callable[[Pair], bool]) -> None:
        self._words, self._allows = words, allows
        self._queue: list[tuple[int, Pair]] = []
        self._offer(words.pair_counts)

    def commonest(self, limit: int) -> list[tuple[Pair, int]]:
        """The pairs that may be merged, with their counts. Training ends when there is none."""
        found: list[tuple[Pair, int]] = []
        while self._queue and len(found) < limit:
            negated_count, pair = heappop(self._queue)
            # A count only ever falls, so the queue is corrected when a pair comes to its front.
            if self._words.pair_counts.get(pair) != -negated_count:
                self._offer([pair])
            elif self._allows(pair):
                found.append((pair, -negated_count))
        self._offer(pair for pair, _ in found)
        return found

    def merge(self, pair: Pair, merged: int) -> None:
        self._offer(self._words.merge(pair, merged))

    def _offer(self, pairs: Iterable[Pair]) -> None:
        for pair in pairs:
            if (count := self._words.pair_counts.get(pair, 0)) >= MIN_COUNT:
                heappush(self._queue, (-count, pair))
