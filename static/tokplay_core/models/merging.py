"""Byte-pair merging: lowest rank first, then leftmost, one pair at a time."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import pairwise
from typing import NamedTuple

from tokplay_core.models.base import Model
from tokplay_core.registry import Spec

NO_RANK = 0x3FFFFFFF
"""Above every rank, and still a one-digit integer to CPython."""
_SHORT_WORD = 80
"""Up to this many symbols, rescanning after each merge beats the bookkeeping of a queue."""
_MOST_REMEMBERED_PAIRS = 400_000


class Merge(NamedTuple):
    """The symbols that began at `left` and `right` were joined into the token `id`."""

    left: int
    right: int
    rank: int
    id: int


class _Row(dict[int, int]):
    """The ranks of one left symbol's pairs, by right symbol, filled as they are asked for."""

    __slots__ = ("left", "rank_of")
    left: int
    rank_of: Callable[[int, int], int]

    def __missing__(self, right: int) -> int:
        rank = self[right] = self.rank_of(self.left, right)
        return rank


class _Rows(dict[int, _Row]):
    """`rows[left][right]` makes no key and stays in small tables, unlike the model's own."""

    __slots__ = ("_rank_of",)

    def __init__(self, rank_of: Callable[[int, int], int]) -> None:
        self._rank_of = rank_of

    def __missing__(self, left: int) -> _Row:
        row = self[left] = _Row()
        row.left, row.rank_of = left, self._rank_of
        return row


class MergingModel(Model):
    ignore_merges: bool
    """Whether a word that is an entry is taken whole, without merging."""
    _merged: Sequence[int]
    """The id that each rank makes."""

    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self._rows = _Rows(self.rank_of)

    @abstractmethod
    def rank_of(self, left: int, right: int) -> int: ...

    @abstractmethod
    def symbols(self, word: str) -> tuple[list[int], list[int]]:
        """The ids that merging starts from, and how many bytes each one stands for."""

    def tidy(self) -> None:
        if sum(map(len, self._rows.values())) > _MOST_REMEMBERED_PAIRS:
            self._rows.clear()

    def merged_ids(self, ids: list[int]) -> list[int]:
        """What `merge` leaves, by the quickest way. Uses up `ids`."""
        if len(ids) > _SHORT_WORD:
            return [ids[position] for position in self.merge(ids)]
        rows, merged = self._rows, self._merged
        ranks = [rows[left][right] for left, right in pairwise(ids)]
        last = len(ranks)
        while last and (rank := min(ranks)) != NO_RANK:
            at = ranks.index(rank)
            del ids[at], ranks[at]
            new = ids[at] = merged[rank]
            last -= 1
            if at:
                ranks[at - 1] = rows[ids[at - 1]][new]
            if at < last:
                ranks[at] = rows[new][ids[at + 1]]
        return ids

    def merge(self, ids: list[int], history: list[Merge] | None = None) -> list[int]:
        """Merge in place, in near-linear time. Return where the survivors stand."""
        rows = self._rows
        count = len(ids)
        following = list(range(1, count + 1))
        preceding = list(range(-1, count))
        ranks = [rows[left][right] for left, right in pairwise(ids)] + [NO_RANK]
        waiting: dict[int, list[int]] = {}
        for position, rank in enumerate(ranks):
            if rank != NO_RANK:
                waiting.setdefault(rank, []).append(position)
        heap = sorted(waiting)
        # A merge only makes longer pairs, so a rank's positions are all known when its turn comes.
        running: dict[int, Iterator[int]] = {}

        def offer(left: int, right: int) -> None:
            rank = ranks[left] = rows[ids[left]][ids[right]]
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
