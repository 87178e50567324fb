"""Byte-pair merging: lowest rank first, then leftmost, one pair at a time."""

from __future__ import annotations

from abc import abstractmethod
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from typing import NamedTuple

from tokplay_core.pipeline.models.base import Model

NO_RANK = 0x3FFFFFFF
"""Above every rank, and still a one-digit integer to CPython."""
SHORT_WORD = 80
"""Up to this many symbols, rescanning after each merge beats the bookkeeping of a queue. Each
model has that loop to itself, since a call for each rank would cost as much as the rest."""
WINDOW = 4096


class Merge(NamedTuple):
    """The symbols that began at `left` and `right` were joined into the token `id`."""

    left: int
    right: int
    rank: int
    id: int


class MergingModel(Model):
    ignore_merges: bool
    """Whether a word that is an entry is taken whole, without merging."""
    _merged: Sequence[int]
    """The id that each rank makes."""

    @abstractmethod
    def rank_of(self, left: int, right: int) -> int: ...

    @abstractmethod
    def symbols(self, word: str) -> tuple[list[int], list[int]]:
        """The ids that merging starts from, and how many bytes each one stands for."""

    def merge_long(self, ids: list[int]) -> tuple[list[int], list[int]]:
        """The merged ids and where each began, a window at a time, so that time stays linear.

        A row of tokens is BPE's result exactly when each two neighbours are the result for their
        own text. So windows may be joined where one starts with a token that the last one gave.
        """
        merged: list[int] = []
        starts: list[int] = []
        start = 0
        symbols = None
        while True:
            # In a run of one character, each window is the last one over again.
            if symbols != (symbols := ids[start : start + WINDOW]):
                window = symbols.copy()
                places = self.merge(window)
            if merged and merged.pop() != window[0]:
                break
            last = start + WINDOW >= len(ids)
            # Tokens near the end may be wrong, since they lack their right neighbours.
            kept = places if last else places[: bisect_left(places, WINDOW * 7 // 8)]
            merged += [window[place] for place in kept]
            starts[-1:] = [start + place for place in kept]
            if last:
                return merged, starts
            if starts[-1] == start:
                break
            start = starts[-1]
        starts = self.merge(ids)
        return [ids[place] for place in starts], starts

    def merge(self, ids: list[int], history: list[Merge] | None = None) -> list[int]:
        """Merge in place, in near-linear time. Return where the survivors stand."""
        rank_of = self.rank_of
        count = len(ids)
        following = list(range(1, count + 1))
        preceding = list(range(-1, count))
        ranks = [*map(rank_of, ids, ids[1:]), NO_RANK]
        waiting: dict[int, list[int]] = {}
        for position, rank in enumerate(ranks):
            if rank != NO_RANK:
                waiting.setdefault(rank, []).append(position)
        heap = sorted(waiting)
        # A merge only makes longer pairs, so a rank's positions are all known when its turn comes.
        running: dict[int, Iterator[int]] = {}

        def offer(left: int, right: int) -> None:
            rank = ranks[left] = rank_of(ids[left], ids[right])
            if rank in waiting:
                waiting[rank].append(left)
            elif rank != NO_RANK:
                waiting[rank] = [left]
                heappush(heap, rank)

        while heap:
            rank = heap[0]
            if rank not in running:
                running[rank] = iter(sorted(waiting.pop(rank)))
            merged = self._merged[rank]
            for left in running[rank]:
                if ranks[left] != rank:
                    continue
                right = following[left]
                if history is not None:
                    history.append(Merge(left, right, rank, merged))
                ids[left] = merged
                ranks[left] = ranks[right] = NO_RANK
                after = following[left] = following[right]
                preceding[after] = left
                if left:
                    offer(preceding[left], left)
                if after < count:
                    offer(left, after)
                if heap[0] < rank:
                    break
            else:
                del running[heappop(heap)]

        survivors = []
        position = 0
        while position < count:
            survivors.append(position)
            position = following[position]
        return survivors
