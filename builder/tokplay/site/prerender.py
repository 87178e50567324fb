"""Tokens laid out at build time, so that they show before any script runs.

This mirrors static/js/ui/tokens, and templates/tokens.html writes the result. A browser test checks
that both draw the same.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from tokplay_core.codec import Codec
from tokplay_core.unicode.conjuncts import forms_conjunct

TINTS = 6
_SPACED = re.compile(r" [^ \n]{1,24}")
_JOINS_BACK = re.compile(
    "[\u200c\u200d\u0e33\u0eb3\u1160-\u11ff\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]"
)
_FLAG_HALVES = "".join(map(chr, range(0x1F1E6, 0x1F200)))
_PAIRS = {"\r\n", *(f"\u0644{alef}" for alef in "\u0622\u0623\u0625\u0627")}
_ESCAPES = {code: f"\\x{code:02X}" for code in (*range(0x20), *range(0x7F, 0xA0))}
_ESCAPES |= {0x09: "\\t", 0x0A: "\\n", 0x0D: "\\r"}


@dataclass
class Span:
    """One element: some text and the tokens that it is drawn for."""

    text: str
    ids: list[int] = field(default_factory=list)
    classes: str = "gap"
    label: str = ""


@dataclass
class _Run:
    first: int
    count: int
    start: int
    end: int


class Prerendered:
    """One text, tokenized. `spans` is for templates/tokens.html, and `data` for the script."""

    def __init__(
        self, name: str, tokenizer: Codec, text: str, *, add_special_tokens: bool = True
    ) -> None:
        encoding = tokenizer.encoding(text, add_special_tokens=add_special_tokens)
        self.name = name
        self.text = text
        self.ids = encoding.ids.tolist()
        self._offsets = list(zip(encoding.starts, encoding.ends, strict=True))
        self._vocabulary = tokenizer.vocabulary

    @property
    def compression(self) -> str:
        if not (self.text and self.ids):
            return "0"
        # Halves round up, as in JavaScript's toFixed.
        return f"{len(self.text) / len(self.ids) + 1e-9:.3f}"

    @property
    def data(self) -> dict[str, Any]:
        """What ui/tokens/prerendered.js needs to draw every view without Python."""
        vocabulary = self._vocabulary
        return {
            "tokenizer": self.name,
            "tokens": {
                "text": self.text,
                "characters": len(self.text),
                "ids": self.ids,
                "starts": [start for start, _ in self._offsets],
                "ends": [end for _, end in self._offsets],
            },
            "descriptions": {
                n: {
                    "piece": vocabulary.token(n),
                    "bytes": list(vocabulary.bytes_of(n)),
                    "kind": vocabulary.kind(n),
                }
                for n in self.ids
            },
        }

    def spans(self, view: str) -> list[Span]:
        """The elements of the view "text", "pieces" or "ids"."""
        if view == "text":
            return list(self._text_spans())
        return [
            Span(str(n) if view == "ids" else self._piece(n), [n], self._classes([n], at % TINTS))
            for at, n in enumerate(self.ids)
        ]

    def _text_spans(self) -> Iterator[Span]:
        drawn, tint = 0, -1
        for run in self._runs():
            if run.start > drawn:
                yield Span(self.text[drawn : run.start])
            drawn = run.end
            tint = TINTS if run.first % TINTS == tint else run.first % TINTS
            ids = self.ids[run.first : run.first + run.count]
            span = Span(self.text[run.start : run.end], ids, self._classes(ids, tint))
            if not span.text and not self._offsets[run.first][1]:
                span.label = self._piece(ids[0]) + (f" ×{run.count}" if run.count > 1 else "")
            elif all(map(_is_invisible, span.text)):
                span.classes += " invisible"
            if span.text and run.count > 1:
                span.classes += " shared"
            if _SPACED.fullmatch(span.text):
                span.classes += " spaced"
            yield span
        if drawn < len(self.text):
            yield Span(self.text[drawn:])

    def _runs(self) -> list[_Run]:
        """Tokens that share a character or a shape, or that repeat with no text, form one run."""
        runs: list[_Run] = []
        last_from_text = max((at for at, (_, end) in enumerate(self._offsets) if end), default=None)
        reach = 0
        for at, (start, end) in enumerate(self._offsets):
            reach = max(reach, end)
            if not end:
                closes = last_from_text is not None and at > last_from_text
                start = end = len(self.text) if closes else reach
            drawn = runs[-1].end if runs else 0
            end = max(drawn, _cluster_end(self.text, end) if end > start else start)
            repeats = runs and runs[-1].start == end and self.ids[runs[-1].first] == self.ids[at]
            if start < drawn or repeats:
                runs[-1].count += 1
                runs[-1].end = end
            else:
                runs.append(_Run(at, 1, start, end))
        return runs

    def _classes(self, ids: list[int], tint: int) -> str:
        kinds = [kind for kind in map(self._vocabulary.kind, ids) if kind != "normal"]
        return " ".join([f"token tint-{tint}", *kinds[:1]])

    def _piece(self, n: int) -> str:
        return visible_piece(self._vocabulary.token(n) or "")


def visible_piece(piece: str) -> str:
    """A piece on one line, with its control characters escaped."""
    return piece.translate(_ESCAPES)


def _is_invisible(character: str) -> bool:
    return character not in "\n\t" and unicodedata.category(character) in ("Cc", "Cf", "Zl", "Zp")


def _cluster_end(text: str, at: int) -> int:
    while at < len(text) and _is_inside_cluster(text, at):
        at += 1
    return at


def _is_inside_cluster(text: str, at: int) -> bool:
    before, after = text[at - 1], text[at]
    category = unicodedata.category(after)
    if before + after in _PAIRS:
        return True
    if category[0] == "M" or _JOINS_BACK.match(after):
        return before != "\n"
    if before == "\u200d":
        return category[0] == "L" or category == "So"
    if after in _FLAG_HALVES:
        return (at - len(text[:at].rstrip(_FLAG_HALVES))) % 2 == 1
    return forms_conjunct(before, after)
