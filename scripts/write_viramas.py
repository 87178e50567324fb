"""Write the core's rule for conjuncts as a table for the page, which draws before Python runs."""

import sys
from pathlib import Path

from tokplay_core.unicode.conjuncts import is_joining_virama

TABLE = Path(__file__).parent.parent / "static/js/ui/tokens/viramas.js"


def table_source() -> str:
    points = (point for point in range(sys.maxunicode + 1) if is_joining_virama(chr(point)))
    escapes = "".join(f"\\u{{{point:X}}}" for point in points)
    return (
        f"// Written by scripts/write_viramas.py.\nexport const VIRAMA = String.raw`[{escapes}]`;\n"
    )


if __name__ == "__main__":
    TABLE.write_text(table_source(), "utf-8")
