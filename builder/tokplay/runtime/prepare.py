"""Make the runtime's files. Each archive is cached by its sources."""

import json
from dataclasses import dataclass
from pathlib import Path

import jinja2
import markupsafe

from tokplay.runtime import imports
from tokplay.runtime.archives import pack, unpack
from tokplay.runtime.compilers import (
    Compiler,
    CompilerError,
    compile_archive,
    compiler_recipe,
    find_compiler,
)
from tokplay.runtime.imports import Files
from tokplay.support.assets import asset_dir, read_tree
from tokplay.support.cache import fingerprint, remember
from tokplay.support.console import step, warn
from tokplay.support.packages import fetch_package, pinned

_SLOWER = "so the page will start about three times slower than it could."
_LIBRARY_CHANGES = {
    # Pyodide imports both to set up an event loop. The core awaits nothing, and empty modules save
    # 6% of a visitor's download.
    "asyncio/__init__.py": b"",
    "pyodide/__init__.py": b"",
    "sitecustomize.py": Path(__file__).with_name("sitecustomize.py").read_bytes(),
}


@dataclass(frozen=True)
class Runtime:
    loader: bytes
    module: bytes
    wasm: bytes
    lock: bytes
    stdlib: bytes
    core: bytes
    jinja: bytes


def prepare_runtime() -> Runtime:
    pyodide = fetch_package(pinned("pyodide"))
    stdlib, core, jinja = _archives(pyodide)
    core = pack(_package_files(asset_dir("core"), "*.wasm"), onto=core)
    lock = json.loads((pyodide / "pyodide-lock.json").read_bytes())
    return Runtime(
        loader=(pyodide / "pyodide.mjs").read_bytes(),
        module=(pyodide / "pyodide.asm.mjs").read_bytes(),
        wasm=(pyodide / "pyodide.asm.wasm").read_bytes(),
        lock=json.dumps({"info": lock["info"], "packages": {}}).encode(),
        stdlib=stdlib,
        core=core,
        jinja=jinja,
    )


def _archives(pyodide: Path) -> tuple[bytes, bytes, bytes]:
    whole_library = (pyodide / "python_stdlib.zip").read_bytes()
    core = _package_files(asset_dir("core"))
    jinja = _package_files(Path(jinja2.__file__).parent)
    jinja |= _package_files(Path(markupsafe.__file__).parent)
    library, library_for_jinja = _needed(whole_library, core, jinja)
    jinja |= library_for_jinja

    if compiler := find_compiler():
        try:
            stdlib = _compiled("the standard library", library, compiler, pyodide, whole_library)
            return (
                stdlib,
                _compiled("the tokenizer core", core, compiler, pyodide, stdlib),
                _compiled("Jinja", jinja, compiler, pyodide, stdlib),
            )
        except CompilerError as error:
            warn(f"Precompiling with {compiler} failed ({error}), {_SLOWER}")
    else:
        warn(f"Precompiling needs Python 3.14 or Node.js. Neither is here, {_SLOWER}")
    return pack(library), pack(core), pack(jinja)


def _needed(library: bytes, core: Files, jinja: Files) -> list[Files]:
    """The library's files for the core, and for Jinja. Finding them would slow each rebuild."""

    def find() -> bytes:
        changed = unpack(library) | _LIBRARY_CHANGES
        parts = imports.split_library(changed, at_start=core, later=jinja)
        return json.dumps(parts, default=bytes.decode).encode()

    sums = [fingerprint([*files, *files.values()]) for files in (_LIBRARY_CHANGES, core, jinja)]
    found = remember("imports", [Path(imports.__file__).read_bytes(), library, *sums], find)
    return [{path: text.encode() for path, text in part.items()} for part in json.loads(found)]


def _package_files(folder: Path, pattern: str = "*.py") -> dict[str, bytes]:
    return {f"{folder.name}/{path}": data for path, data in read_tree(folder, pattern).items()}


def _compiled(
    title: str, sources: Files, compiler: Compiler, pyodide: Path, library: bytes
) -> bytes:
    def make() -> bytes:
        with step(f"Precompiling {title}"):
            return compile_archive(compiler, sources, pyodide=pyodide, library=library)

    recipe = compiler, pinned("pyodide").version, compiler_recipe()
    return remember("bytecode", [*recipe, *sources, *sources.values()], make)
