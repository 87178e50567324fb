"""The licences that must travel with the code in a site. Pyodide's package holds none."""

from importlib import metadata

from tokplay.support.assets import asset_dir
from tokplay.support.packages import pinned

_RULE = "=" * 80


def runtime_notices() -> bytes:
    sections = [
        f"This site runs on Pyodide {pinned('pyodide').version}, and holds:\n\n"
        "- tokplay: Apache License 2.0.\n"
        "- Jinja2 and MarkupSafe: BSD 3-Clause License.\n"
        + (asset_dir("data") / "pyodide-notices.txt").read_text("utf-8")
    ]
    for name in ("tokplay", "Jinja2", "MarkupSafe"):
        for file in metadata.files(name) or ():
            if file.name.startswith("LICENSE"):
                sections.append(f"{_RULE}\n{name}\n{_RULE}\n\n{file.read_text('utf-8')}")
    return "\n\n".join(sections).encode()
