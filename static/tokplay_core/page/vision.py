"""The Vision tab: Qwen-VL's prompts from parts, and Florence-2's tags and locations."""

from __future__ import annotations

import re
from typing import Any

from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError
from tokplay_core.page.drawable import drawable
from tokplay_core.presets import florence
from tokplay_core.presets.qwen_vl import IMAGE_SPAN, ImageSpans, image_spans
from tokplay_core.unicode.text import accept_text

_LOCATION = "<loc_"
_MOST_NAMED = 5


def describe(tokenizer: Codec) -> dict[str, Any]:
    """Which kind of prompt it takes. A visitor's file has no preset, but may have the tags."""
    if isinstance(tokenizer.pipeline.post_step, ImageSpans):
        return {"kind": "qwen-vl", "tags": []}
    if all(tokenizer.token_to_id(tag) is not None for tag in florence.TAGS):
        tags = [tag for tag in florence.TAGS if not tag.startswith(_LOCATION)]
        return {"kind": "florence-2", "tags": tags}
    return {"kind": None, "tags": []}


def from_parts(tokenizer: Codec, parts: list[dict[str, str]]) -> dict[str, Any]:
    """The parts are as typed: a box's numbers are still text."""
    read = [_read_part(part, number) for number, part in enumerate(parts, 1)]
    image = image_spans(tokenizer.pipeline)
    prompt = accept_text(image.from_parts(read))
    columns = tokenizer.encoding(prompt, special_tokens="allow")
    firsts = [at + 1 for at, number in enumerate(columns.ids) if number == image.open_id]
    # Paths come from the prompt, since a text part may hold image tags as well.
    spans = [(columns.ends[first - 1], columns.starts[first + IMAGE_SPAN]) for first in firsts]
    decoded = tokenizer.decode(columns.ids)
    return {
        "tokens": drawable(prompt, columns),
        "images": [{"first": first, "count": IMAGE_SPAN} for first in firsts],
        "decoded": decoded,
        "restored": image.restore_images(decoded, [prompt[start:end] for start, end in spans]),
    }


def tagged(tokenizer: Codec, text: str, *, skip_special_tokens: bool = False) -> dict[str, Any]:
    text = accept_text(text)
    columns = tokenizer.encoding(text, special_tokens="allow")
    pieces = tokenizer.spell(columns)
    look_alikes = dict.fromkeys(re.findall(r"</?\w{1,40}>", text))
    plain = [tag for tag in look_alikes if tokenizer.token_to_id(tag) is None]
    return {
        "tokens": drawable(text, columns),
        "locations": sum(piece.startswith(_LOCATION) for piece in pieces),
        "plain": plain[:_MOST_NAMED],
        "decoded": tokenizer.decode(columns.ids, skip_special_tokens=skip_special_tokens),
    }


def _read_part(part: dict[str, str], number: int) -> dict[str, Any]:
    if "box" not in part:
        return part
    words = re.findall(r"[^\s,;()\[\]]+", part["box"])
    if not words or len(words) % 4 or not all(re.fullmatch("-?[0-9]{1,9}", w) for w in words):
        raise TokplayError(
            f"Part {number} needs four whole numbers for each box: x1, y1, x2, y2, "
            "as in 120, 80, 640, 900."
        )
    boxes = [list(map(int, words[first : first + 4])) for first in range(0, len(words), 4)]
    return {"ref": part["ref"], "box": boxes} if part.get("ref") else {"box": boxes}
