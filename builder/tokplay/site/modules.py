"""Read what one of our ES modules imports and exports, for the ways in which a build joins them.

A real bundler would need Node.js or a download on the author's machine. This reads the forms that
static/js uses, and refuses any other.
"""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache

from tokplay.support.assets import asset_dir

_CODE = re.compile(
    r"""(?P<comment>//.*|/\*[\s\S]*?\*/)
      | "(?:[^"\\\n]|\\[\s\S])*" | '(?:[^'\\\n]|\\[\s\S])*'
      | (?P<keyword>(?<![\w$.#])(?:import|export)(?![\w$:]))
      | ["'`{}/]""",
    re.VERBOSE,
)
_TEMPLATE_PART = re.compile(r"(?:[^`\\$]|\\[\s\S]|\$(?!\{))*(`|\$\{)")
_REGEX_REST = re.compile(r"(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+/")
# A slash after a value divides. After these, it starts a regex.
_EXPECTS_VALUE = re.compile(r"(?:^|[(\[{,;:?=!&|>]|\b(?:return|case|typeof|yield))\Z")
_FROM = r'"(?P<specifier>\.\.?/[^"\\]+)"'
_NAMES = r"\{(?P<names>[\w$\s,]*)\}"
_FORMS = {
    "import": re.compile(rf"import (?:(?:{_NAMES}|\* as (?P<all>[\w$]+)) from )?{_FROM};"),
    "dynamic": re.compile(rf"import\(\s*(?:{_FROM}|(?![\s\"'`]))"),
    "export": re.compile(rf"export {_NAMES}(?: from {_FROM})?;"),
    "declaration": re.compile(
        r"export (?=(?:const|class|(?:async )?function\*?) (?P<names>[\w$]+))"
    ),
}


class ModuleError(Exception):
    """A fault in tokplay's own scripts."""


@dataclass(frozen=True)
class Part:
    """A comment, or a statement that links modules."""

    kind: str
    """A key of `_FORMS`, or "comment"."""
    found: re.Match[str]
    target: str | None = None
    """The path of the module that it names."""

    @property
    def names(self) -> list[tuple[str, str]]:
        """The list {a, b as c} gives ("a", "a") and ("b", "c")."""
        entries = map(str.split, (self.found["names"] or "").split(","))
        return [(words[0], words[-1]) for words in entries if words]


@dataclass(frozen=True)
class Module:
    path: str
    source: str
    parts: tuple[Part, ...]

    @property
    def imports(self) -> list[str]:
        """The modules that must be there before this one runs."""
        return [part.target for part in self.parts if part.target and part.kind != "dynamic"]

    @property
    def exports(self) -> set[str]:
        parts = (part for part in self.parts if part.kind in ("export", "declaration"))
        return {outer for part in parts for _, outer in part.names}

    def rewritten(self, replace: Callable[[Part], str]) -> str:
        """The source with each part replaced, and with no comments."""
        pieces, at = [], 0
        for part in self.parts:
            if part.kind == "comment":
                new = "\n" if "\n" in part.found[0] else " "
            else:
                new = replace(part)
            pieces += [self.source[at : part.found.start()], new]
            at = part.found.end()
        return "".join([*pieces, self.source[at:]])

    def redirected(self, specifier: Callable[[str], str]) -> str:
        """The source with each imported path named as `specifier` says."""

        def replace(part: Part) -> str:
            if not part.target:
                return part.found[0]
            return part.found[0].replace(part.found["specifier"], specifier(part.target))

        return self.rewritten(replace)


def own_module(path: str) -> Module:
    """The module at `path` in static/js."""
    return parse(path, (asset_dir("js") / path).read_text(encoding="utf-8"))


def static_imports(*entries: str) -> list[str]:
    """These modules and all that they import, so that a page can ask for them all at once."""
    found: dict[str, None] = {}

    def visit(paths: Iterable[str]) -> None:
        for path in paths:
            if path not in found:
                found[path] = None
                visit(own_module(path).imports)

    visit(entries)
    return list(found)


@cache
def parse(path: str, source: str) -> Module:
    return Module(path, source, tuple(_parts(path, source)))


def refusal(path: str, source: str, at: int, problem: str) -> ModuleError:
    line = source.count("\n", 0, at)
    return ModuleError(f"{path}:{line + 1}: {problem}: {source.splitlines()[line].strip()}")


def _parts(path: str, source: str) -> Iterator[Part]:
    """Steps over strings, templates and regexes, in which nothing is a comment or a statement."""

    def step_over(pattern: re.Pattern[str]) -> re.Match[str]:
        if rest := pattern.match(source, at):
            return rest
        raise refusal(path, source, at - 1, "This literal never ends")

    at, code_before = 0, ""
    open_braces: list[str] = []
    while found := _CODE.search(source, at):
        code_before = (code_before + source[at : found.start()]).rstrip()[-10:]
        mark, at = found[0], found.end()
        if found["comment"]:
            yield Part("comment", found)
            continue
        if found["keyword"]:
            yield (part := _statement(path, source, found.start()))
            at = part.found.end()
        elif mark == "{":
            open_braces.append(mark)
        elif mark == "}" and not open_braces:
            raise refusal(path, source, found.start(), "This brace closes nothing")
        elif mark == "`" or (mark == "}" and open_braces.pop() == "${"):
            text = step_over(_TEMPLATE_PART)
            at = text.end()
            if text[1] == "${":
                open_braces.append("${")
        elif mark == "/" and _EXPECTS_VALUE.search(code_before):
            at = step_over(_REGEX_REST).end()
        elif mark in ("'", '"'):
            raise refusal(path, source, found.start(), "This string never ends")
        code_before = source[at - 1]
    if open_braces:
        raise refusal(path, source, len(source) - 1, "A brace is never closed")


def _statement(path: str, source: str, at: int) -> Part:
    for kind, form in _FORMS.items():
        if found := form.match(source, at):
            specifier = found.groupdict().get("specifier")
            return Part(kind, found, specifier and posixpath.normpath(f"{path}/../{specifier}"))
    raise refusal(path, source, at, "The build does not support this form of import or export")
