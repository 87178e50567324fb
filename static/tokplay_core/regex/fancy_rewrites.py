"""Shapes that fancy-regex and the regex crate "optimize" into patterns with other matches."""

from __future__ import annotations

from tokplay_core.regex.emit import emit
from tokplay_core.regex.tree import (
    UNBOUNDED,
    Choice,
    Node,
    Repeat,
    Sequence,
    is_greedy_run,
    never_gives_back,
    parts_of,
    walk,
    width,
)


def altered_shape(tree: Node) -> str | None:
    """Describe the first such shape in the tree."""
    for node in walk(tree):
        if isinstance(node, Sequence):
            parts = [part for part in node.parts if parts_of(part)]
            if any(map(_is_sandwich, parts, parts[1:], parts[2:])):
                return "the same repeat on both sides of an optional part (as in a+b?a+)"
        elif isinstance(node, Repeat) and _is_loop(node) and _is_folded_sandwich(node.body):
            return "a loop over the same repeat twice (as in (?:a+(?:ba+)?)+)"
        elif isinstance(node, Choice) and _shares_ambiguous_start(node):
            return "alternatives that all open with the same ambiguous part (as in a?a|a?b)"
    return None


def _is_loop(node: Node) -> bool:
    return isinstance(node, Repeat) and node.low <= 1 and node.high == UNBOUNDED and not node.lazy


def _is_optional(node: Node) -> bool:
    return isinstance(node, Repeat) and node.low == 0


def _loop_alike(left: Node, right: Node) -> bool:
    if not (isinstance(left, Repeat) and isinstance(right, Repeat)):
        return False
    return _is_loop(left) and _is_loop(right) and emit(left.body) == emit(right.body)


def _is_sandwich(left: Node, middle: Node, right: Node) -> bool:
    return _is_optional(middle) and _loop_alike(left, right)


def _is_folded_sandwich(body: Node) -> bool:
    parts = parts_of(body)
    if len(parts) != 2 or not isinstance(parts[1], Repeat) or not _is_optional(parts[1]):
        return False
    return any(_loop_alike(parts[0], part) for part in parts_of(parts[1].body)[1:])


def _shares_ambiguous_start(node: Choice) -> bool:
    """The common start is matched once, so the order in which ways are tried changes."""
    branches = [parts_of(branch) for branch in node.parts]
    for index, column in enumerate(zip(*branches, strict=False)):
        if any(width(part) != width(column[0]) for part in column):
            return False
        if len({emit(part) for part in column}) > 1:
            return False
        fewest, most = width(column[0])
        rests = (Sequence(*parts[index + 1 :]) for parts in branches)
        if fewest != most and not (
            is_greedy_run(column[0]) and all(never_gives_back(column[0], rest) for rest in rests)
        ):
            return True
    return False
