"""Files that a visitor drops on the page or opens in it."""

from io import BufferedReader

from tokplay_core.errors import TokplayError
from tokplay_core.formats.identify import OPENING_BYTES, identify
from tokplay_core.limits import MAX_TEXT_CHARACTERS
from tokplay_core.parsing import decode_text
from tokplay_core.work import Work

# These are text, though not the kind that a drop is taken for.
_JSON_KINDS = (
    "model_config",
    "preprocessor_config",
    "processor_config",
    "generation_config",
    "weights_index",
)


def identities(files: list[BufferedReader]) -> Work[list[dict[str, str]]]:
    found: list[dict[str, str]] = []
    for file in files:
        found.append(identify(file.name, file.read(OPENING_BYTES))._asdict())
        yield len(found) / len(files)
    return found


def read_text(data: bytes, name: str) -> str:
    """A text file's characters. Any other file is refused before it replaces the visitor's text."""
    kind, use, description, _ = identify(name, data)
    if kind == "parquet":
        raise TokplayError(f"{name} is {description}. Open it in the Dataset tab.")
    if kind == "sentencepiece" or (use == "other" and kind not in _JSON_KINDS):
        raise TokplayError(f"{name} is {description}. Open a text file instead.")
    text = decode_text(data, name)
    if len(text) > MAX_TEXT_CHARACTERS:
        raise TokplayError(
            f"{name} has {len(text):,} characters, and the limit is {MAX_TEXT_CHARACTERS:,}. "
            "Open a part of it."
        )
    return text
