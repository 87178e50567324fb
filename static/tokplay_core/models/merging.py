"""Byte-pair merging in near-linear time, for words too long to rescan after each merge."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from heapq import heappop, heappush
from typing import NamedTuple

NO_RANK = 0x3FFFFFFF
"""Above every rank, and still a one-digit integer to CPython."""
SHORT_WORD = 64
"""Up to this many symbols, rescanning with `min` beats the bookkeeping here."""


class Merge(NamedTuple):
    """The symbols that began at `left` and `right` were joined into the token `id`."""

    left: int
    right: int
    rank: int
    id: int


def merge_symbols(
    ids: list[int],
    rank_of: Callable[[int, int], int],
    id_of: Callable[[int], int],
    history: list[Merge] | None = None,
) -> list[int]:
    """Merge in place, lowest rank first and then leftmost. Return where the survivors stand."""
    count = len(ids)
    following = list(range(1, count + 1))
    preceding = list(range(-1, count))
    ranks = [*map(rank_of, ids, ids[1:]), NO_RANK]
    waiting: dict[int, list[int]] = {}
    for position, rank in enumerate(ranks):
        waiting.setdefault(rank, []).append(position)
    del waiting[NO_RANK]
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
        merged = id_of(rank)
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
