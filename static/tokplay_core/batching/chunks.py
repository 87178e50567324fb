"""A long text as pieces that each fit in a number of tokens.

A piece can have more tokens alone than it had inside the text, so offsets cannot place the cuts.
Each candidate is counted as it will be used. The search for a cut stays within a few lengths of
its chunk, which keeps the time linear in the text.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import TypedDict

from tokplay_core.batching import breaks
from tokplay_core.batching.breaks import find_breaks
from tokplay_core.batching.checks import check_count
from tokplay_core.errors import TokplayError
from tokplay_core.unicode.text import accept_text

MAX_CHUNKED_CHARACTERS = 100_000_000
_NOT_SPACE = re.compile(r"\S")


class Chunk(TypedDict):
    text: str
    start: int
    end: int
    tokens: int


class Chunker:
    def __init__(
        self, count: Callable[[str], int], text: str, max_tokens: int, overlap: int
    ) -> None:
        """`count` includes the special tokens that are added to every text."""
        check_count("max_tokens", max_tokens, 1)
        check_count("overlap", overlap, 0)
        self._count, self._text = count, accept_text(text)
        self._max_tokens, self._overlap, self._special = max_tokens, overlap, count("")
        self._check_room()

    def __iter__(self) -> Iterator[Chunk]:
        start = end = 0
        span = 4 * self._max_tokens
        while end < len(self._text):
            start = self._overlap_start(start, end) if self._overlap else end
            found = self._cut(start, end, span)
            if found is None and start < end:  # The overlap leaves no room for the next character.
                start, found = end, self._cut(end, end, span)
            if found is None:
                raise self._too_small(start)
            end, tokens = found
            yield {"text": self._text[start:end], "start": start, "end": end, "tokens": tokens}
            span = 1 + 3 * (end - start) // 2

    def _cut(self, start: int, done: int, span: int) -> tuple[int, int] | None:
        """The end and count of the chunk at `start`. Earlier chunks cover the text up to `done`."""
        text, limit = self._text, self._max_tokens
        tokens_to = cache(lambda end: self._tokens(start, end))

        while True:
            beyond = done + span if done + 2 * span < len(text) else len(text)
            if tokens_to(beyond) > limit:
                break
            if beyond == len(text):
                return beyond, tokens_to(beyond)
            span *= 2

        guess = start + (beyond - start) * limit // tokens_to(beyond)

        def last_that_fits(places: Sequence[int]) -> tuple[int, int] | None:
            fitting = _count_passing(places, lambda end: tokens_to(end) <= limit, guess)
            return (places[fitting - 1], tokens_to(places[fitting - 1])) if fitting else None

        # Leading white space is no chunk of its own.
        first = match.start() if (match := _NOT_SPACE.search(text, done, beyond)) else beyond
        half_full = (limit + self._special + self._overlap) / 2
        for kind in (breaks.PARAGRAPH, breaks.SENTENCE, breaks.LINE):
            found = last_that_fits(find_breaks(kind, text, first, beyond))
            if found and found[1] >= half_full:
                return found
        return (
            last_that_fits(find_breaks(breaks.WORD_EDGE, text, first, beyond))
            or last_that_fits(find_breaks(breaks.CHARACTER, text, done, beyond))
            # Only a cluster that is too long for a whole chunk is cut between its code points.
            or last_that_fits(range(done + 1, beyond) if start == done else ())
        )

    def _overlap_start(self, start: int, end: int) -> int:
        """Where the longest tail of a chunk begins that is within the overlap."""
        allowed = self._overlap + self._special
        guess = end - (end - start) * self._overlap // self._max_tokens
        for kind in (breaks.WORD_START, breaks.CHARACTER):
            places = find_breaks(kind, self._text, start, end)
            index = _count_passing(places, lambda at: self._tokens(at, end) > allowed, guess)
            if index < len(places):
                return places[index]
        return end

    def _tokens(self, start: int, end: int) -> int:
        try:
            return self._count(self._text[start:end])
        except TokplayError:  # Such as half of an image tag: this is no place to cut.
            return self._max_tokens + 1

    def _check_room(self) -> None:
        room = self._max_tokens - self._special
        if room < 1:
            raise TokplayError(
                f"max_tokens is {self._max_tokens}, and the special tokens of each chunk take "
                f"{self._special}. Raise max_tokens."
            )
        if self._overlap >= room:
            raise TokplayError(
                f"overlap is {self._overlap:,}, but max_tokens leaves room for only {room:,} "
                "tokens of text in a chunk. Lower overlap, or raise max_tokens."
            )
        if len(self._text) * room > MAX_CHUNKED_CHARACTERS * (room - self._overlap):
            raise TokplayError(
                f"With overlap at {self._overlap:,} of {room:,} tokens, the chunks would hold more "
                f"than the limit of {MAX_CHUNKED_CHARACTERS:,} characters. Lower overlap."
            )

    def _too_small(self, at: int) -> TokplayError:
        character = self._text[at]
        return TokplayError(
            f"max_tokens is {self._max_tokens}, but the character {character!r} at offset {at:,} "
            f"takes {self._count(character)} tokens as a chunk of its own. Raise max_tokens."
        )


def _count_passing(places: Sequence[int], passes: Callable[[int], bool], guess: int) -> int:
    """How many of the first places pass. Each test encodes a chunk, so it starts near `guess`.

    The places on both sides of the answer were tested, even where counts do not grow steadily.
    """
    low, high, step = 0, len(places), 1
    probe = min(bisect_left(places, guess), high - 1)
    while low <= probe < high:
        if passes(places[probe]):
            low, probe = probe + 1, probe + step
        else:
            high, probe = probe, probe - step
        step *= 2
    return bisect_left(places, True, low, high, key=lambda place: not passes(place))
