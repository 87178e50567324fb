"""Bytes to text and text to JSON, naming the usual mistakes."""

from __future__ import annotations

import codecs
import json
import re
from collections.abc import Callable
from itertools import accumulate
from typing import Any

from tokplay_core.errors import TokplayError
from tokplay_core.limits import MAX_JSON_DEPTH, MAX_TOKENIZER_BYTES

_ENCODING_BY_MARK = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_ARCHIVE_MARKS = (b"PK\x03\x04", b"\x1f\x8b")
_WEIGHT_MARKS = (b"GGUF", b"\x80\x02", b"\x89HDF")
_WEIGHT_ENDINGS = (".safetensors", ".gguf", ".bin", ".pt", ".pth", ".ckpt", ".onnx", ".h5")


def decode_text(data: bytes, name: str) -> str:
    """UTF-8, or what a byte order mark says. Line ends stay as they are."""
    marked = (encoding for mark, encoding in _ENCODING_BY_MARK.items() if data.startswith(mark))
    try:
        return data.decode(next(marked, "utf-8-sig"))
    except UnicodeDecodeError as error:
        if error.reason in ("unexpected end of data", "truncated data"):
            raise TokplayError(
                f"{name} ends in the middle of a character, so it was cut off. Get it again."
            ) from None
        line = data.count(b"\n", 0, error.start) + 1
        raise TokplayError(
            f"{name} is not UTF-8 text: line {line} has the byte "
            f"0x{error.object[error.start]:02X}. If it is text, save it as UTF-8."
        ) from None


def check_tokenizer_file(name: str, size: int, opening: bytes) -> None:
    """Refuse what cannot be a tokenizer, from its size and first bytes alone."""
    is_safetensors = opening[4:10] == b'\0\0\0\0{"'
    if (
        name.lower().endswith(_WEIGHT_ENDINGS)
        or opening.startswith(_WEIGHT_MARKS)
        or is_safetensors
    ):
        raise TokplayError(
            f"{name} holds a model's weights, not its tokenizer. Use the model's tokenizer.json."
        )
    if opening.startswith(_ARCHIVE_MARKS):
        raise TokplayError(f"{name} is an archive. Unpack it, and use the tokenizer.json inside.")
    if size > MAX_TOKENIZER_BYTES:
        raise TokplayError(
            f"{name} has {size / 1e6:,.0f} MB, and the limit for a tokenizer is "
            f"{MAX_TOKENIZER_BYTES // 1_000_000} MB. Check that it is the tokenizer's file."
        )


def refuse_stand_ins(text: str, name: str) -> None:
    """Name what people often get in place of the file that they meant to download."""
    opening = text[:1000].lstrip().lower()
    if not text or text.isspace():
        raise TokplayError(f"{name} is empty. Save or download it again.")
    if opening.startswith("version https://git-lfs"):
        raise TokplayError(
            f"{name} is a Git LFS pointer, not the file itself. "
            "Run `git lfs pull` where it came from."
        )
    if opening.startswith(("<!doctype", "<html", "<head", "<?xml", "<!--")):
        raise TokplayError(
            f"{name} is an HTML page, not the file itself. Download the raw file: on "
            "huggingface.co, the address with /resolve/ in place of /blob/."
        )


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
            f"{name} is not valid JSON: {error.msg.lower()} at line {error.lineno}, "
            f"column {error.colno}. Mend it there."
        ) from None
    except (OverflowError, ValueError):
        raise TokplayError(f"{name} has a number that is too large to read. Mend it.") from None


def _depth(text: str) -> int:
    """Measured before parsing, since deep recursion ends Pyodide rather than raising."""
    data = text.encode(errors="replace").replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = re.sub(rb'"[^"]*"?', b"", data.translate(None, _NOT_STRUCTURE).replace(b'""', b""))
    return max(accumulate(map(_NESTING.__getitem__, marks)), default=0)


_NESTING = {ord("["): 1, ord("{"): 1, ord("]"): -1, ord("}"): -1}
_NOT_STRUCTURE = bytes(byte for byte in range(256) if byte not in b'[]{}"')
