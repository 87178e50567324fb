"""Files that a visitor drops on the page or opens in it."""

from io import BufferedReader

from tokplay_core.errors import TokplayError
from tokplay_core.formats.dropped import SETTINGS_KINDS
from tokplay_core.formats.identify import (
    OPENING_BYTES,
    WEIGHT_ENDINGS,
    Identity,
    identify,
    identity_of,
)
from tokplay_core.limits import MAX_TEXT_CHARACTERS
from tokplay_core.parsing import decode_text
from tokplay_core.work import Work


def identities(files: list[BufferedReader]) -> Work[list[dict[str, object]]]:
    found = yield from identify_each(files)
    return [{**it._asdict(), "isSettings": it.kind in SETTINGS_KINDS} for it in found]


def identify_each(files: list[BufferedReader]) -> Work[list[Identity]]:
    found: list[Identity] = []
    for file in files:
        if len(files) > 1 and file.name.lower().endswith(WEIGHT_ENDINGS):
            found.append(identity_of("weights"))  # Among a model's files, these stay unread.
        else:
            found.append(identify(file.name, file.read(OPENING_BYTES)))
        yield len(found) / len(files)
    return found


def read_text(data: bytes, name: str) -> str:
    """A text file's characters. Any other file is refused before it replaces the visitor's text."""
    kind, use, description, _ = identify(name, data)
    if kind == "parquet":
        raise TokplayError(f"{name} is {description}. Open it in the Dataset tab.")
    if kind in ("sentencepiece", "gguf") or (
        use == "other" and kind not in (*SETTINGS_KINDS, "weights_index")
    ):
        raise TokplayError(f"{name} is {description}. Open a text file instead.")
    text = decode_text(data, name)
    if len(text) > MAX_TEXT_CHARACTERS:
        raise TokplayError(
            f"{name} has {len(text):,} characters, and the limit is {MAX_TEXT_CHARACTERS:,}. "
            "Open a part of it."
        )
    return text
