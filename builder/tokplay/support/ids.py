"""Tokenizer ids. They become file names and parts of URLs, so only tame characters are allowed."""

import re
import unicodedata

_MAX_BYTES = 120
_PUNCTUATION = "._-"
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


def derive_id(name: str) -> str:
    """The id for a file or model that was given none."""
    lower = unicodedata.normalize("NFC", name.lower())
    tame = "".join(char if _is_allowed(char) else "-" for char in lower)
    return tame.encode()[:_MAX_BYTES].decode(errors="ignore").strip(".-") or "tokenizer"


def id_problem(text: str) -> str | None:
    if not all(map(_is_allowed, text)) or not text or text != text.strip(".-"):
        return (
            f'"{text}" cannot be an id. Use letters, digits and "_", '
            f'with "-" or "." only between them, as in "{derive_id(text)}".'
        )
    if len(text.encode()) > _MAX_BYTES:
        return f'The id "{text}" is longer than {_MAX_BYTES} bytes. Choose a shorter one.'
    return None


def portable_name(name: str) -> str:
    """`name` as a file's, which on Windows cannot be that of a device."""
    return f"_{name}" if _WINDOWS_DEVICE.match(name) else name


def _is_allowed(char: str) -> bool:
    return char in _PUNCTUATION or unicodedata.category(char)[0] in "LMN"
