"""A pattern with its dialect resolved: every character is a set, every anchor a look-around."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from tokplay_core.unicode.charset import CharSet

UNBOUNDED = 1 << 62
ANY = ~CharSet()
NEWLINE = CharSet.of("\n")


class Sequence:
    def __init__(self, *parts: Node) -> None:
        self.parts = parts


class Choice:
    def __init__(self, *parts: Node) -> None:
        self.parts = parts


class Repeat:
    def __init__(self, body: Node, low: int, high: int, *, lazy: bool = False) -> None:
        self.body, self.low, self.high, self.lazy = body, low, high, lazy


class Atomic:
    def __init__(self, body: Node) -> None:
        self.body = body


class Look:
    def __init__(self, body: Node, *, behind: bool = False, negated: bool = False) -> None:
        self.body, self.behind, self.negated = body, behind, negated


Node = CharSet | Sequence | Choice | Repeat | Atomic | Look

TEXT_START = Look(ANY, behind=True, negated=True)
TEXT_END = Look(ANY, negated=True)
LINE_START = Look(~NEWLINE, behind=True, negated=True)
LINE_END = Look(~NEWLINE, negated=True)


def sequence(parts: Iterable[Node]) -> Node:
    node = Sequence(*parts)
    return node.parts[0] if len(node.parts) == 1 else node


def choice(parts: Iterable[Node]) -> Node:
    node = Choice(*parts)
    return node.parts[0] if len(node.parts) == 1 else node


def children(node: Node) -> tuple[Node, ...]:
    if isinstance(node, CharSet):
        return ()
    return node.parts if isinstance(node, (Sequence, Choice)) else (node.body,)


def walk(node: Node) -> Iterator[Node]:
    pending = [node]
    while pending:
        node = pending.pop()
        yield node
        pending += children(node)


def sets_in(node: Node) -> list[CharSet]:
    return [part for part in walk(node) if isinstance(part, CharSet)]


def width(node: Node) -> tuple[int, int]:
    """The fewest and the most characters that a match can hold."""
    if isinstance(node, CharSet):
        return 1, 1
    if isinstance(node, Look):
        return 0, 0
    if isinstance(node, Atomic):
        return width(node.body)
    if isinstance(node, Repeat):
        fewest, most = width(node.body)
        return fewest * node.low, most * node.high
    widths = [width(part) for part in node.parts]
    lows, highs = [low for low, _ in widths], [high for _, high in widths]
    return (sum(lows), sum(highs)) if isinstance(node, Sequence) else (min(lows), max(highs))


def can_be_empty(node: Node) -> bool:
    return width(node)[0] == 0


def first_sets(node: Node) -> list[CharSet]:
    """Every set that the node may test against the character at which it starts."""
    if isinstance(node, CharSet):
        return [node]
    if isinstance(node, Look) and node.behind:
        inner = (part for part in walk(node) if isinstance(part, Look) and not part.behind)
        return [chars for look in inner for chars in sets_in(look)]
    found = []
    for part in children(node):
        found += first_sets(part)
        if isinstance(node, Sequence) and not can_be_empty(part):
            break
    return found


def cannot_fail(node: Node) -> bool:
    if isinstance(node, (CharSet, Look)):
        return False
    if isinstance(node, Repeat) and node.low == 0:
        return True
    return (any if isinstance(node, Choice) else all)(map(cannot_fail, children(node)))


def parts_of(node: Node) -> tuple[Node, ...]:
    """The node as one flat sequence."""
    if not isinstance(node, Sequence):
        return (node,)
    return tuple([inner for part in node.parts for inner in parts_of(part)])


def is_greedy_run(node: Node) -> bool:
    return isinstance(node, Repeat) and isinstance(node.body, CharSet) and not node.lazy
