"""Find the templates and browser files, in a wheel or in a checkout."""

from pathlib import Path
from typing import Literal

import tokplay_core

_PACKAGE = Path(__file__).parent.parent


def asset_dir(name: Literal["templates", "js", "css", "core", "data"]) -> Path:
    if name == "core":
        return Path(tokplay_core.__file__).parent
    if name == "data":
        return _PACKAGE / "data"
    root = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent.parent
    return root / "templates" if name == "templates" else root / "static" / name


def read_tree(folder: Path, pattern: str = "*") -> dict[str, bytes]:
    """Every matching file under `folder` by relative path, in an order that no system changes."""
    paths = {path.relative_to(folder).as_posix(): path for path in folder.rglob(pattern)}
    return {
        name: paths[name].read_bytes()
        for name in sorted(paths)
        if paths[name].is_file() and not paths[name].name.startswith(".")
    }
