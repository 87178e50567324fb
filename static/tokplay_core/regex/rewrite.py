"""Rewrites that leave every match as it is, and that `re` runs faster."""

from __future__ import annotations

from tokplay_core.regex.tree import (
    UNBOUNDED,
    Atomic,
    Choice,
    Look,
    Node,
    Repeat,
    Sequence,
    cannot_fail,
    is_greedy_run,
    never_gives_back,
    parts_of,
)
from tokplay_core.unicode.charset import CharSet

# Looking at what follows each part takes quadratic time.
_MOST_PARTS = 20


def for_speed(tree: Node) -> Node:
    if isinstance(tree, Choice):
        return Choice(*(_possessive(parts_of(branch)) for branch in tree.parts))
    return _possessive(_with_plain_start(parts_of(tree)))


def _possessive(parts: tuple[Node, ...]) -> Node:
    """In a top-level alternative, keep no way back into a run where going back cannot help."""
    if len(parts) > _MOST_PARTS:
        return Sequence(*parts)
    rewritten = []
    for index, part in enumerate(parts):
        if is_greedy_run(part):
            rest = Sequence(*parts[index + 1 :])
            if cannot_fail(rest) or never_gives_back(part, rest):
                part = Atomic(part)
        rewritten.append(part)
    return Sequence(*rewritten)


def _with_plain_start(parts: tuple[Node, ...]) -> tuple[Node, ...]:
    """`re` skips quickly to a possible start only when the pattern opens with a bare class."""
    if not parts:
        return parts
    run, rest = parts[0], parts[1:]
    if not (isinstance(run, Repeat) and isinstance(run.body, CharSet) and run.low) or run.lazy:
        return parts
    chars, endless = run.body, run.high == UNBOUNDED
    remainder = Repeat(chars, run.low - 1, run.high if endless else run.high - 1)
    if endless and rest and all(isinstance(part, Look) for part in rest):
        # `\s+$` is quadratic: each start within a run tries ends that the first one already has.
        first_of_run = Look(Sequence(chars, chars), behind=True, negated=True)
        return chars, first_of_run, remainder, *rest
    return chars, remainder, *rest
