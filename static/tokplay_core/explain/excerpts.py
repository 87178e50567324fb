"""A long text is explained an excerpt at a time, cut where that changes no token."""

from typing import NamedTuple

from tokplay_core.editing.cuts import Cutter
from tokplay_core.pipeline import Pipeline

SIZE = 500
_REACH = 400


class Excerpt(NamedTuple):
    start: int
    end: int
    exact: bool
    """False if no safe cut was in reach, so that its tokens may not be those of the whole text."""


def excerpt_around(pipeline: Pipeline, text: str, at: int) -> Excerpt:
    cutter = Cutter(pipeline)

    def cut(number: int) -> tuple[int, bool]:
        position, limit = number * SIZE, number * SIZE + _REACH
        if number == 0:
            return 0, True
        if limit >= len(text):
            return len(text), True
        while (position := cutter.next_cut(text, position, limit)) < limit:
            if not (pipeline.post_step and pipeline.post_step.encloses(text, position)):
                return position, True
            position += 1
        return number * SIZE, False

    at = max(0, min(at, len(text) - 1))
    number = at // SIZE
    while number and cut(number)[0] > at:
        number -= 1
    (start, safe_start), (end, safe_end) = cut(number), cut(number + 1)
    return Excerpt(start, end, safe_start and safe_end)
