"""Bytes to text and text to JSON, naming the usual mistakes."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from contextlib import suppress
from itertools import accumulate
from typing import Any

from tokplay_core.errors import TokplayError
from tokplay_core.limits import MAX_JSON_DEPTH

_SAMPLED_MEMBERS = 200
_BEFORE_KEY = re.compile(r'\s*[{,]\s*(?=")')
_BEFORE_VALUE = re.compile(r"\s*:\s*")
_NEXT_DOCUMENT = re.compile(r"\s*}\s*\n\s*{")


def decode_text(data: bytes, name: str) -> str:
    """UTF-8, UTF-16 or UTF-32. Line ends stay as they are."""
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise TokplayError(
            f"{name} is not {error.encoding.upper()} text: line {line} has the byte "
            f"0x{error.object[error.start]:02X}. If it is text, save it as UTF-8."
        ) from None


def stand_in(text: str) -> tuple[str, str] | None:
    """What people often get in place of the file that they meant to download, and the fix."""
    opening = text[:1000].lstrip().lower()
    if not text or text.isspace():
        return "empty", "Save or download it again."
    if opening.startswith("version https://git-lfs"):
        return "a Git LFS pointer, not the file itself", "Run `git lfs pull` where it came from."
    if opening.startswith(("<!doctype", "<html", "<head", "<?xml", "<!--")):
        return "an HTML page, not the file itself", (
            "Download the raw file: on huggingface.co, the address with /resolve/ in place of "
            "/blob/."
        )
    return None


def refuse_stand_ins(text: str, name: str) -> None:
    if found := stand_in(text):
        raise TokplayError(f"{name} is {found[0]}. {found[1]}")


def opening_members(text: str) -> tuple[dict[str, Any], bool]:
    """The first members of a JSON object that may be cut off, and whether another object follows.

    A member that is cut off has an empty value of its type, or None.
    """
    members: dict[str, Any] = {}
    if not text.lstrip().startswith("{") or _depth(text) > MAX_JSON_DEPTH:
        return members, False
    read, at = json.JSONDecoder().raw_decode, 0
    with suppress(ValueError):
        while len(members) < _SAMPLED_MEMBERS and (gap := _BEFORE_KEY.match(text, at)):
            key, at = read(text, gap.end())
            if not (gap := _BEFORE_VALUE.match(text, at)):
                break
            at = gap.end()
            members[key] = {"{": {}, "[": [], '"': ""}.get(text[at : at + 1])
            members[key], at = read(text, at)
    return members, bool(_NEXT_DOCUMENT.match(text, at))


def parse_json(text: str, name: str, parse_float: Callable[[str], float] | None = None) -> Any:
    refuse_stand_ins(text, name)
    if _depth(text) > MAX_JSON_DEPTH:
        raise TokplayError(
            f"{name} nests more than {MAX_JSON_DEPTH} levels deep, which is the limit. Flatten it."
        )
    try:
        return json.loads(text, parse_float=parse_float)
    except json.JSONDecodeError as error:
        unfinished = error.msg.startswith("Unterminated") or text.rstrip()[-1] not in "]}"
        if text.lstrip()[0] in "[{" and (unfinished or error.pos >= len(text.rstrip())):
            raise TokplayError(
                f"{name} ends before its JSON is complete, so it was probably cut off. "
                "Finish it, or download it again."
            ) from None
        raise TokplayError(
            f"{name} is not valid JSON ({error.msg.lower()}). "
            f"Fix the JSON on line {error.lineno}, column {error.colno}."
        ) from None
    except (OverflowError, ValueError):
        raise TokplayError(f"{name} has a number that is too large to read. Remove it.") from None


def _depth(text: str) -> int:
    """Measured before parsing, since deep recursion ends Pyodide rather than raising."""
    data = text.encode(errors="replace").replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = re.sub(rb'"[^"]*"?', b"", data.translate(None, _NOT_STRUCTURE).replace(b'""', b""))
    return max(accumulate(map(_NESTING.__getitem__, marks)), default=0)


_NESTING = {ord("["): 1, ord("{"): 1, ord("]"): -1, ord("}"): -1}
_NOT_STRUCTURE = bytes(byte for byte in range(256) if byte not in b'[]{}"')
