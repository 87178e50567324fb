"""Compile static/kernel/ into the module that the core ships: `make kernel`."""

import subprocess
import sys
from pathlib import Path

STATIC = Path(__file__).parent.parent / "static"
SOURCE = STATIC / "kernel"
MODULE = STATIC / "tokplay_core/kernel/kernel.wasm"

WARNINGS = ["-Wall", "-Wextra", "-Werror"]
# The features are named, so that the oldest supported browsers can run the module.
TARGET = ["--target=wasm32-freestanding", "-mcpu=mvp+bulk_memory+sign_ext+simd128", "-nostdlib"]
_LINKING = ["-flto", "-s", "-Wl,--no-entry", "-Wl,-z,stack-size=262144"]


def build(output: Path) -> None:
    files = sorted(path.name for path in SOURCE.glob("*.c"))
    options = ["-std=c23", "-O2", *WARNINGS, *TARGET, *_LINKING]
    compiler = [sys.executable, "-m", "ziglang", "cc"]
    subprocess.run([*compiler, *options, *files, "-o", output], cwd=SOURCE, check=True)
    output.chmod(0o644)


if __name__ == "__main__":
    build(MODULE)
    print(f"{MODULE.name}: {MODULE.stat().st_size:,} bytes")
