"""A tree as a program for the kernel's matcher, whose instructions are in its pattern.c."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from tokplay_core.regex import tree
from tokplay_core.regex.tree import Atomic, Choice, Look, Node, Repeat, Sequence
from tokplay_core.unicode.charset import CharSet

_MATCH, _ONE, _RUN, _POSSESSIVE_RUN, _FORK, _JUMP, _BACK, _AHEAD, _NOT_AHEAD, _ATOMIC = range(10)
_MOST_INSTRUCTIONS = 200_000
_LARGE_SET = 100
_NO_SET = CharSet()


class Program(NamedTuple):
    code: list[int]
    sets: list[CharSet]


class _Instruction:
    def __init__(self, operation: int, first: int, second: int, reach: int, chars: int) -> None:
        self.operation, self.first, self.second = operation, first, second
        self.reach, self.chars = reach, chars


def compile_program(root: Node) -> Program | None:
    """None if counted repeats of groups, which are written out, make it too long."""
    writer = _Writer()
    try:
        writer.fork(root)
        writer.write(root)
        writer.add(_MATCH)
    except OverflowError:
        return None
    for each in writer.code:
        if each.operation == _JUMP and writer.code[each.first].operation == _MATCH:
            each.operation = _MATCH
    return Program([word for each in writer.code for word in vars(each).values()], [*writer.sets])


class _Writer:
    def __init__(self) -> None:
        self.code: list[_Instruction] = []
        self.sets: dict[CharSet, int] = {}
        self._guards: dict[Node, tuple[int, CharSet]] = {}

    def add(
        self, operation: int, first: int = 0, second: int = 0, chars: CharSet = _NO_SET
    ) -> _Instruction:
        if len(self.code) > _MOST_INSTRUCTIONS:
            raise OverflowError
        number = self.sets.setdefault(chars, len(self.sets))
        self.code.append(_Instruction(operation, first, second, 0, number))
        return self.code[-1]

    def fork(self, node: Node) -> _Instruction:
        """One whose first branch is the node, which must be written next."""
        if node not in self._guards:
            self._guards[node] = _guard(node)
        reach, chars = self._guards[node]
        fork = self.add(_FORK, len(self.code) + 1, chars=chars)
        fork.reach = reach
        return fork

    def write(self, node: Node) -> None:
        if isinstance(node, CharSet):
            self.add(_ONE, chars=node)
        elif isinstance(node, Sequence):
            for part in node.parts:
                self.write(part)
        elif isinstance(node, Choice):
            self._choice(node)
        elif isinstance(node, Repeat):
            self._repeat(node)
        elif isinstance(node, Atomic) and tree.is_greedy_run(node.body):
            self.write(node.body)
            self.code[-1].operation = _POSSESSIVE_RUN
        else:
            self._enclosed(node)

    def _choice(self, node: Choice) -> None:
        jumps = []
        for part in node.parts[:-1]:
            fork = self.fork(part)
            self.write(part)
            jumps.append(self.add(_JUMP))
            fork.second = len(self.code)
        self.write(node.parts[-1])
        for jump in jumps:
            jump.first = len(self.code)

    def _repeat(self, node: Repeat) -> None:
        endless = node.high == tree.UNBOUNDED
        if isinstance(node.body, CharSet) and not node.lazy:
            self.add(_RUN, node.low, -1 if endless else node.high, node.body)
            return
        for _ in range(node.low):
            self.write(node.body)
        forks, start = [], len(self.code)
        for _ in range(1 if endless else node.high - node.low):
            forks.append(self.fork(node.body))
            self.write(node.body)
        if endless:
            self.add(_JUMP, start)
        for fork in forks:
            fork.second = len(self.code)
            if node.lazy:
                fork.first, fork.second, fork.reach = fork.second, fork.first, 0

    def _enclosed(self, node: Atomic | Look) -> None:
        start = self.add(_ATOMIC)
        if isinstance(node, Look):
            start.operation = _NOT_AHEAD if node.negated else _AHEAD
            if node.behind:
                self.add(_BACK, tree.width(node.body)[0])
        self.write(node.body)
        self.add(_MATCH)
        start.first = len(self.code)


def _guard(node: Node) -> tuple[int, CharSet]:
    """Any match has a character of this set among its first so many. So most tries end at once."""
    parts, reach = tree.parts_of(node), 1
    # As in ` ?\p{L}+`, it is what follows an optional character that tells.
    if len(parts) > 1 and tree.width(parts[0]) == (0, 1):
        node, reach = Sequence(*parts[1:]), 2
    firsts = dict.fromkeys(tree.first_sets(node))
    # Joining many large sets takes longer than it saves.
    if tree.can_be_empty(node) or sum(len(chars.bounds) > _LARGE_SET for chars in firsts) > 2:
        return 0, _NO_SET
    return reach, _union(*firsts)


@lru_cache(16)
def _union(*sets: CharSet) -> CharSet:
    return sets[0] if len(sets) == 1 else CharSet.from_ranges(r for s in sets for r in s.ranges())
