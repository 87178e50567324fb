"""Proofs about a pattern that cannot match the empty string. Any doubt is a no."""

from __future__ import annotations

from tokplay_core.regex.tree import (
    Atomic,
    Choice,
    Look,
    Node,
    Repeat,
    Sequence,
    can_be_empty,
    cannot_fail,
    first_sets,
    sets_in,
)
from tokplay_core.unicode.charset import CharSet


def reads_across(node: Node, left: str, right: str, *, right_may_follow: bool = False) -> bool:
    """Whether matching could tell that `left` stands next to `right`, and not at a text's edge.

    Only a test that succeeds differs from the edge, where every test fails. So the engine must
    either accept `right` straight after `left`, or accept `left` while looking behind.
    """
    if isinstance(node, CharSet):
        return right_may_follow and left in node
    if isinstance(node, Look):
        if node.behind:
            return any(left in chars for chars in sets_in(node))
        return reads_across(node.body, left, right)
    if isinstance(node, Choice):
        return any(
            reads_across(part, left, right, right_may_follow=right_may_follow)
            for part in node.parts
        )
    if isinstance(node, Sequence):
        for part in reversed(node.parts):
            if reads_across(part, left, right, right_may_follow=right_may_follow):
                return True
            right_may_follow = _may_accept(part, right) or (right_may_follow and can_be_empty(part))
        return False
    if isinstance(node, Repeat) and node.high > 1:
        right_may_follow = right_may_follow or _may_accept(node.body, right)
    return reads_across(node.body, left, right, right_may_follow=right_may_follow)


def succeeds_at(node: Node, character: str) -> bool:
    """Whether the node matches wherever this character comes next, whatever surrounds it."""
    if isinstance(node, CharSet):
        return character in node
    if isinstance(node, Look):
        return False
    if isinstance(node, Choice):
        return any(succeeds_at(part, character) for part in node.parts)
    if isinstance(node, Repeat):
        return node.low == 0 or (node.low == 1 and succeeds_at(node.body, character))
    if isinstance(node, Atomic):
        return succeeds_at(node.body, character)
    for index, part in enumerate(node.parts):
        if succeeds_at(part, character) and all(map(cannot_fail, node.parts[index + 1 :])):
            return True
        if not _can_be_passed(part, character):
            return False
    return True


def _can_be_passed(node: Node, character: str) -> bool:
    """Whether the engine will get round to matching nothing here, in front of this character."""
    if isinstance(node, Repeat) and node.low == 0:
        return True
    return cannot_fail(node) and not _may_accept(node, character)


def _may_accept(node: Node, character: str) -> bool:
    return any(character in chars for chars in first_sets(node))
