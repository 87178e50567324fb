"""Lists and objects that are kept as text: JSON, or Python's spelling as pandas writes it."""

from __future__ import annotations

import json
import re
from typing import Any

from tokplay_core.datasets.json_records import parse_row
from tokplay_core.errors import TokplayError

_OPENING = re.compile(r"""\s*(\[\s*([\[\]{"']|array\()|\{\s*["'}])""")
_PYTHON = re.compile(
    r"""(?s)(?P<text>'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+")"""
    r"|(?P<filler>array\(|dtype=[^)]*+\)|[\s,)]++)|[\[\]{}:]|[^\s\[\]{}:,)]++"
)
_CONSTANTS = {"None": "null", "True": "true", "False": "false", "nan": "null"}


def may_be_packed(value: object) -> bool:
    return isinstance(value, str) and bool(_OPENING.match(value))


def unpacked(value: Any) -> Any:
    """Any other value, and text that only looks like a list, is returned as it is.

    >>> unpacked("[{'a': None}\\n {'a': array(['b'], dtype=object)}]")
    [{'a': None}, {'a': ['b']}]
    """
    if may_be_packed(value):
        for as_json in (str.strip, _from_python):
            try:
                return parse_row(as_json(value))
            except (TokplayError, UnicodeError):
                continue
    return value


def _from_python(text: str) -> str:
    """NumPy writes no commas between items, so all are dropped and put in again."""
    parts: list[str] = []
    for match in _PYTHON.finditer(text):
        if match["filler"]:
            continue
        part = match[0]
        if parts and parts[-1] not in "[{:" and part not in "]}:":
            parts.append(",")
        if match["text"]:
            escaped = part[1:-1].encode("latin-1", "backslashreplace")
            part = json.dumps(escaped.decode("unicode_escape"))
        parts.append(_CONSTANTS.get(part, part))
    return "".join(parts)
