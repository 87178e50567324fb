"""The licence files that go into the site beside a vocabulary."""

from collections.abc import Iterable
from pathlib import Path

from tokplay.console import warn
from tokplay.inputs import read_bytes
from tokplay.sources.source import Source
from tokplay_core.errors import TokplayError

_MAX_BYTES = 5_000_000


def read_licences(paths: Iterable[Path]) -> dict[str, bytes]:
    licences: dict[str, bytes] = {}
    for path in paths:
        if path.name in licences:
            raise TokplayError(f"Two licence files have the name {path.name}. Rename one.")
        licences[path.name] = read_bytes(path, _MAX_BYTES)
    return licences


def complete_licences(found: dict[str, bytes], source: Source, *, gated: bool) -> dict[str, bytes]:
    """Those found with the vocabulary, the config's, and the catalog's notice."""
    licences = found | read_licences(source.options.licence)
    if gated and not licences:
        warn(
            f"{source.id} is gated, but has no licence file. If its terms must travel with "
            'copies, save them and add licence = "FILE" to its [[tokenizer]] table.'
        )
    if source.notice and not any(name.upper().startswith("NOTICE") for name in licences):
        licences["NOTICE.txt"] = f"{source.notice}\n".encode()
    return licences
