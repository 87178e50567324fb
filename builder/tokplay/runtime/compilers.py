"""Turn Python sources into bytecode for Pyodide, which only its own version of Python can do."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from tokplay.cache import write_atomically, write_error
from tokplay.runtime.archives import pack, unpack

Compiler = Literal["pyodide-build", "node"]

PYODIDE_PYTHON = (3, 14)
NODE_SCRIPT = Path(__file__).with_name("compile.mjs")
_SECONDS = 600


class CompilerError(Exception):
    """The compiler did not run through. The sources still work, only slower."""


def find_compiler() -> Compiler | None:
    if sys.version_info[:2] == PYODIDE_PYTHON and find_spec("pyodide_build"):
        return "pyodide-build"
    return "node" if shutil.which("node") else None


def compile_archive(
    compiler: Compiler, sources: Mapping[str, bytes], *, pyodide: Path, library: bytes
) -> bytes:
    """A zip of `sources` as bytecode. Under Node, Pyodide is started on `library` to make it."""
    try:
        with tempfile.TemporaryDirectory() as folder:
            archive = Path(folder, "archive.zip")
            write_atomically(archive, pack(sources))
            if compiler == "node":
                library_path = Path(folder, "library.zip")
                write_atomically(library_path, library)
                _run(["node", NODE_SCRIPT, pyodide, library_path, archive])
            else:
                _run(
                    [sys.executable, "-OO", "-m", "pyodide_cli", "py-compile", "--silent", archive]
                )
            # Packed again, since the compilers stamp each entry with the time.
            return pack(unpack(archive.read_bytes()))
    except OSError as error:
        raise write_error(Path(tempfile.gettempdir()), error) from error


def _run(command: list[str | Path]) -> None:
    reproducible = {**os.environ, "SOURCE_DATE_EPOCH": "315532800", "PYTHONHASHSEED": "0"}
    try:
        run = subprocess.run(command, env=reproducible, capture_output=True, timeout=_SECONDS)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise CompilerError(str(error)) from error
    if run.returncode:
        complaint = run.stderr.decode(errors="replace").strip().splitlines()
        raise CompilerError(complaint[-1][:200] if complaint else f"exit status {run.returncode}")
