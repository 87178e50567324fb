"""Join ES modules into one classic script, which a page on any origin may load without CORS."""

import posixpath
import re

from tokplay.assets import asset_dir

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "(\.[^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:async )?(?:class|const|function) (\w+))", re.MULTILINE)
_COMMENT_LINES = re.compile(r"^ *(?:/\*\*(?:(?!\*/)[\s\S])*\*/|//.*)\n", re.MULTILINE)
_NON_ASCII = re.compile(r"[^\x00-\x7f]+")


def classic_script(entry: str, call: str) -> str:
    """A script that evaluates the module `entry`, then makes `call` on its exports."""
    bodies: dict[str, str] = {}

    def add(path: str) -> str:
        def link(found: re.Match[str]) -> str:
            target = posixpath.normpath(posixpath.join(posixpath.dirname(path), found[2]))
            return f"const {found[1].replace(' as ', ': ')} = {add(target)};"

        if path not in bodies:
            source = _COMMENT_LINES.sub("", (asset_dir("js") / path).read_text(encoding="utf-8"))
            body = _EXPORT.sub("", _IMPORT.sub(link, source))
            bodies[path] = f"{body}return {{ {', '.join(_EXPORT.findall(source))} }};"
        return f'modules["{path}"]'

    exports = add(entry)
    modules = "".join(
        f'modules["{path}"] = (() => {{\n{body}\n}})();\n' for path, body in bodies.items()
    )
    script = (
        f'(() => {{\n"use strict";\nconst modules = {{}};\n{modules}{exports}.{call};\n}})();\n'
    )
    # A classic script is read in the encoding of the page that loads it.
    return _NON_ASCII.sub(_escape, script)


def _escape(found: re.Match[str]) -> str:
    units = found[0].encode("utf-16-be").hex(" ", 2).split()
    return "".join(f"\\u{unit}" for unit in units)
