"""A tree as a program for the kernel's matcher, whose instructions are in its pattern.c."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from tokplay_core.regex import tree
from tokplay_core.regex.tree import Atomic, Choice, Look, Node, Repeat, Sequence
from tokplay_core.unicode.charset import CharSet

_MATCH, _ONE, _RUN, _POSSESSIVE_RUN, _FORK, _JUMP, _BACK, _AHEAD, _NOT_AHEAD, _ATOMIC = range(10)
_FIRST, _SECOND = 2, 3
_MOST_INSTRUCTIONS = 200_000
_LARGE_SET = 100


class Program(NamedTuple):
    code: list[int]
    sets: list[CharSet]
    opening: int


def compile_program(root: Node) -> Program | None:
    """None if counted repeats of groups, which are written out, make it too long."""
    writer = _Writer()
    try:
        writer.write(root)
    except OverflowError:
        return None
    writer.add(_MATCH)
    opening = writer.guard(root)
    return Program([word for each in writer.code for word in each], list(writer.sets), opening)


class _Writer:
    def __init__(self) -> None:
        self.code: list[list[int]] = []
        self.sets = {tree.ANY: 0}
        self.guard = cache(self._guard)

    def add(self, operation: int, chars: int = 0, first: int = 0, second: int = 0) -> list[int]:
        if len(self.code) > _MOST_INSTRUCTIONS:
            raise OverflowError
        self.code.append([operation, chars, first, second])
        return self.code[-1]

    def write(self, node: Node) -> None:
        if isinstance(node, CharSet):
            self.add(_ONE, self._number(node))
        elif isinstance(node, Sequence):
            for part in node.parts:
                self.write(part)
        elif isinstance(node, Choice):
            self._choice(node)
        elif isinstance(node, Repeat):
            self._repeat(node)
        elif isinstance(node, Atomic) and tree.is_greedy_run(node.body):
            self.write(node.body)
            self.code[-1][0] = _POSSESSIVE_RUN
        else:
            self._enclosed(node)

    def _choice(self, node: Choice) -> None:
        jumps = []
        for part in node.parts[:-1]:
            fork = self.add(_FORK, self.guard(part), len(self.code) + 1)
            self.write(part)
            jumps.append(self.add(_JUMP))
            fork[_SECOND] = len(self.code)
        self.write(node.parts[-1])
        for jump in jumps:
            jump[_FIRST] = len(self.code)

    def _repeat(self, node: Repeat) -> None:
        endless = node.high == tree.UNBOUNDED
        if isinstance(node.body, CharSet) and not node.lazy:
            self.add(_RUN, self._number(node.body), node.low, -1 if endless else node.high)
            return
        for _ in range(node.low):
            self.write(node.body)
        forks = []
        for _ in range(1 if endless else node.high - node.low):
            forks.append(len(self.code))
            self.add(_FORK, 0 if node.lazy else self.guard(node.body))
            self.write(node.body)
        if endless:
            self.add(_JUMP, 0, forks[0])
        for at in forks:
            body, after = at + 1, len(self.code)
            self.code[at][_FIRST:] = (after, body) if node.lazy else (body, after)

    def _enclosed(self, node: Atomic | Look) -> None:
        start = self.add(_ATOMIC)
        if isinstance(node, Look):
            start[0] = _NOT_AHEAD if node.negated else _AHEAD
            if node.behind:
                self.add(_BACK, 0, tree.width(node.body)[0])
        self.write(node.body)
        self.add(_MATCH)
        start[_FIRST] = len(self.code)

    def _guard(self, node: Node) -> int:
        """A set that holds the first character of any match, so that most tries end at once."""
        firsts = dict.fromkeys(tree.first_sets(node))
        # Joining large sets takes longer than it saves.
        if tree.can_be_empty(node) or sum(len(chars.bounds) > _LARGE_SET for chars in firsts) > 2:
            return 0
        return self._number(CharSet.from_ranges(r for chars in firsts for r in chars.ranges()))

    def _number(self, chars: CharSet) -> int:
        return self.sets.setdefault(chars, len(self.sets))
