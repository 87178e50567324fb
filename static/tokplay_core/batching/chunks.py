"""A long text as pieces that each fit in a number of tokens.

A piece can have more tokens alone than it had inside the text, so offsets cannot place the cuts.
Each candidate is counted as it will be used. The search for a cut stays within a few lengths of
its chunk, which keeps the time linear in the text.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from typing import TypedDict

from tokplay_core.batching import breaks
from tokplay_core.batching.breaks import find_breaks
from tokplay_core.batching.checks import check_count, room_for_text
from tokplay_core.batching.markdown import Outline, between
from tokplay_core.batching.options import length_limit
from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError
from tokplay_core.pipeline.added_tokens import SpecialTokens
from tokplay_core.unicode.text import accept_text

MAX_CHUNKED_CHARACTERS = 100_000_000
_NOT_SPACE = re.compile(r"\S")

Cut = tuple[int, int]
"""Where a chunk ends, and its count."""


class Chunk(TypedDict):
    text: str
    start: int
    end: int
    tokens: int


def cut_chunks(
    tokenizer: Codec,
    text: str,
    max_tokens: int | None,
    *,
    overlap: int = 0,
    markdown: bool = False,
    special_tokens: SpecialTokens = None,
) -> Iterator[Chunk]:
    limit = length_limit(tokenizer, "max_tokens", max_tokens)
    tokenizer.check_special_tokens(text, special_tokens)
    count = partial(tokenizer.count, special_tokens=special_tokens)
    return iter(Chunker(count, text, limit, overlap, markdown=markdown))


class Chunker:
    def __init__(
        self,
        count: Callable[[str], int],
        text: str,
        max_tokens: int,
        overlap: int,
        *,
        markdown: bool = False,
    ) -> None:
        """`count` includes the special tokens that are added to every text."""
        check_count("max_tokens", max_tokens, 1)
        check_count("overlap", overlap, 0)
        self._count, self._text = count, accept_text(text)
        self._max_tokens, self._overlap, self._special = max_tokens, overlap, count("")
        self._check_room()
        self._outline = Outline(
            self._text if markdown else "", lambda *span: self._tokens(*span) <= max_tokens
        )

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

    def _cut(self, start: int, done: int, span: int) -> Cut | None:
        """The chunk at `start`. Earlier chunks cover the text up to `done`."""
        text, limit, outline = self._text, self._max_tokens, self._outline
        tokens_to = cache(lambda end: self._tokens(start, end))

        while True:
            beyond = done + span if done + 2 * span < len(text) else len(text)
            if tokens_to(beyond) > limit:
                break
            if beyond == len(text):
                return beyond, tokens_to(beyond)
            span *= 2

        guess = start + (beyond - start) * limit // tokens_to(beyond)

        def last_that_fits(places: Iterable[int], *, anywhere: bool = False) -> Cut | None:
            places = [it for it in places if anywhere or outline.allows(it)]
            fitting = _count_passing(places, lambda end: tokens_to(end) <= limit, guess)
            return (places[fitting - 1], tokens_to(places[fitting - 1])) if fitting else None

        # Leading white space is no chunk of its own.
        first = match.start() if (match := _NOT_SPACE.search(text, done, beyond)) else beyond
        least = self._special + self._overlap
        for places, share in self._good_breaks(first, beyond):
            found = last_that_fits(places)
            if found and found[1] >= least + share * (limit - least):
                return found
        words = find_breaks(breaks.WORD_EDGE, text, first, beyond)
        starts = [*between(outline.headings, first, beyond), *between(outline.items, first, beyond)]
        if found := last_that_fits(sorted({*words, *starts})):
            return found
        characters = find_breaks(breaks.CHARACTER, text, done, beyond)
        if (found := last_that_fits(characters)) or start < done:
            return found
        # Only what is too long for a whole chunk is cut: headings, and then a cluster.
        return (
            last_that_fits(words, anywhere=True)
            or last_that_fits(characters, anywhere=True)
            or last_that_fits(range(done + 1, beyond), anywhere=True)
        )

    def _good_breaks(self, start: int, end: int) -> Iterator[tuple[Sequence[int], float]]:
        """The best first, each with how full it must leave the chunk."""
        yield between(self._outline.headings, start, end), 0.25
        yield find_breaks(breaks.PARAGRAPH, self._text, start, end), 0.5
        yield between(self._outline.items, start, end), 0.5
        yield find_breaks(breaks.SENTENCE, self._text, start, end), 0.5
        yield find_breaks(breaks.LINE, self._text, start, end), 0.5

    def _overlap_start(self, start: int, end: int) -> int:
        """Where the longest tail of a chunk begins that is within the overlap."""
        allowed = self._overlap + self._special
        guess = end - (end - start) * self._overlap // self._max_tokens
        for kind in (breaks.WORD_START, breaks.CHARACTER):
            places = list(filter(self._outline.allows, find_breaks(kind, self._text, start, end)))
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
        room = room_for_text(self._max_tokens, self._special, least=1)
        if self._overlap >= room:
            raise TokplayError(
                f"The overlap is {self._overlap:,}, but the token limit leaves room for only "
                f"{room:,} tokens of text in a chunk. Lower the overlap, or raise the token limit."
            )
        if len(self._text) * room > MAX_CHUNKED_CHARACTERS * (room - self._overlap):
            raise TokplayError(
                f"With an overlap of {self._overlap:,} of {room:,} tokens, the chunks would hold "
                f"more than the limit of {MAX_CHUNKED_CHARACTERS:,} characters. Lower the overlap."
            )

    def _too_small(self, at: int) -> TokplayError:
        character = self._text[at]
        return TokplayError(
            f"The token limit is {self._max_tokens}, but the character {character!r} at offset "
            f"{at:,} takes {self._count(character)} tokens as a chunk of its own. "
            "Raise the token limit."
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
