"""The Vision tab: a picture's grid, Qwen-VL's prompts from parts, and Florence-2's tags."""

from __future__ import annotations

import re
from collections.abc import Iterator
from io import BufferedReader
from itertools import chain, islice
from typing import Any

from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError
from tokplay_core.export.schema import PictureSetting
from tokplay_core.page.drawable import drawable
from tokplay_core.presets import florence
from tokplay_core.presets.locations import BINS, Shape, florence_shapes, qwen_shapes
from tokplay_core.presets.qwen_vl import IMAGE_SPAN, ImageSpans, image_spans
from tokplay_core.unicode.text import accept_text
from tokplay_core.vision import openai
from tokplay_core.vision.headers import read_size
from tokplay_core.vision.layout import Layout, Size
from tokplay_core.vision.pictures import size_of
from tokplay_core.vision.processors import rule_of

_LOCATION = "<loc_"
_MOST_NAMED = 5
_MOST_SHAPES = 300
_LONGEST_LABEL = 60


def describe(tokenizer: Codec) -> dict[str, Any]:
    """Which kind of prompt it takes. A visitor's file has no preset, but may have the tags."""
    if isinstance(tokenizer.pipeline.post_step, ImageSpans):
        return {"kind": "qwen-vl", "tags": []}
    if "processor" in tokenizer.settings.get("pictures", {}):
        return {"kind": "grid", "tags": []}
    if all(tokenizer.token_to_id(tag) is not None for tag in florence.TAGS):
        tags = [tag for tag in florence.TAGS if not tag.startswith(_LOCATION)]
        return {"kind": "florence-2", "tags": tags}
    return {"kind": None, "tags": []}


def measure(files: list[BufferedReader]) -> dict[str, int]:
    try:
        return size_of(read_size(files[0])._asdict())._asdict()
    except TokplayError as error:
        raise TokplayError(f"{files[0].name} cannot be used as a picture. {error}") from None


def lay_out(
    tokenizer: Codec, question: str, full: dict[str, int], scaled: dict[str, int]
) -> dict[str, Any]:
    """A question about the picture at the size `scaled`, as the model is sent it."""
    from tokplay_core.chat.messages import Conversation
    from tokplay_core.chat.prompt import Prompt

    at_full_size = rule_of(tokenizer.settings.get("pictures")).lay_out(_typed_size(full))
    content = [{"type": "image", **scaled}, {"type": "text", "text": question}]
    chat = Conversation([{"role": "user", "content": content}])
    prompt = Prompt(tokenizer, chat, add_generation_prompt=True)
    (layout,) = prompt.pictures
    return {
        "tokens": drawable(prompt.text, prompt.encoding),
        "positions": prompt.picture_positions,
        "grids": list(_grids(layout, prompt.picture_positions)),
        "resized": layout.resized._asdict(),
        "saved": at_full_size.tokens - layout.tokens,
    }


def compare(
    settings: list[PictureSetting], full: dict[str, int], scaled: dict[str, int]
) -> list[dict[str, Any]]:
    """What the picture costs under each setting, and last by OpenAI's estimate."""
    sizes = _typed_size(full), _typed_size(scaled)

    def by_rule(setting: PictureSetting) -> dict[str, Any]:
        try:
            before, after = map(rule_of(setting).lay_out, sizes)
        except TokplayError as error:
            return {"refusal": str(error)}
        return _cost(before.tokens, after.tokens, after.resized)

    before, after = map(openai.picture_tokens, sizes)
    return [*map(by_rule, settings), _cost(before, after, openai.resized(sizes[1]))]


def shapes(tokenizer: Codec, prompt: str, output: str) -> dict[str, Any]:
    """The boxes and outlines of a prompt and of a model's answer to it."""
    if isinstance(spans := tokenizer.pipeline.post_step, ImageSpans):
        asked, answered = (qwen_shapes(text, spans.tags) for text in (prompt, output))
        most = BINS  # It writes 1000 for the far edge.
    else:
        asked, answered = florence_shapes(prompt), florence_shapes(output, florence.task_of(prompt))
        most = BINS - 1
    answers = list(islice(answered, _MOST_SHAPES + 1))
    found = list(islice(chain(asked, answers), _MOST_SHAPES + 1))
    notes = list(dict.fromkeys(filter(None, (_fault(shape, most) for shape in found))))
    if output.strip() and not answers:
        notes.append("The output has no locations. Decode it with its special tokens kept.")
    if len(found) > _MOST_SHAPES:
        notes.insert(0, f"Only the first {_MOST_SHAPES} shapes are drawn.")
    return {
        "shapes": [
            shape._asdict() | {"label": shape.label[:_LONGEST_LABEL]}
            for shape in found[:_MOST_SHAPES]
            if not _fault(shape, most)
        ],
        "notes": notes[:_MOST_NAMED],
    }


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
    task = florence.task_of(text)
    plain = [tag for tag in look_alikes if tokenizer.token_to_id(tag) is None and tag != task]
    return {
        "tokens": drawable(text, columns),
        "locations": sum(piece.startswith(_LOCATION) for piece in pieces),
        "plain": plain[:_MOST_NAMED],
        "task": _replaced_task(tokenizer, text) if task else None,
        "decoded": tokenizer.decode(columns.ids, skip_special_tokens=skip_special_tokens),
    }


def _replaced_task(tokenizer: Codec, text: str) -> dict[str, Any]:
    try:
        sentence = florence.sentence_for(text)
    except TokplayError as error:
        return {"refusal": str(error)}
    ids = tokenizer.encoding(sentence, special_tokens="allow").ids.tolist()
    return {"name": florence.task_of(text), "sentence": sentence, "ids": ids}


def _typed_size(typed: dict[str, int]) -> Size:
    try:
        return size_of(typed)
    except TokplayError as error:
        raise TokplayError(f"The picture cannot be counted. {error}") from None


def _cost(before: int, after: int, resized: Size) -> dict[str, Any]:
    return {"tokens": after, "saved": before - after, "resized": resized._asdict()}


def _grids(layout: Layout, positions: list[int]) -> Iterator[dict[str, Any]]:
    waiting = iter(positions)
    for grid in layout.grids:
        own = list(islice(waiting, grid.tokens))[max(grid.leading, 0) :]
        row_length = grid.columns + grid.after_row
        yield {
            "columns": grid.columns,
            "rows": grid.rows,
            "box": grid.box,
            "isOverview": grid.is_overview,
            "tokens": [
                position for at, position in enumerate(own) if at % row_length < grid.columns
            ],
        }


def _fault(shape: Shape, most: int) -> str | None:
    for number in shape.numbers:
        if not 0 <= number <= most:
            return (
                f"{number} is out of range, so its shape is not drawn. A place is in thousandths "
                f"of the picture, from 0 to {most}, and not in pixels."
            )
    if not shape.numbers or len(shape.numbers) % 2:
        return "A shape has an x without its y, so it is not drawn. The text may be cut off."
    return None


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
