"""Writing a tree as the source of a Python regex."""

from __future__ import annotations

import re
from collections.abc import Callable

from tokplay_core.regex.tree import UNBOUNDED, Atomic, Choice, Look, Node, Sequence, is_greedy_run
from tokplay_core.unicode.charset import CODE_POINT_COUNT, CharSet


def class_source(chars: CharSet) -> str:
    """Negate where that spares `re` an open-ended range."""
    negated = bool(chars) and chars.bounds[-1] == CODE_POINT_COUNT
    listed = ~chars if negated else chars
    if not listed:
        return "(?s:.)" if negated else r"[^\s\S]"
    members = (
        _escaped(start) if end == start + 1 else f"{_escaped(start)}-{_escaped(end - 1)}"
        for start, end in listed.ranges()
    )
    return f"[{'^' * negated}{''.join(members)}]"


def _escaped(point: int) -> str:
    return re.escape(chr(point)) if point < 0x80 else chr(point)


def emit(node: Node, write_class: Callable[[CharSet], str] = class_source) -> str:
    """The result holds no capturing group, and needs no brackets inside a sequence."""
    if isinstance(node, CharSet):
        return write_class(node)
    if isinstance(node, Sequence):
        return "".join([emit(part, write_class) for part in node.parts])
    if isinstance(node, Choice):
        return f"(?:{'|'.join([emit(part, write_class) for part in node.parts])})"
    body = emit(node.body, write_class)
    if isinstance(node, Look):
        return f"(?{'<' * node.behind}{'!' if node.negated else '='}{body})"
    if isinstance(node, Atomic):
        # Possessive repeats of groups are faulty in early releases of Python 3.11.
        return f"{body}+" if is_greedy_run(node.body) else f"(?>{body})"
    if not isinstance(node.body, CharSet):
        if (node.low, node.high) == (0, 1):
            # A branch costs `re` less than a loop.
            return f"(?:|{body})" if node.lazy else f"(?:{body}|)"
        body = f"(?:{body})"
    return f"{body}{{{node.low},{'' if node.high == UNBOUNDED else node.high}}}{'?' * node.lazy}"
