"""Turn Python sources into bytecode for Pyodide, which only its own version of Python can do."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from tokplay.runtime.archives import pack, unpack
from tokplay.support.cache import write_error

Compiler = Literal["pyodide-build", "node"]

_PYODIDE_PYTHON = (3, 14)
_NODE_SCRIPT = Path(__file__).with_name("compile.mjs")
_SECONDS = 600
_SETTINGS = {
    # The same sources must give the same bytes.
    "SOURCE_DATE_EPOCH": "315532800",
    "PYTHONHASHSEED": "0",
    # Tracebacks keep their lines, but not their columns.
    "PYTHONNODEBUGRANGES": "1",
}


class CompilerError(Exception):
    """The compiler did not run through. The sources still work, only slower."""


def find_compiler() -> Compiler | None:
    if sys.version_info[:2] == _PYODIDE_PYTHON and find_spec("pyodide_build"):
        return "pyodide-build"
    return "node" if shutil.which("node") else None


def compiler_recipe() -> bytes:
    """What decides the bytecode, apart from the compiler and the sources."""
    return _NODE_SCRIPT.read_bytes() + repr(_SETTINGS).encode()


def compile_archive(
    compiler: Compiler, sources: Mapping[str, bytes], *, pyodide: Path, library: bytes
) -> bytes:
    """A zip of `sources` as bytecode. Under Node, Pyodide is started on `library` to make it."""
    try:
        with tempfile.TemporaryDirectory() as folder:
            if compiler == "node":
                return pack(_with_node(sources, Path(folder), pyodide, library))
            return pack(_with_pyodide_build(sources, Path(folder)))
    except OSError as error:
        raise write_error(Path(tempfile.gettempdir()), error) from error


def _with_pyodide_build(sources: Mapping[str, bytes], folder: Path) -> dict[str, bytes]:
    archive = folder / "sources.zip"
    archive.write_bytes(pack(sources))
    _run([sys.executable, "-OO", "-m", "pyodide_cli", "py-compile", "--silent", archive])
    return unpack(archive.read_bytes())


def _with_node(
    sources: Mapping[str, bytes], folder: Path, pyodide: Path, library: bytes
) -> dict[str, bytes]:
    (folder / "library.zip").write_bytes(library)
    texts = {path: source.decode() for path, source in sorted(sources.items())}
    (folder / "sources.json").write_text(json.dumps(texts))
    compiled = json.loads(_run([shutil.which("node") or "node", _NODE_SCRIPT, pyodide, folder]))
    return {path: bytes.fromhex(code) for path, code in compiled.items()}


def _run(command: list[str | Path]) -> bytes:
    environment = {**os.environ, **_SETTINGS}
    try:
        run = subprocess.run(command, env=environment, capture_output=True, timeout=_SECONDS)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise CompilerError(str(error)) from error
    if run.returncode:
        complaint = run.stderr.decode(errors="replace").strip().splitlines()
        raise CompilerError(complaint[-1][:200] if complaint else f"exit status {run.returncode}")
    return run.stdout
