"""Sets of code points, kept as sorted ranges."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain

CODE_POINT_COUNT = 0x110000


class CharSet:
    """An immutable set. `bounds` alternates between a range's start and its exclusive end."""

    __slots__ = ("bounds",)

    def __init__(self, bounds: Iterable[int] = ()) -> None:
        self.bounds = tuple(bounds)

    @classmethod
    def from_ranges(cls, ranges: Iterable[tuple[int, int]]) -> CharSet:
        """Take half-open ranges in any order; they may overlap."""
        bounds: list[int] = []
        for start, end in sorted(ranges):
            if bounds and start <= bounds[-1]:
                bounds[-1] = max(bounds[-1], end)
            elif start < end:
                bounds += (start, end)
        return cls(bounds)

    @classmethod
    def of(cls, characters: Iterable[str]) -> CharSet:
        return cls.from_ranges((point, point + 1) for point in map(ord, characters))

    @classmethod
    def unpack(cls, packed: str) -> CharSet:
        """Read the form in which generated tables are stored: steps between bounds, in hex."""
        return cls(accumulate(int(step, 16) for step in packed.split()))

    def pack(self) -> str:
        steps = zip(self.bounds, (0, *self.bounds), strict=False)
        return " ".join(f"{bound - previous:x}" for bound, previous in steps)

    def ranges(self) -> Iterator[tuple[int, int]]:
        return zip(self.bounds[::2], self.bounds[1::2], strict=True)

    def __contains__(self, character: str) -> bool:
        return bisect_right(self.bounds, ord(character)) % 2 == 1

    def __bool__(self) -> bool:
        return bool(self.bounds)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, CharSet) and self.bounds == other.bounds

    def __hash__(self) -> int:
        return hash(self.bounds)

    def __invert__(self) -> CharSet:
        return CharSet(sorted({0, CODE_POINT_COUNT}.symmetric_difference(self.bounds)))

    def __or__(self, other: CharSet) -> CharSet:
        return CharSet.from_ranges(chain(self.ranges(), other.ranges()))

    def __and__(self, other: CharSet) -> CharSet:
        return ~(~self | ~other)

    def __sub__(self, other: CharSet) -> CharSet:
        return ~(~self | other)
