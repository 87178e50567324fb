"""Work out which files of Pyodide's standard library some code needs.

Imports are found by pattern, not with `ast`: the library is written for a newer Python than the
one that may be running this.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from importlib.util import resolve_name

Files = Mapping[str, bytes]

# What no import statement at the top of a module reveals.
_IMPORTED_OTHERWISE = (
    # By Pyodide's C and JavaScript as it starts, and by compile.mjs.
    *("_pyodide._core_docs", "_pyodide._future_helper", "_pyodide.docstring", "_pyodide.jsbind"),
    *("pyodide._package_loader", "pyodide.code", "pyodide.ffi"),
    *("asyncio", "importlib.util", "inspect", "sitecustomize", "traceback"),
    # Inside functions of `typing` and `re`, among others.
    *("annotationlib", "copyreg", "linecache", "warnings"),
    # By name, when text is encoded or decoded.
    *(f"encodings.{name}" for name in ("ascii", "cp437", "latin_1", "unicode_escape")),
    *(f"encodings.utf_{name}" for name in ("8", "8_sig", "16", "16_be", "16_le")),
    *(f"encodings.utf_{name}" for name in ("32", "32_be", "32_le")),
    # By name, for a dataset that is compressed, or in the encoding that a visitor chooses.
    *("gzip", "bz2", "lzma", "compression.zstd"),
    *(f"encodings.{name}" for name in ("cp1250", "cp1251", "cp1252", "cp932", "cp949", "gbk")),
    # By the interpreter, for very long integers.
    *("_pylong", "numbers"),
)
_NEVER_READ = {
    # Frozen into the interpreter.
    *("abc", "codecs", "genericpath", "io", "ntpath", "os", "posixpath", "runpy", "stat"),
    *("_collections_abc", "importlib._bootstrap", "importlib._bootstrap_external", "zipimport"),
    # Fallbacks for C modules that Pyodide has, and code for Windows.
    *("_py_abc", "_pydatetime", "_pydecimal", "_threading_local"),
    "encodings._win_cp_codecs",
    # It would bring the whole of `email`. Only `markupsafe.__version__` and
    # `importlib.invalidate_caches` need it.
    "importlib.metadata",
}

_LONG_STRING = re.compile(r"""(?s)("{3}|'{3}).*?\1""")
_COMMENT = re.compile(r"#.*")
_INDENTED_BODY = r".*\n(?:\1[ )].*\n| *\n)*"
_FUNCTION = re.compile(rf"(?m)^( *)(?:async )?def {_INDENTED_BODY}")
_NEVER_RUN = re.compile(rf"(?m)^( *)if (?:__name__ ==|(?:\w+\.)?TYPE_CHECKING:){_INDENTED_BODY}")
_IMPORT = re.compile(r"(?m)^ *(?:from +([\w.]+) +)?import +(\([^)]*\)|(?:.*\\\n)*.*)")
_IMPORTED_NAME = re.compile(r"([\w.]+)(?: +as +\w+)?")


def split_library(library: Files, *, at_start: Files, later: Files) -> tuple[Files, Files]:
    """The library's files that Pyodide and `at_start` need, and those that only `later` needs."""
    first = _closure(library, [*_IMPORTED_OTHERWISE, *_imports_of_all(at_start)])
    rest = _closure(library, _imports_of_all(later)) - first
    # Python looks for a module only in the archive that holds its package.
    packages = {path.partition("/")[0] for path in first}
    strays = [_module_name(path) for path in rest if path.partition("/")[0] in packages]
    first |= _closure(library, strays)
    return _pick(library, first), _pick(library, rest - first)


def _pick(files: Files, paths: set[str]) -> Files:
    return {path: files[path] for path in sorted(paths)}


def _closure(library: Files, names: Iterable[str]) -> set[str]:
    paths = {_module_name(path): path for path in library if path.endswith(".py")}
    found: set[str] = set()
    pending = list(names)
    while pending:
        name = pending.pop()
        path = paths.get(name)
        if path and path not in found and name not in _NEVER_READ:
            found.add(path)
            pending.append(name.rpartition(".")[0])
            # The library's functions import debuggers and test runners; following those
            # would keep nearly everything.
            pending.extend(_imports(path, library[path], in_functions=False))
    return found


def _imports_of_all(files: Files) -> Iterator[str]:
    for path, source in files.items():
        if path.endswith(".py"):
            yield from _imports(path, source, in_functions=True)


def _imports(path: str, source: bytes, *, in_functions: bool) -> Iterator[str]:
    """Every name that may be an imported module: `from a import b` gives "a" and "a.b"."""
    code = source.decode().replace("\r\n", "\n")
    code = _NEVER_RUN.sub("", _COMMENT.sub("", _LONG_STRING.sub('""', code)))
    if not in_functions:
        code = _FUNCTION.sub("", code)
    package = path.rpartition("/")[0].replace("/", ".")
    for origin, listed in _IMPORT.findall(code):
        names = _IMPORTED_NAME.findall(listed)
        if origin:
            module = resolve_name(origin, package)
            yield module
            yield from (f"{module}.{name}" for name in names)
        else:
            yield from names


def _module_name(path: str) -> str:
    return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
