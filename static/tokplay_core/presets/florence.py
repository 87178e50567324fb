"""Florence-2: BART's tokenizer with task tags and a thousand locations."""

from tokplay_core.export.schema import Export
from tokplay_core.formats.numbering import number_added_tokens


def _pairs(names: str) -> list[str]:
    return [tag for name in names.split() for tag in (f"<{name}>", f"</{name}>")]


TAGS = [
    *_pairs("od ocr"),
    *(f"<loc_{place}>" for place in range(1000)),
    *_pairs("cap ncap dcap grounding seg"),
    "<sep>",
    *_pairs("region_cap region_to_desciption proposal poly"),  # The misspelling is the model's.
    "<and>",
]


def apply(export: Export) -> Export:
    tags = [{"content": tag, "special": True} for tag in TAGS]
    added = number_added_tokens([*export["added_tokens"], *tags], export["model"])
    return {**export, "added_tokens": added, "preset": {"name": "florence-2"}}
