"""Our ES modules in the forms that work where relative imports do not."""

import base64
import json
import re
from collections.abc import Callable, Mapping
from graphlib import CycleError, TopologicalSorter

from tokplay.site.modules import Module, ModuleError, Part, own_module, parse, refusal

_NON_ASCII = re.compile(r"[^\x00-\x7f]+")


def classic_script(entry: str, call: str, read: Callable[[str], Module] = own_module) -> str:
    """One script that evaluates the module `entry`, then makes `call` on its exports.

    A page on any origin may load it without CORS.
    """
    modules: dict[str, Module] = {}
    pending = [entry]
    while pending:
        if (path := pending.pop()) not in modules:
            modules[path] = read(path)
            pending += modules[path].imports
    graph = TopologicalSorter({path: module.imports for path, module in modules.items()})
    try:
        bodies = "".join(_as_function(modules[path], modules) for path in graph.static_order())
    except CycleError as error:
        raise ModuleError(f"These modules import each other: {error.args[1]}") from None
    run = f"{_exports_of(entry)}.{call};"
    script = f'(() => {{\n"use strict";\nconst $modules = {{}};\n{bodies}{run}\n}})();\n'
    # A classic script is read in the encoding of the page that loads it.
    return _NON_ASCII.sub(_escape, script)


def _as_function(module: Module, others: Mapping[str, Module]) -> str:
    exported: list[str] = []

    def replace(part: Part) -> str:
        at = part.found.start()
        if part.kind == "dynamic":
            if part.target:
                raise refusal(module.path, module.source, at, "A classic script has no folder")
            return part.found[0]
        if part.target and not others[part.target].exports >= set(dict(part.names)):
            raise refusal(module.path, module.source, at, "No such export was found")
        source = _exports_of(part.target) if part.target else ""
        if part.kind == "import":
            names = ", ".join(f"{theirs}: {ours}" for theirs, ours in part.names)
            return f"const {part.found['all'] or f'{{ {names} }}'} = {source};"
        owner = f"{source}." if source else ""
        exported.extend(f"{outer}: {owner}{inner}" for inner, outer in part.names)
        return ""

    body = module.rewritten(replace)
    exports = ", ".join(exported)
    return f"{_exports_of(module.path)} = (() => {{\n{body}\nreturn {{ {exports} }};\n}})();\n"


def _exports_of(path: str) -> str:
    return f"$modules[{json.dumps(path)}]"


def _escape(found: re.Match[str]) -> str:
    units = found[0].encode("utf-16-be").hex(" ", 2).split()
    return "".join(f"\\u{unit}" for unit in units)


def import_map(scripts: Mapping[str, str]) -> dict[str, dict[str, str]]:
    """For the single file's page: each module once, as a data: URL under its bare path."""
    return {"imports": {path: _data_url(with_bare_imports(path, scripts)) for path in scripts}}


def with_bare_imports(path: str, scripts: Mapping[str, str]) -> str:
    return _named(path, parse(path, scripts[path]).redirected(lambda target: target))


def self_contained(path: str, scripts: Mapping[str, str]) -> str:
    """For its worker, which has no import map: each import holds the module that it names."""
    module = parse(path, scripts[path])
    return _named(path, module.redirected(lambda each: _data_url(self_contained(each, scripts))))


def _named(path: str, script: str) -> str:
    """The name keeps stack traces short and readable."""
    return f"{script}\n//# sourceURL={path}"


def _data_url(script: str) -> str:
    return f"data:text/javascript;base64,{base64.b64encode(script.encode()).decode()}"
