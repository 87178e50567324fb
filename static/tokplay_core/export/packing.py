"""An export as the bytes of its file, which is compact JSON.

The large parts are in the form that the kernel takes, so that loading needs no Python loop. An
array of 32-bit integers or doubles is written in planes, compressed with zlib, in base64. The
model's "tokens" become three items: the entries' lengths in bytes, the ids of those that are the
empty string, and their number. Any other id of length 0 is a gap. "entries" joins them by id.
"""

from __future__ import annotations

import json
import re
import sys
import zlib
from array import array
from binascii import a2b_base64, b2a_base64
from collections.abc import Iterable
from typing import Any, cast

from tokplay_core.errors import TokplayError
from tokplay_core.export.components import MALFORMED
from tokplay_core.export.entries import Entries
from tokplay_core.export.schema import FORMAT, VERSION, Export

_dumps = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def dump_export(export: Export) -> bytes:
    model = dict(export["model"])
    if "merges" in model:
        model["merges"] = {side: _packed("i", ids) for side, ids in model["merges"].items()}
    if "scores" in model:
        model["scores"] = _packed("d", model["scores"])
    try:
        entries = Entries.of(model["tokens"])
        model["tokens"] = [_packed("i", entries.lengths), entries.blank, entries.size]
        rest = _dumps({**export, "model": model})
        rest = re.sub("[^\0-\x7f\ud800-\udfff]+", lambda found: json.dumps(found[0])[1:-1], rest)
        return f'{rest[:-1]},"entries":{_dumps(entries.data.decode())}}}'.encode()
    except UnicodeEncodeError as error:
        raise TokplayError(
            f"The tokenizer holds {error.object[error.start]!r}, which is half of a surrogate "
            "pair and no character. Remove it from the file."
        ) from None


def load_export(data: bytes) -> Export:
    try:
        # Only the entries go past ASCII, and they stay UTF-8, so nothing need be decoded.
        export = json.loads(data.decode("latin-1"))
        if (export["format"], export["version"]) != (FORMAT, VERSION):
            raise ValueError
        model = export["model"]
        lengths, blank, size = model["tokens"]
        entries = export.pop("entries").encode("latin-1")
        model["tokens"] = Entries(entries, _unpacked("i", lengths), blank, size)
        if "merges" in model:
            model["merges"] = {side: _unpacked("i", ids) for side, ids in model["merges"].items()}
        if "scores" in model:
            model["scores"] = _unpacked("d", model["scores"])
    except (*MALFORMED, zlib.error):
        raise TokplayError(
            f"The tokenizer's file is damaged, or is not a version {VERSION} tokplay export. "
            "Build the site again."
        ) from None
    return cast(Export, export)


def _planes(kind: str) -> list[slice]:
    """All the numbers' lowest bytes, then the next ones. So ordered, they compress far better."""
    size = array(kind).itemsize
    planes = [slice(byte, None, size) for byte in range(size)]
    return planes if sys.byteorder == "little" else planes[::-1]


def _packed(kind: str, numbers: Iterable[Any]) -> str:
    data = array(kind, numbers).tobytes()
    compressed = zlib.compress(b"".join(data[plane] for plane in _planes(kind)))
    return b2a_base64(compressed, newline=False).decode()


def _unpacked(kind: str, text: str) -> array[Any]:
    planes, data = _planes(kind), zlib.decompress(a2b_base64(text))
    numbers, count = bytearray(len(data)), len(data) // len(planes)
    for index, plane in enumerate(planes):
        numbers[plane] = data[index * count : (index + 1) * count]
    return array(kind, numbers)
