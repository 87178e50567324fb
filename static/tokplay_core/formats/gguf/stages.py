"""Components that llama.cpp's kinds of vocabulary share."""

from __future__ import annotations

from tokplay_core.errors import UnsupportedError
from tokplay_core.export.components import Spec
from tokplay_core.formats.gguf.header import Header
from tokplay_core.formats.sentencepiece import replace
from tokplay_core.pipeline.models.base import SPACE_MARKER

MARK_SPACES = replace("String", " ", SPACE_MARKER)
ADD_SPACE = {"type": "Prepend", "prepend": " "}


def unsupported(header: Header, cause: str) -> UnsupportedError:
    return UnsupportedError(
        f"{header.name} {cause}, so tokplay cannot tokenize as llama.cpp would. "
        "Use the tokenizer of the model that it was converted from."
    )


def split(pattern: str, behavior: str) -> Spec:
    return {
        "type": "Split",
        "pattern": {"LlamaRegex": pattern},
        "behavior": behavior,
        "invert": False,
    }


def marker_decoder(*, prefixed: bool) -> Spec:
    """`prefixed` says that encoding puts a space in front of the text."""
    decoders = [replace("String", SPACE_MARKER, " "), {"type": "ByteFallback"}, {"type": "Fuse"}]
    if prefixed:
        decoders.append({"type": "Strip", "content": " ", "start": 1, "stop": 0})
    return {"type": "Sequence", "decoders": decoders}
