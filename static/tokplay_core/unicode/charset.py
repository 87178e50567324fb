"""Sets of code points, kept as sorted ranges."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, compress, repeat, starmap
from operator import lt

CODE_POINT_COUNT = 0x110000


class CharSet:
    """An immutable set. `bounds` alternates between a range's start and its exclusive end."""

    __slots__ = ("bounds",)

    def __init__(self, bounds: Iterable[int] = ()) -> None:
        self.bounds = tuple(bounds)

    @classmethod
    def union(cls, sets: Iterable[CharSet]) -> CharSet:
        bounds = list(chain.from_iterable(chars.bounds for chars in sets))
        starts, ends = sorted(bounds[::2]), sorted(bounds[1::2])
        # Ranges may overlap. There is a gap only where as many have ended as have started.
        gaps = compress(zip(ends, starts[1:], strict=False), map(lt, ends, starts[1:]))
        return cls(chain(starts[:1], *gaps, ends[-1:]))

    @classmethod
    def of(cls, characters: Iterable[str]) -> CharSet:
        points = set(map(ord, characters))
        return cls(sorted(points ^ {point + 1 for point in points}))

    @classmethod
    def unpack(cls, packed: str) -> CharSet:
        """Read the form in which generated tables are stored: steps between bounds, in hex."""
        return cls(accumulate(map(int, packed.split(), repeat(16))))

    def pack(self) -> str:
        steps = zip(self.bounds, (0, *self.bounds), strict=False)
        return " ".join(f"{bound - previous:x}" for bound, previous in steps)

    def ranges(self) -> Iterator[tuple[int, int]]:
        return zip(self.bounds[::2], self.bounds[1::2], strict=True)

    def points(self) -> Iterator[int]:
        return chain.from_iterable(starmap(range, self.ranges()))

    def among(self, points: list[int]) -> list[int]:
        return [point for point in points if bisect_right(self.bounds, point) % 2]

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
        return CharSet.union((self, other))

    def __and__(self, other: CharSet) -> CharSet:
        return ~(~self | ~other)

    def __sub__(self, other: CharSet) -> CharSet:
        return ~(~self | other)
