"""`trim_offsets`: leaves a token's outer spaces out of its span."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from tokplay_core.encoding import Encoding
from tokplay_core.unicode.tables import members


class Trim(NamedTuple):
    keeps_space: bool
    """The first token keeps a single space, taken to be the one that was put in front."""
    leads: bool
    """No template token stands before the text's first token."""


def trim_offsets(columns: Encoding, tokens: Iterable[str], trim: Trim, *, continued: bool) -> None:
    """Trim in place. `continued` says that the offsets count from far into a longer text."""
    spaces = "Ġ" + members("whitespace")
    starts, ends = columns.starts, columns.ends
    for index, token in enumerate(tokens):
        if token.strip(spaces) == token:
            continue
        start, end = starts[index], ends[index]
        leading = len(token) - len(token.lstrip(spaces))
        first = not continued and (start == 0 or (index == 0 and trim.leads))
        if leading and not (first and trim.keeps_space and leading == 1):
            start = starts[index] = min(start + leading, end)
        trailing = len(token) - len(token.rstrip(spaces))
        if trailing and (continued or end >= trailing):
            ends[index] = max(end - trailing, start)
