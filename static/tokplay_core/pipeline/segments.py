"""The first two stages: cut out the added tokens, and normalize the text between them."""

from __future__ import annotations

from array import array
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from tokplay_core.limits import check_growth
from tokplay_core.pipeline.added_tokens import AddedToken, AddedTokens, Policy, RefusedTokenError
from tokplay_core.pipeline.normalizers import Normalizer


class Stretch(NamedTuple):
    """Input that was normalized in one go, and the way back from its normalized offsets."""

    source: str
    start: int
    origins: array[int] | None

    def span(self, start: int, end: int) -> tuple[int, int]:
        if self.origins is not None:
            start, end = max(self.origins[start], 0), self.origins[end - 1] + 1
        return self.start + start, self.start + end


class Segment(NamedTuple):
    """An added token, or normalized text for the pre-tokenizer. `start` counts in the stretch."""

    text: str
    token: AddedToken | None
    stretch: Stretch
    start: int

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Where some of its characters stand in the input."""
        return self.stretch.span(self.start + start, self.start + end)

    def opening(self) -> int:
        """How many of its characters come from offset 0 of the input."""
        _, stretch_start, origins = self.stretch
        if stretch_start:
            return 0
        return max((1 if origins is None else bisect_right(origins, 0)) - self.start, 0)


def split_segments(
    text: str, added: AddedTokens, normalizer: Normalizer | None, policy: Policy
) -> Iterator[Segment]:
    if text and not (normalizer or added.may_be_in(text)):  # Most rows of most datasets.
        yield Segment(text, None, Stretch(text, 0, None), 0)
        return
    grown, find_late = 0, added.after_normalizer.split
    for start, end, token in added.before_normalizer.split(text, policy.split):
        source = text[start:end]
        normalized, origins = source, None
        if normalizer and not token:
            normalized, origins = normalizer.normalize(source)
        if len(normalized) > len(source):
            grown += len(normalized) - len(source)
            check_growth(len(text), len(text) + grown)
        stretch = Stretch(source, start, origins)
        parts = [(0, len(source), token)] if token else find_late(normalized, policy.split)
        for start, end, token in parts:
            segment = Segment(normalized[start:end], token, stretch, start)
            if token and token.content in policy.refused:
                raise RefusedTokenError(token.content, segment.span(0, 1)[0])
            yield segment
