"""Qwen-VL: tiktoken ranks, tags for images and boxes, and a fixed span for each image."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from tokplay_core.encoding import Encoding, check_token_count, repeated
from tokplay_core.errors import TokplayError
from tokplay_core.formats.well_known_ranks import QWEN_NORMALIZER, QWEN_TAGS
from tokplay_core.pipeline import Pipeline
from tokplay_core.pipeline.normalizers.registry import build_normalizer
from tokplay_core.pipeline.segments import Segment
from tokplay_core.unicode.text import accept_text

IMAGE_SPAN = 256
_PART_FORMS = '{"image": PATH}, {"text": TEXT} or {"box": [[x1, y1, x2, y2]], "ref": LABEL}'


class ImageSpans:
    """Turns the path between the image tags into a fixed number of ids, and back."""

    def __init__(self, tags: list[tuple[str, int]]) -> None:
        self.tags = dict(zip(QWEN_TAGS, (text for text, _ in tags), strict=True))
        """Each tag as this tokenizer spells it, by its usual name."""
        self.open_id, self.close_id, self.pad_id = (token_id for _, token_id in tags[-3:])
        self._normalizer = build_normalizer(QWEN_NORMALIZER)

    def concerns(self, text: str) -> bool:
        return self.tags["<img>"] in unicodedata.normalize("NFC", text)

    def encloses(self, text: str, position: int) -> bool:
        opening, closing = self.tags["<img>"], self.tags["</img>"]
        return text.rfind(opening, 0, position) > text.rfind(closing, 0, position)

    def apply(self, body: Encoding, text: str) -> Encoding:
        images = list(self._images(body))
        check_token_count(len(body) + sum(IMAGE_SPAN - (end - at - 1) for at, end in images))
        result = Encoding()
        done = 0
        for opening, closing in images:
            result.extend(body.slice(done, opening + 1))
            span = self._span(text, body.ends[opening], body.starts[closing], body.starts[opening])
            # The span belongs to the word of its opening tag.
            span.words = body.words[opening : opening + 1] * IMAGE_SPAN
            result.extend(span)
            done = closing
        result.extend(body.slice(done, len(body)))
        return result

    def _images(self, body: Encoding) -> Iterator[tuple[int, int]]:
        """The positions of each image's two tags."""
        # Every special token, and nothing else, has its spelling noted.
        specials = iter(sorted(body.spellings))
        for opening in specials:
            if body.ids[opening] != self.open_id:
                continue
            closing = next(specials, opening)
            if body.ids[closing] == self.close_id:
                yield opening, closing
            elif self.close_id in body.ids[closing:]:
                raise self._error(
                    body.starts[opening],
                    f"has the special token {body.spellings[closing]} inside, at offset "
                    f"{body.starts[closing]}. Only a path can stand between the tags.",
                )
            else:
                fault = f"is never closed. Add {self.tags['</img>']}."
                raise self._error(body.starts[opening], fault)

    def _error(self, offset: int, fault: str) -> TokplayError:
        return TokplayError(f"The {self.tags['<img>']} at offset {offset} {fault}")

    def _span(self, text: str, start: int, end: int, tag_offset: int) -> Encoding:
        path, origins = self._normalizer.normalize(text[start:end])
        if (size := len(path.encode())) > IMAGE_SPAN:
            fault = f"holds a path of {size} bytes, and the most is {IMAGE_SPAN}. Shorten it."
            raise self._error(tag_offset, fault)
        segment = Segment(path, None, start, origins)
        span = Encoding()
        for index, character in enumerate(path):
            for byte in character.encode():
                span.append(byte, *segment.span(index, index + 1))
        nowhere = repeated(0, IMAGE_SPAN - size)
        span.extend(Encoding(repeated(self.pad_id, len(nowhere)), nowhere, nowhere))
        return span

    def from_parts(self, parts: Sequence[Mapping[str, Any]]) -> str:
        prompt = []
        pictures = 0
        for number, part in enumerate(_as_list(parts), 1):
            match part:
                case {"image": str(path)}:
                    pictures += 1
                    prompt.append(f"Picture {pictures}: {self._tagged('img', path)}\n")
                case {"text": str(text)}:
                    prompt.append(text)
                case {"box": [*boxes]} if all(map(_is_box, boxes)) and _has_no_odd_label(part):
                    if part.get("ref") is not None:
                        prompt.append(self._tagged("ref", part["ref"]))
                    for x1, y1, x2, y2 in (map(int, box) for box in boxes):
                        prompt.append(self._tagged("box", f"({x1},{y1}),({x2},{y2})"))
                case _:
                    raise TokplayError(f"Part {number} is none of {_PART_FORMS}.")
        return "".join(prompt)

    def restore_images(self, text: str, parts: Sequence[Mapping[str, Any] | str]) -> str:
        images = (
            part.get("image") if isinstance(part, Mapping) else part for part in _as_list(parts)
        )
        paths = [path for path in images if isinstance(path, str)]
        opening, closing = self.tags["<img>"], self.tags["</img>"]
        # A garbled path is at most one character a byte, so the search is bounded.
        longest = IMAGE_SPAN * len(self.tags["<imgpad>"])
        span = f"{re.escape(opening)}.{{0,{longest}}}?{re.escape(closing)}"
        first, *rest = re.split(span, accept_text(text), flags=re.DOTALL)
        if len(rest) != len(paths):
            raise TokplayError(
                f"The text has {len(rest)} image span(s) but the parts have {len(paths)} "
                "image(s). Pass the parts that the prompt was made from, and keep special tokens."
            )
        restored = (
            self._tagged("img", path) + after for path, after in zip(paths, rest, strict=True)
        )
        return first + "".join(restored)

    def _tagged(self, name: str, content: str) -> str:
        return self.tags[f"<{name}>"] + content + self.tags[f"</{name}>"]


def image_spans(pipeline: Pipeline) -> ImageSpans:
    if not isinstance(pipeline.post_step, ImageSpans):
        raise TokplayError("Image prompts need the preset qwen-vl. Choose such a tokenizer.")
    return pipeline.post_step


def _as_list(parts: object) -> Sequence[Any]:
    if not isinstance(parts, list | tuple):
        raise TokplayError(f"Parts must be a list, each of them {_PART_FORMS}.")
    return parts


def _is_box(box: object) -> bool:
    return (
        isinstance(box, list | tuple)
        and len(box) == 4
        and all(type(value) in (int, float) and abs(value) < 1e15 for value in box)
    )


def _has_no_odd_label(part: Mapping[str, Any]) -> bool:
    return isinstance(part.get("ref"), str | None)
