"""transformers' Jinja environment, with a memory budget and a record of the turns."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator, MutableMapping
from datetime import datetime
from functools import lru_cache, partial
from typing import Any, NamedTuple, NoReturn

from jinja2 import Template, TemplateError, nodes, pass_context
from jinja2.exceptions import SecurityError
from jinja2.ext import Extension, loopcontrols
from jinja2.parser import Parser
from jinja2.runtime import Context, LoopContext
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.tests import test_lower, test_upper
from jinja2.utils import Namespace

from tokplay_core.chat import memory
from tokplay_core.chat.hooks import BUDGET, HOOKS, RECORDER, add_hooks

_DICT_ATTRIBUTES = frozenset(dir(dict))
_LOOP_COUNTERS = frozenset(("first", "last", "index", "index0"))


class Program(NamedTuple):
    template: Template
    marks_generation: bool


class RaisedError(TemplateError):
    """The template called `raise_exception`, so the message is meant for people."""


@lru_cache(maxsize=8)
def compile_template(source: str) -> Program:
    tree = environment().parse(source)
    marks_generation = tree.find(nodes.ExtensionAttribute) is not None
    return Program(environment().from_string(add_hooks(tree)), marks_generation)


@lru_cache(maxsize=1)
def environment() -> ImmutableSandboxedEnvironment:
    sandbox = _Sandbox(
        trim_blocks=True, lstrip_blocks=True, extensions=[_GenerationBlock, loopcontrols]
    )
    filters = {**sandbox.filters, "tojson": _to_json}
    sandbox.filters = {name: _metered(name, run) for name, run in filters.items()} | HOOKS
    # These two tests make text of their subject.
    sandbox.tests.update(lower=_metered("lower", test_lower), upper=_metered("upper", test_upper))
    del sandbox.globals["lipsum"]
    sandbox.globals.update(
        dict=_DictMaker(),
        namespace=_PublicNamespace,
        raise_exception=_raise_exception,
        strftime_now=_strftime_now,
    )
    return sandbox


class _Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset(("+", "*", "**", "%"))

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        if operator == "+" and type(left) is str and type(right) is str:
            memory.require_room(len(left) + len(right))
        else:
            memory.require_room(memory.operator_result(operator, left, right))
        return context.parent[BUDGET].charge(self.binop_table[operator](left, right))

    def call(self, context: Context, function: Any, /, *values: Any, **named: Any) -> Any:
        method = getattr(function, "__wrapped__", function)  # Jinja wraps `str.format`.
        subject, estimate = getattr(method, "__self__", None), 0
        if isinstance(subject, str | bytes | int):
            # Jinja passes its own state under names with an underscore.
            arguments = [*values, *(value for name, value in named.items() if name[0] != "_")]
            if method.__name__ == "join" and values and isinstance(values[0], Iterable):
                values = (_listed(values[0]), *values[1:])
                subject, arguments = values[0], [subject]
            estimate = memory.call_result(method.__name__, subject, arguments)
        elif isinstance(subject, list | tuple):  # The error of `index` spells out its argument.
            estimate = memory.size(values)
        run = partial(super().call, context, function, *values, **named)
        return context.parent[BUDGET].spend(estimate, run)

    def make_globals(self, own: MutableMapping[str, Any] | None) -> dict[str, Any]:
        """Each rendering copies them, which is slow from Jinja's `ChainMap`."""
        return {**self.globals, **(own or {})}

    def getattr(self, subject: Any, name: str) -> Any:
        """Nearly all are a message's fields and the loop's counters, which need no checks."""
        if type(subject) is dict and name not in _DICT_ATTRIBUTES and name in subject:
            return subject[name]
        if type(subject) is LoopContext and name in _LOOP_COUNTERS:
            return getattr(subject, name)
        return super().getattr(subject, name)

    def getitem(self, subject: Any, key: Any) -> Any:
        if not isinstance(key, str | int):  # So does the error of a missing key.
            memory.require_room(memory.size(key))
        return super().getitem(subject, key)

    def concat(self, chunks: Iterable[str]) -> str:
        chunks = list(chunks)
        memory.require_room(sum(map(len, chunks)))
        return "".join(chunks)


def _metered(name: str, run: Callable[..., Any]) -> Callable[..., Any]:
    @pass_context
    def metered(context: Context, subject: Any, /, *values: Any, **named: Any) -> Any:
        if name in ("join", "sum"):
            subject = _listed(subject)
        estimate = memory.call_result(name, subject, [*values, *named.values()])
        call = partial(context.call, run, subject, *values, **named)
        return context.parent[BUDGET].spend(estimate, call)

    return metered


def _listed(items: Any) -> Any:
    return list(items) if isinstance(items, Iterator) else items


class _GenerationBlock(Extension):
    """`{% generation %}` marks the assistant's part for training."""

    tags = {"generation"}  # noqa: RUF012 (jinja2 declares it per instance)

    def parse(self, parser: Parser) -> nodes.Node:
        line = next(parser.stream).lineno
        body = parser.parse_statements(("name:endgeneration",), drop_needle=True)
        return nodes.CallBlock(self.call_method("_body"), [], [], body, lineno=line)

    @pass_context
    def _body(self, context: Context, caller: Callable[[], str]) -> str:
        text = caller()
        context.parent[RECORDER].will_generate(text)
        return text


class _PublicNamespace(Namespace):
    def __init__(self, /, *pairs: Any, **values: Any) -> None:
        Namespace.__init__(self)
        for name, value in dict(*pairs, **values).items():
            self[name] = value

    def __setitem__(self, name: str, value: Any) -> None:
        if isinstance(name, str) and name.startswith("_"):
            raise SecurityError(f"A namespace cannot hold {name!r}: it starts with an underscore.")
        Namespace.__setitem__(self, name, value)


class _DictMaker:
    """`dict` without the class's other attributes."""

    fromkeys = staticmethod(dict.fromkeys)

    def __call__(self, /, *pairs: Any, **values: Any) -> dict[Any, Any]:
        return dict(*pairs, **values)


def _raise_exception(message: object) -> NoReturn:
    memory.require_room(memory.size(message))
    raise RaisedError(str(message))


def _strftime_now(format: str) -> str:
    memory.require_room(memory.call_result("strftime_now", format, []))
    return datetime.now().strftime(format)


def _to_json(
    value: Any,
    ensure_ascii: bool = False,
    indent: int | None = None,
    separators: tuple[str, str] | None = None,
    sort_keys: bool = False,
) -> str:
    return json.dumps(
        value, ensure_ascii=ensure_ascii, indent=indent, separators=separators, sort_keys=sort_keys
    )
