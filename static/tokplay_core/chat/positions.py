"""From places among a prompt's characters to positions among its tokens."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from tokplay_core.chat.turns import Span
from tokplay_core.encoding import Encoding


def token_at(encoding: Encoding, character: int) -> int:
    return max(bisect_right(encoding.starts, character) - 1, 0)


def mask_of(encoding: Encoding, spans: Iterable[Span]) -> bytearray:
    """1 for each token that overlaps one of the spans."""
    starts, ends = encoding.starts, encoding.ends
    mask, written = bytearray(len(starts)), len(starts)
    while written and not ends[written - 1]:  # An end token that was added has no place.
        written -= 1
    for start, end in spans:
        first = bisect_right(ends, start, 0, written)
        last = bisect_left(starts, end, first, written)
        mask[first:last] = b"\1" * (last - first)
    return mask
