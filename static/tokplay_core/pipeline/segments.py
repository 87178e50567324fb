"""The first two stages: cut out the added tokens, and normalize the text between them."""

from __future__ import annotations

from array import array
from bisect import bisect_right

from tokplay_core.limits import check_growth
from tokplay_core.pipeline.added_tokens import AddedToken, AddedTokens, Policy, RefusedTokenError
from tokplay_core.pipeline.normalizers import Normalizer


class Segment:
    """An added token, or normalized text for the pre-tokenizer. Its origins count from `base`."""

    __slots__ = ("base", "origins", "text", "token")
    is_raw = False

    def __init__(
        self, text: str, token: AddedToken | None, base: int, origins: array[int] | None = None
    ) -> None:
        self.text, self.token, self.base, self.origins = text, token, base, origins

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Where some of its characters stand in the input."""
        if self.origins is not None:
            start, end = max(self.origins[start], 0), self.origins[end - 1] + 1
        return self.base + start, self.base + end

    def opening(self) -> int:
        """How many of its characters come from offset 0 of the input."""
        return 0 if self.base else bisect_right(self.origins or [0], 0)


class RawText(Segment):
    """A whole text, for an encoder that does these two stages itself."""

    __slots__ = ()
    is_raw = True


def split_segments(
    text: str, added: AddedTokens, normalizer: Normalizer | None, policy: Policy
) -> list[Segment]:
    segments, size, late = [], len(text), added.after_normalizer
    for base, end, token in added.before_normalizer.split(text, policy.split):
        part, origins = text[base:end], None
        if normalizer and not token:
            part, origins = normalizer.normalize(part)
            if origins:
                size += max(len(part) - end + base, 0)
                check_growth(len(text), size)
        if not token and late.has_tokens:
            segments += [
                Segment(part[at:to], found, base, origins[at:to])
                if origins
                else Segment(part[at:to], found, base + at)
                for at, to, found in late.split(part, policy.split)
            ]
        elif part:
            segments.append(Segment(part, token, base, origins))
    for segment in segments if policy.refused else ():
        if segment.token and segment.token.content in policy.refused:
            raise RefusedTokenError(segment.token.content, segment.span(0, 1)[0])
    return segments
