"""Segments to tokens in plain Python. This defines what the kernel must give."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count

from tokplay_core.encoding import Encoding, repeated
from tokplay_core.pipeline.models import Model
from tokplay_core.pipeline.pre_tokenizers.steps import Piece, Step, apply_steps
from tokplay_core.pipeline.segments import Segment

_Row = tuple[int, int, int, str | None]
"""A token's id, its span in the input, and its string if that is not the model's."""


class PlainEncoder:
    takes_raw_text = False

    def __init__(self, steps: Sequence[Step], model: Model) -> None:
        self.steps, self.model = steps, model

    def encode(
        self, segments: Sequence[Segment], *, with_words: bool = False, spelt: bool = True
    ) -> tuple[Encoding, list[int]]:
        """The tokens, and what `count` gives. Unless `spelt`, spellings may be left out."""
        encoding, totals, numbers = Encoding(), [0], count()
        for segment in segments:
            for rows, number in zip(self._words(segment), numbers, strict=False):
                for row in rows:
                    encoding.append(*row)
                encoding.words += repeated(number, len(rows) * with_words)
            totals.append(len(encoding))
        return encoding, totals

    def count(self, segments: Sequence[Segment]) -> list[int]:
        """How many tokens there are before each segment, and in all."""
        return self.encode(segments)[1]

    def _words(self, segment: Segment) -> Iterator[list[_Row]]:
        text = segment.text
        if segment.token:
            yield [(segment.token.id, *segment.span(0, len(text)), text)]
            return
        opening = segment.opening()
        for word in apply_steps(self.steps, [Piece(text, range(len(text)))], opening):
            parts = apply_steps(self.model.safe_cuts(), [word], opening)
            yield [row for part in parts for row in self._rows(segment, part)]

    def _rows(self, segment: Segment, piece: Piece) -> Iterator[_Row]:
        model, (text, origins) = self.model, piece
        for token_id, start, end in model.tokenize(text):
            is_spelt = model.spells_unknowns and token_id == model.unknown_id
            spelling = text[start:end] if is_spelt else None
            if start >= 0:
                start, end = segment.span(origins[start], origins[end - 1] + 1)
            yield token_id, start, end, spelling
