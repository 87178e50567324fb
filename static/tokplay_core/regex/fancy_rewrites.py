"""Shapes that fancy-regex and the regex crate "optimize" into patterns with other matches."""

from __future__ import annotations

from tokplay_core.regex.tree import (
    UNBOUNDED,
    Choice,
    Node,
    Repeat,
    Sequence,
    can_be_empty,
    children,
    first_sets,
    is_greedy_run,
    parts_of,
    sets_in,
    walk,
    width,
)
from tokplay_core.unicode.charset import CharSet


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
    return _is_loop(left) and _is_loop(right) and _shape(left.body) == _shape(right.body)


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
        if len({_shape(part) for part in column}) > 1:
            return False
        fewest, most = width(column[0])
        rests = (Sequence(*parts[index + 1 :]) for parts in branches)
        if fewest != most and not (
            is_greedy_run(column[0]) and all(_never_gives_back(column[0], rest) for rest in rests)
        ):
            return True
    return False


def _shape(node: Node) -> tuple[object, ...]:
    """Equal for two nodes that differ only in their brackets."""
    if isinstance(node, CharSet):
        return (node,)
    if isinstance(node, Sequence):
        return tuple(item for part in node.parts for item in _shape(part))
    numbers = [value for value in vars(node).values() if isinstance(value, int)]
    return ((type(node), *numbers, *map(_shape, children(node))),)


def _never_gives_back(run: Node, rest: Node) -> bool:
    """Whether `rest` is sure to fail on any character that `run` could hand back to it."""
    return not can_be_empty(rest) and not any(
        ours & theirs for ours in sets_in(run) for theirs in first_sets(rest)
    )
