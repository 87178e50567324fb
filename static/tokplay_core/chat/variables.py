"""The variables that a template reads and leaves to its caller, such as `enable_thinking`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, Literal, TypedDict

from jinja2 import meta, nodes

from tokplay_core.chat.render import compiled
from tokplay_core.chat.sandbox import environment

_GIVEN = {"messages", "tools", "documents", "add_generation_prompt"}
_JINJAS_OWN = {"loop", "caller", "varargs", "kwargs", "self", "super"}
_CONDITIONS = (nodes.If, nodes.Not, nodes.And, nodes.Or, nodes.Test)

_Use = tuple[nodes.Name, nodes.Node]


class Variable(TypedDict):
    """`values` are those that the template itself sets it to, or compares it with."""

    name: str
    kind: Literal["switch", "text", "text or number", "json"]
    values: list[str]


@lru_cache(maxsize=8)
def find_variables(source: str) -> list[Variable]:
    """In the order of the template. A name that it sets before it reads it is its own."""
    compiled(source)  # Its errors are fit to show.
    tree = environment().parse(source)
    uses: dict[str, list[_Use]] = {}
    for name, parent in _names(tree):
        uses.setdefault(name.name, []).append((name, parent))
    macros = (macro.name for macro in tree.find_all(nodes.Macro))
    taken = {*_GIVEN, *_JINJAS_OWN, *environment().globals, *macros}
    return [
        _describe(name, found)
        for name, found in uses.items()
        if name not in taken and found[0][0].ctx == "load"
    ]


def unread_variables(source: str, names: Iterable[str]) -> list[str]:
    return [name for name in names if name not in _read_names(source)]


@lru_cache(maxsize=8)
def _read_names(source: str) -> frozenset[str]:
    return frozenset(meta.find_undeclared_variables(environment().parse(source)))


def _names(node: nodes.Node) -> Iterator[_Use]:
    """Each name with its parent, in the order in which they are evaluated."""
    children = list(node.iter_child_nodes())
    if isinstance(node, nodes.Assign):
        children.reverse()
    for child in children:
        if isinstance(child, nodes.Name):
            yield child, node
        else:
            yield from _names(child)


def _describe(name: str, uses: list[_Use]) -> Variable:
    values = [value for use in uses for value in _constants(*use) if value is not None]
    texts = list(dict.fromkeys(value for value in values if isinstance(value, str) and value))
    reads = [(node, parent) for node, parent in uses if node.ctx == "load"]
    if values and all(isinstance(value, bool) for value in values):
        return {"name": name, "kind": "switch", "values": []}
    if not values and all(_is_condition(*use) for use in reads):
        return {"name": name, "kind": "switch", "values": []}
    if texts or any(_is_added_to_text(parent) for _, parent in reads):
        return {"name": name, "kind": "text", "values": texts}
    is_written = any(isinstance(parent, nodes.Output | nodes.Concat) for _, parent in reads)
    return {"name": name, "kind": "text or number" if is_written else "json", "values": []}


def _is_added_to_text(parent: nodes.Node) -> bool:
    return isinstance(parent, nodes.Add) and not any(
        isinstance(side, nodes.Const) and isinstance(side.value, int | float)
        for side in (parent.left, parent.right)
    )


def _is_condition(name: nodes.Name, parent: nodes.Node) -> bool:
    if isinstance(parent, nodes.CondExpr):
        return parent.test is name
    return isinstance(parent, _CONDITIONS)


def _constants(name: nodes.Name, parent: nodes.Node) -> list[Any]:
    beside: list[nodes.Node | None] = []
    if isinstance(parent, nodes.Assign) and parent.target is name:
        beside = [parent.node]
    elif isinstance(parent, nodes.Filter) and parent.name in ("default", "d"):
        beside = [*parent.args[:1]]
    elif isinstance(parent, nodes.CondExpr) and parent.expr1 is name:
        beside = [parent.expr2]
    elif isinstance(parent, nodes.Compare):
        for operand in parent.ops:
            listed = isinstance(operand.expr, nodes.List | nodes.Tuple)
            beside.extend(operand.expr.iter_child_nodes() if listed else [operand.expr])
    return [node.value for node in beside if isinstance(node, nodes.Const)]
