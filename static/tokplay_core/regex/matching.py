"""The plain matcher: it walks a pattern's tree, and tries each way to match in turn."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from tokplay_core.errors import SlowPatternError
from tokplay_core.regex.tree import UNBOUNDED, Atomic, Choice, Look, Node, Repeat, Sequence, width
from tokplay_core.unicode.charset import CharSet

_SPARE_STEPS = 2_000_000
_STEPS_PER_CHARACTER = 200


class Search:
    def __init__(self, tree: Node, text: str, source: str) -> None:
        self._tree, self._text, self._source = tree, text, source
        self._steps_left = _SPARE_STEPS + _STEPS_PER_CHARACTER * len(text)

    def spans(self) -> list[tuple[int, int]]:
        """As the reference engines do, pass over an empty match that touches the one before."""
        spans: list[tuple[int, int]] = []
        start = 0
        while start <= len(self._text):
            end = next(self._ends(self._tree, start), None)
            if end is not None and (not spans or end > spans[-1][1]):
                spans.append((start, end))
            start = max(start + 1, end or 0)
        return spans

    def _ends(self, node: Node, at: int) -> Iterator[int]:
        """Where a match of the node that starts here can end, the preferred place first."""
        self._steps_left -= 1
        if self._steps_left < 0:
            raise SlowPatternError(self._source)
        if isinstance(node, CharSet):
            if at < len(self._text) and self._text[at] in node:
                yield at + 1
        elif isinstance(node, Choice):
            for part in node.parts:
                yield from self._ends(part, at)
        elif isinstance(node, Atomic):
            yield from islice(self._ends(node.body, at), 1)
        elif isinstance(node, Look):
            start = at - width(node.body)[0] if node.behind else at
            found = start >= 0 and next(self._ends(node.body, start), None) is not None
            if found != node.negated:
                yield at
        else:
            yield from self._ends_in_a_row(node, at)

    def _ends_in_a_row(self, node: Sequence | Repeat, at: int) -> Iterator[int]:
        """A depth-first search, in which a state is the count of parts matched and the place."""
        if isinstance(node, Sequence):
            parts, low, high, lazy = node.parts, len(node.parts), len(node.parts), False
        else:
            parts, low, high, lazy = (node.body,), node.low, node.high, node.lazy
        # Each state is tried once, or nested repeats would take exponential time.
        tried = set()
        path: list[tuple[int, Iterator[int], int | None]] = [(0, iter([at]), None)]
        while path:
            count, ways, came_from = path[-1]
            end = next(ways, None)
            if end is None:
                path.pop()
                if came_from is not None and count > low and not lazy:
                    yield came_from  # A greedy repeat stops here once nothing longer has served.
            elif (state := (min(count, low) if high == UNBOUNDED else count, end)) not in tried:
                tried.add(state)
                if count == high or (lazy and count >= low):
                    yield end
                if count < high:
                    path.append((count + 1, self._ends(parts[count % len(parts)], end), end))
