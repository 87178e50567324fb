"""Finding the few places where a text changes shape, and applying those changes."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, compress, islice
from typing import Generic, TypeVar

from tokplay_core.memo import TextMemo
from tokplay_core.pipeline.normalizers.base import Normalized
from tokplay_core.unicode.charset import CODE_POINT_COUNT, CharSet

T = TypeVar("T")

# Start, end, the replacement, and the origin of each of its characters, counted from the start.
Edit = tuple[int, int, str, tuple[int, ...]]

ABOVE_BMP = CharSet((0x10000, CODE_POINT_COUNT))

_MOST_SHARED_POSITIONS = 1 << 17
_shared_positions: list[int] = []


class MarkedRuns(Generic[T]):
    """Finds each run of marks, with the character before it, about which `judge` has a verdict."""

    def __init__(self, marks: Callable[[], CharSet], judge: Callable[[str], T | None]) -> None:
        self._marks = marks
        self._verdicts = TextMemo(lambda backwards: judge(backwards[::-1]))

    def find(self, text: str) -> Iterator[tuple[int, int, T]]:
        # Read backwards, a match starts with a mark, so `re` can skip ahead to the next one.
        parts = self._backwards_run.split(text[::-1])[::-1]
        verdicts = list(map(self._verdicts.__getitem__, parts[1::2]))
        if any(verdicts):
            bounds = list(accumulate(map(len, parts)))
            starts, ends = compress(bounds[::2], verdicts), compress(bounds[1::2], verdicts)
            return zip(starts, ends, filter(None, verdicts), strict=True)
        return iter(())

    @cached_property
    def _backwards_run(self) -> re.Pattern[str]:
        # `re` tries ranges above U+FFFF one by one, so all of them count: a run may be too long.
        ranges = (self._marks() | ABOVE_BMP).ranges()
        mark = "[" + "".join(f"{chr(start)}-{chr(end - 1)}" for start, end in ranges) + "]"
        return re.compile(f"({mark}{mark}*+.?)", re.DOTALL)


def occurrences(text: str, part: str) -> Iterator[int]:
    """Where `part` starts, leftmost first and without overlaps."""
    steps = map(len(part).__add__, map(len, text.split(part)[:-1]))
    return islice(accumulate(steps, initial=-len(part)), 1, None)


def positions(count: int) -> Sequence[int]:
    """0, 1, 2, ... up to `count` at least. Slicing a kept list is far quicker than making ints."""
    if count > _MOST_SHARED_POSITIONS:
        return range(count)
    known = len(_shared_positions)
    _shared_positions[known:count] = range(known, count)
    return _shared_positions


def splice(text: str, edits: Sequence[Edit]) -> Normalized:
    """Apply edits that are in order and do not overlap."""
    if not edits:
        return text, None
    unmoved = positions(len(text))
    pieces: list[str] = []
    origins: list[int] = []
    done = 0
    for start, end, replacement, sources in edits:
        pieces += (text[done:start], replacement)
        origins += unmoved[done:start]
        for source in sources:
            origins.append(start + source)
        done = end
    pieces.append(text[done:])
    origins += unmoved[done : len(text)]
    return "".join(pieces), origins
