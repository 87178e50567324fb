"""ES modules as data: URLs, from which relative imports lead nowhere. No bundler is needed."""

import base64
import posixpath
import re
from collections.abc import Callable, Mapping

_RELATIVE_IMPORT = re.compile(
    r'(?P<before>^import\s+|^(?:import|export)\b[^;"]*\bfrom\s+|\bimport\(\s*)"(?P<target>\.[^"]+)"',
    re.MULTILINE,
)


def import_map(scripts: Mapping[str, str]) -> dict[str, dict[str, str]]:
    """For the page: each module stands once, under its path as a bare name."""
    return {"imports": {path: _data_url(with_bare_imports(path, scripts)) for path in scripts}}


def with_bare_imports(path: str, scripts: Mapping[str, str]) -> str:
    return _redirect(path, scripts, lambda target: target)


def self_contained(path: str, scripts: Mapping[str, str]) -> str:
    """For the worker, which has no import map: each import holds the module that it names."""
    return _redirect(path, scripts, lambda target: _data_url(self_contained(target, scripts)))


def _redirect(path: str, scripts: Mapping[str, str], specifier: Callable[[str], str]) -> str:
    def replace(found: re.Match[str]) -> str:
        target = posixpath.normpath(posixpath.join(posixpath.dirname(path), found["target"]))
        return f'{found["before"]}"{specifier(target)}"'

    # The name keeps stack traces short and readable.
    return f"{_RELATIVE_IMPORT.sub(replace, scripts[path])}\n//# sourceURL={path}"


def _data_url(script: str) -> str:
    return f"data:text/javascript;base64,{base64.b64encode(script.encode()).decode()}"
