"""A model's own chat template, rendered as transformers renders it. Imports jinja2: load late."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from datetime import datetime
from functools import lru_cache
from typing import Any, NoReturn

from jinja2 import Template, TemplateError, TemplateSyntaxError, nodes
from jinja2.exceptions import SecurityError
from jinja2.ext import Extension, loopcontrols
from jinja2.parser import Parser
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.utils import Namespace

from tokplay_core.errors import TokplayError
from tokplay_core.formats.export import Settings
from tokplay_core.limits import MAX_TEXT_CHARACTERS

_REASONING_KEYS = ("reasoning_content", "thinking", "reasoning")


class _GenerationBlock(Extension):
    """`{% generation %}` marks the assistant's part for training; here it renders its body."""

    tags = {"generation"}  # noqa: RUF012 (jinja2 declares it per instance)

    def parse(self, parser: Parser) -> nodes.Node:
        line = next(parser.stream).lineno
        body = parser.parse_statements(("name:endgeneration",), drop_needle=True)
        return nodes.CallBlock(self.call_method("_body"), [], [], body, lineno=line)

    def _body(self, caller: Callable[[], str]) -> str:
        return caller()


class _PublicNamespace(Namespace):
    def __init__(self, /, *pairs: Any, **values: Any) -> None:
        Namespace.__init__(self)
        for name, value in dict(*pairs, **values).items():
            self[name] = value

    def __setitem__(self, name: str, value: Any) -> None:
        if str(name).startswith("_"):
            raise SecurityError(f"A namespace cannot hold {name!r}: it starts with an underscore.")
        Namespace.__setitem__(self, name, value)


class _DictMaker:
    """`dict` without the class's other attributes."""

    fromkeys = staticmethod(dict.fromkeys)

    def __call__(self, /, *pairs: Any, **values: Any) -> dict[Any, Any]:
        return dict(*pairs, **values)


def _raise_exception(message: str) -> NoReturn:
    raise TemplateError(message)


def _strftime_now(pattern: str) -> str:
    return datetime.now().strftime(pattern)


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


@lru_cache(maxsize=8)
def _compile(source: str) -> Template:
    environment = ImmutableSandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=[_GenerationBlock, loopcontrols]
    )
    environment.filters["tojson"] = _to_json
    environment.globals.update(
        dict=_DictMaker(),
        namespace=_PublicNamespace,
        raise_exception=_raise_exception,
        strftime_now=_strftime_now,
    )
    return environment.from_string(source)


def _choose(templates: str | dict[str, str], with_tools: bool) -> str:
    if isinstance(templates, str):
        return templates
    name = "tool_use" if with_tools and "tool_use" in templates else "default"
    if name not in templates:
        raise TokplayError(
            f"This tokenizer has the chat templates {', '.join(sorted(templates))}, and no "
            'default. Name one of them "default" in its tokenizer_config.json.'
        )
    return templates[name]


def _is_list_of_objects(value: object) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(item, Mapping) for item in value)


def _tidy(message: Mapping[str, Any]) -> dict[str, Any]:
    present = {key: value for key, value in message.items() if value is not None}
    for key in _REASONING_KEYS:
        if key in present:
            return {"thinking": present[key], **present, "reasoning_content": present[key]}
    return present


def render_chat(settings: Settings, messages: Any, tools: Any, add_generation_prompt: bool) -> str:
    if not messages or not _is_list_of_objects(messages):
        raise TokplayError(
            'A chat must be a list of one or more messages: [{"role": "user", "content": "Hi"}].'
        )
    if tools is not None and not _is_list_of_objects(tools):
        raise TokplayError("Tools must be a list of JSON objects, one schema for each tool.")
    source = _choose(settings["chat_template"], tools is not None)
    context = {
        **settings.get("chat_variables", {}),
        "messages": [_tidy(message) for message in messages],
        "tools": tools,
        "documents": None,
        "add_generation_prompt": add_generation_prompt,
    }
    chunks = []
    length = 0
    try:
        for chunk in _compile(source).generate(context):
            chunks.append(chunk)
            length += len(chunk)
            if length > MAX_TEXT_CHARACTERS:
                raise TemplateError(
                    f"The chat template wrote more than {MAX_TEXT_CHARACTERS:,} characters. "
                    "Shorten the chat, or mend the template's loop."
                )
    except TemplateSyntaxError as error:
        raise TokplayError(
            f"The chat template has an error on line {error.lineno}: {error.message}"
        ) from None
    except Exception as error:  # A template is a program, and can fail in any of Python's ways.
        raise TokplayError(str(error) or f"The chat template failed: {error!r}") from None
    return "".join(chunks)
