"""What any tab may ask about lost text."""

from itertools import islice
from typing import TypedDict

from tokplay_core.codec import Codec
from tokplay_core.quality import lost_share
from tokplay_core.quality.lost import (
    drops_formatting,
    encode_as_text,
    lost_characters,
    missing_spans,
    unknown_spans,
)
from tokplay_core.unicode.text import accept_text

_LISTED_SPANS = 200


class Loss(TypedDict):
    unknown: int
    dropped: int
    share: float
    """Of the characters that are not white space."""
    formatting: bool
    """Whether invisible formatting is dropped too. That counts as no loss."""
    spans: list[tuple[int, int]]
    """The first places where text is lost, in code points."""


def lost(tokenizer: Codec, text: str) -> Loss:
    text = accept_text(text)
    encoding = encode_as_text(tokenizer, text)
    counts = lost_characters(tokenizer, text, encoding)
    spans: list[tuple[int, int]] = []
    kinds = unknown_spans(tokenizer, text, encoding), missing_spans(tokenizer, text)
    for start, end in sorted(span for kind in kinds for span in islice(kind, _LISTED_SPANS)):
        if spans and start < spans[-1][1]:
            spans[-1] = spans[-1][0], max(end, spans[-1][1])
        else:
            spans.append((start, end))
    return {
        "unknown": counts.unknown,
        "dropped": counts.dropped,
        "share": lost_share(tokenizer, text, encoding),
        "formatting": drops_formatting(tokenizer, text),
        "spans": spans[:_LISTED_SPANS],
    }
