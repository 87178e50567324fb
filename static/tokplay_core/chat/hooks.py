"""Adds calls to a parsed template, so that it reports its loops and the text that it makes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from jinja2 import nodes, pass_context
from jinja2.runtime import Context
from jinja2.visitor import NodeTransformer

from tokplay_core.chat.memory import Budget
from tokplay_core.chat.turns import Recorder

# Keys of the template's context. With a space in them, no template can name them.
BUDGET, RECORDER = "tokplay budget", "tokplay recorder"

_Node = TypeVar("_Node", bound=nodes.Node)


def _filter(key: str, method: Callable[..., Any]) -> Callable[..., Any]:
    @pass_context
    def hook(context: Context, *values: Any) -> Any:
        return method(context.parent[key], *values)

    return hook


# They are filters, which cost far less than calls that the sandbox checks.
HOOKS = {
    "on made": _filter(BUDGET, Budget.charge),
    "on text": _filter(BUDGET, Budget.charge_as_text),
    "on loop": _filter(RECORDER, lambda recorder, _: recorder.begin_loop()),
    "on item": _filter(RECORDER, Recorder.next_item),
    "on end": _filter(RECORDER, lambda recorder, _: recorder.end_loop()),
}


def add_hooks(tree: nodes.Template) -> nodes.Template:
    _Hooks().visit(tree)
    tree.set_environment(tree.environment)  # type: ignore[arg-type]
    return tree


class _Hooks(NodeTransformer):
    def __init__(self) -> None:
        # Macros and the like keep their text until they end: it takes memory, and has no place yet.
        self._buffered = False

    def _visit_buffered(self, node: _Node) -> _Node:
        before, self._buffered = self._buffered, True
        self.generic_visit(node)
        self._buffered = before
        return node

    visit_Macro = visit_AssignBlock = visit_CallBlock = visit_FilterBlock = _visit_buffered
    visit_Block = _visit_buffered

    def visit_For(self, node: nodes.For) -> nodes.Node | list[nodes.Node]:
        if node.recursive:
            return self._visit_buffered(node)
        self.generic_visit(node)
        if self._buffered or not isinstance(node.target, nodes.Name):
            return node
        names = [node.target.name, *_indexed_by(node, node.target.name)[:1]]
        item = _hook("on item", node, *(nodes.Name(name, "load") for name in names))
        node.body.insert(0, nodes.ExprStmt(item, lineno=node.lineno))
        begin, end = (
            nodes.ExprStmt(_hook(name, node, nodes.Const(None)), lineno=node.lineno)
            for name in ("on loop", "on end")
        )
        return [begin, node, end]

    def visit_Output(self, node: nodes.Output) -> nodes.Node:
        self.generic_visit(node)
        node.nodes = [
            _hook("on text", part, part)
            if self._buffered or not isinstance(part, nodes.TemplateData | nodes.Const)
            else part
            for part in node.nodes
        ]
        return node

    def visit_Concat(self, node: nodes.Concat) -> nodes.Node:
        self.generic_visit(node)
        node.nodes = [_hook("on text", part, part) for part in node.nodes]
        return node

    def visit_Getitem(self, node: nodes.Getitem) -> nodes.Node:
        self.generic_visit(node)
        return _hook("on made", node, node) if isinstance(node.arg, nodes.Slice) else node


def _hook(name: str, at: nodes.Node, value: nodes.Expr, *more: nodes.Expr) -> nodes.Expr:
    call = nodes.Filter(value, name, list(more), [], None, None)
    call.set_lineno(at.lineno)
    return call


def _indexed_by(loop: nodes.For, index: str) -> list[str]:
    """The names that the loop's body subscripts with its own variable, as in `messages[i]`."""
    return [
        item.node.name
        for item in loop.find_all(nodes.Getitem)
        if isinstance(item.node, nodes.Name)
        and isinstance(item.arg, nodes.Name)
        and item.arg.name == index
        and item.node.name != "loop"
    ]
