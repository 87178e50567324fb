"""Changes to a few places of a text, with the origins kept."""

from __future__ import annotations

from array import array
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache

from tokplay_core.pipeline.normalizers import Normalized

# Start, end, the replacement, and the origin of each of its characters, counted from the start.
Edit = tuple[int, int, str, tuple[int, ...]]

_READY_POSITIONS = 1 << 15


def positions(count: int) -> array[int]:
    """0, 1, 2, ...: the origins of a text in which nothing has moved."""
    return _ready_positions()[:count] if count <= _READY_POSITIONS else array("i", range(count))


@cache
def _ready_positions() -> array[int]:
    return array("i", range(_READY_POSITIONS))


def sources(length: int, replacement: str) -> tuple[int, ...]:
    """The origins of what replaces `length` characters: one each, and the last for the rest."""
    return tuple([min(index, length - 1) for index in range(len(replacement))])


def splice(normalized: Normalized, edits: Sequence[Edit]) -> Normalized:
    """Put each edit in place of whatever its stretch of the input has become so far.

    The edits are in order and do not overlap.
    """
    if not edits:
        return normalized
    text, old = normalized
    old = positions(len(text)) if old is None else old
    pieces: list[str] = []
    origins = array("i")
    done = 0
    for start, end, replacement, sources in edits:
        first = bisect_left(old, start, done)
        pieces += (text[done:first], replacement)
        origins += old[done:first]
        origins.extend([start + source for source in sources])
        done = bisect_left(old, end, first)
    return "".join(pieces) + text[done:], origins + old[done:]
