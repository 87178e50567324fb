"""A tree as a program for the kernel's matcher, whose instructions are in its program.h."""

from __future__ import annotations

from typing import NamedTuple

from tokplay_core.regex import tree
from tokplay_core.regex.tree import Choice, Look, Node, Repeat, Sequence
from tokplay_core.unicode.charset import CharSet

_MATCH, _ONE, _FORK, _PEEK, _PEEK_BACK, _LOOK, _ATOMIC = range(7)
_FAILURE, _SUCCESS = range(2)
_MOST_INSTRUCTIONS = 200_000
_MOST_BEHIND = 32
_WORDS = 5


class Program(NamedTuple):
    entry: int
    code: list[int]
    sets: list[CharSet]
    behind_count: int


def compile_program(root: Node) -> Program | None:
    """None if counted repeats, which are written out, make it too long."""
    writer = _Writer(root)
    try:
        return Program(
            writer.write(root, _SUCCESS), writer.code, [*writer.sets], len(writer.behind)
        )
    except OverflowError:
        return None


class _Writer:
    """It writes from the end backwards, so that each instruction knows where to go on."""

    def __init__(self, root: Node) -> None:
        bodies = [node.body for node in tree.walk(root) if isinstance(node, Look) and node.behind]
        self.behind = [body for body in dict.fromkeys(bodies) if isinstance(body, CharSet)]
        del self.behind[_MOST_BEHIND:]
        self.sets = {chars: number for number, chars in enumerate(self.behind)}
        self.code: list[int] = []
        self._add(_ONE, _FAILURE, subject=self._number(CharSet()))
        self._add(_MATCH, _SUCCESS)

    def write(self, node: Node, then: int) -> int:
        """The instruction at which the node starts."""
        if isinstance(node, CharSet):
            return self._add(_ONE, then, subject=self._number(node))
        if isinstance(node, Sequence):
            for part in reversed(node.parts):
                then = self.write(part, then)
            return then
        if isinstance(node, Choice):
            rest = self.write(node.parts[-1], then)
            for part in reversed(node.parts[:-1]):
                rest = self._add(_FORK, self.write(part, then), rest)
            return rest
        if isinstance(node, Look):
            return self._look(node, *((_FAILURE, then) if node.negated else (then, _FAILURE)))
        if isinstance(node, Repeat):
            return self._repeat(node, then)
        if isinstance(node.body, Repeat) and tree.is_greedy_run(node.body):
            return self._repeat(node.body, then, possessive=True)
        return self._add(_ATOMIC, then, subject=self.write(node.body, _SUCCESS))

    def _look(self, node: Look, found: int, missed: int) -> int:
        if isinstance(node.body, CharSet) and (not node.behind or node.body in self.behind):
            operation = _PEEK_BACK if node.behind else _PEEK
            return self._add(operation, found, missed, self._number(node.body))
        back = tree.width(node.body)[0] if node.behind else 0
        return self._add(_LOOK, found, missed, self.write(node.body, _SUCCESS), back)

    def _repeat(self, node: Repeat, then: int, *, possessive: bool = False) -> int:
        start, endless = then, node.high == tree.UNBOUNDED
        for _ in range(1 if endless else node.high - node.low):
            # A possessive run has no choice: it goes on whenever it can.
            fork = self._look(Look(node.body), 0, 0) if possessive else self._add(_FORK, 0)
            again = self.write(node.body, fork if endless else start)
            start, at = fork, fork * _WORDS + 1
            self.code[at : at + 2] = (then, again) if node.lazy else (again, then)
        for _ in range(node.low):
            start = self.write(node.body, start)
        return start

    def _number(self, chars: CharSet) -> int:
        return self.sets.setdefault(chars, len(self.sets))

    def _add(
        self, operation: int, first: int, second: int = 0, subject: int = 0, back: int = 0
    ) -> int:
        if len(self.code) > _MOST_INSTRUCTIONS * _WORDS:
            raise OverflowError
        self.code += (operation, first, second, subject, back)
        return len(self.code) // _WORDS - 1
