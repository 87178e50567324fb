"""A figure's merge tree, laid out at build time.

This mirrors the finished tree of static/js/tools/explain. A browser test checks that both agree.
"""

from dataclasses import dataclass
from typing import Any

from tokplay.figures.figure import Figure
from tokplay.site.prerender import TINTS, visible_piece
from tokplay_core.codec import Codec
from tokplay_core.explain import trace

_LONGEST_CHOSEN_WORD = 24


@dataclass
class Box:
    """A symbol or a merge. Rows and columns count from 0, and their ends lie one past."""

    id: int
    piece: str
    start: int
    end: int
    row: int = 0
    row_end: int = 0
    rank: int | None = None
    reading: str = ""
    """The text, where the piece spells it in bytes."""
    tint: int | None = None
    """Only the finished tokens have one."""


@dataclass(frozen=True)
class Explanation:
    trace: dict[str, Any]
    at: int
    boxes: list[Box]
    """Empty unless the model merges."""


def explain(figure: Figure, tokenizer: Codec) -> Explanation | None:
    traced: dict[str, Any] = trace(
        tokenizer, figure.text, add_special_tokens=figure.add_special_tokens
    )
    traced["stages"] = []  # A figure does not show them.
    tokens, words = traced["tokens"], traced["words"]
    if not tokens:
        return None
    at = figure.at if figure.at is not None else max(words, key=_worth)["start"]
    number = next((token for token in tokens if token["end"] > at), tokens[-1])["word"]
    first_token = [token["word"] for token in tokens].index(number)
    word = words[number]
    return Explanation(traced, at, _boxes(word, first_token) if word["method"] == "merges" else [])


def _worth(word: dict[str, Any]) -> int:
    """The longest word is shown, if its tree fits the page."""
    return len(word["text"]) if len(word["text"]) <= _LONGEST_CHOSEN_WORD else 0


def _boxes(word: dict[str, Any], first_token: int) -> list[Box]:
    boxes = [
        Box(symbol["id"], visible_piece(symbol["piece"]), column, column + 1)
        for column, symbol in enumerate(word["symbols"])
    ]
    standing = dict(enumerate(boxes))
    for merge in word["merges"]:
        left, right = standing[merge["left"]], standing.pop(merge["right"])
        row = left.row_end = right.row_end = max(left.row, right.row) + 1
        box = Box(merge["id"], visible_piece(merge["piece"]), left.start, right.end, row)
        box.rank, box.reading = merge["rank"], visible_piece(merge.get("text") or "")
        boxes.append(box)
        standing[box.start] = box
    rows = max((box.row for box in boxes), default=0) + 1
    for number, box in enumerate(standing.values(), start=first_token):
        box.row_end, box.tint = rows, number % TINTS
    return boxes
