"""How many sequences are left after packing, by TRL's default: best fit, longest first."""

from __future__ import annotations

from bisect import bisect_left, insort
from collections.abc import Sequence

_PACKED_TOGETHER = 1000
"""TRL packs with `Dataset.map`, and so in its batches."""


def packed_sequences(lengths: Sequence[int], limit: int) -> int:
    """A sequence over the limit is truncated.

    >>> packed_sequences([5, 3, 9, 3, 2], limit=8)
    3
    """
    packs = 0
    for first in range(0, len(lengths), _PACKED_TOGETHER):
        room: list[int] = []
        for length in sorted(filter(None, lengths[first : first + _PACKED_TOGETHER]), reverse=True):
            at = bisect_left(room, length)
            packs += at == len(room)
            left = (room.pop(at) if at < len(room) else limit) - length
            if left > 0:
                insort(room, left)
    return packs
