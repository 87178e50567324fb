"""The places in a picture that Florence-2 and Qwen-VL write, in thousandths of its sides."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

BINS = 1000

_FLORENCE_PIECE = re.compile(r"((?:<loc_\d{1,9}>\s*)+)|<(/?\w{1,40})>|([^<]+|<)")


class Shape(NamedTuple):
    label: str
    kind: Literal["box", "outline"]
    """A box has two opposite corners, and an outline any number of points."""
    numbers: list[int]


def florence_shapes(text: str, task: str = "") -> Iterator[Shape]:
    """Only the task tells two boxes from an outline of four points.

    >>> [*florence_shapes("</s><s>car<loc_1><loc_2><loc_3><loc_4></s>")]
    [Shape(label='car', kind='box', numbers=[1, 2, 3, 4])]
    """
    words: list[str] = []
    label, in_polygon = "", False
    for locations, tag, word in _FLORENCE_PIECE.findall(text):
        if word:
            words.append(word)
        elif tag in ("poly", "/poly"):
            in_polygon = tag == "poly"
        elif locations:
            label, words = "".join(words).strip() or label, []
            numbers = list(map(int, re.findall(r"\d+", locations)))
            if task == "<OCR_WITH_REGION>" and len(numbers) % 8 == 0:
                yield from (Shape(label, "outline", four) for four in _groups(numbers, 8))
            elif in_polygon or task.endswith("SEGMENTATION>") or len(numbers) % 4:
                yield Shape(label, "outline", numbers)
            else:
                yield from (Shape(label, "box", box) for box in _groups(numbers, 4))


def qwen_shapes(text: str, tags: Mapping[str, str]) -> Iterator[Shape]:
    """`tags` are the tokenizer's spellings, by their usual names."""
    spans = (
        f"{re.escape(tags[f'<{name}>'])}(?P<{name}>[^<]{{0,1000}}){re.escape(tags[f'</{name}>'])}"
        for name in ("ref", "box", "quad")
    )
    label, label_end = "", 0
    for span in re.finditer("|".join(spans), text):
        if span["ref"] is not None:
            label = span["ref"].strip()
        else:
            if text[label_end : span.start()].strip():
                label = ""
            numbers = list(map(int, re.findall(r"-?\d{1,9}", span["box"] or span["quad"] or "")))
            yield Shape(label, "box" if len(numbers) == 4 else "outline", numbers)
        label_end = span.end()


def _groups(numbers: list[int], size: int) -> list[list[int]]:
    return [numbers[first : first + size] for first in range(0, len(numbers), size)]
