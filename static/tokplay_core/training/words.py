"""A corpus as BPE sees it: each distinct word once, as tokens, with how often it occurs."""

from __future__ import annotations

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import compress, pairwise
from operator import ne, or_

from tokplay_core.codec import Codec
from tokplay_core.pipeline import Options
from tokplay_core.training.corpus import batches
from tokplay_core.work import Work

Pair = tuple[int, int]
_NOTHING = -1


class Words:
    """The words stand end to end, and each token links to its neighbours in its word.

    Every pair knows its places, so a merge costs only as much as there are places to change.
    """

    def __init__(self) -> None:
        self.pair_counts: dict[Pair, int] = defaultdict(int)
        self.token_count = 0
        self._ids = array("i")
        self._times = array("i")
        self._previous = array("i")
        self._next = array("i")
        self._places: dict[Pair, array[int]] = defaultdict(partial(array, "i"))

    def add(self, word: Sequence[int], times: int) -> None:
        start, end = len(self._ids), len(self._ids) + len(word)
        self._ids.extend(word)
        self._times.extend([times] * len(word))
        self._previous.extend([_NOTHING, *range(start, end - 1)])
        self._next.extend([*range(start + 1, end), _NOTHING])
        self.token_count += times * len(word)
        for place, pair in enumerate(pairwise(word), start):
            self.pair_counts[pair] += times
            self._places[pair].append(place)

    def places(self, pair: Pair) -> list[int]:
        """Where merging `pair` would put a token. Of "aaa", the first two are merged."""
        ids, (left, right) = self._ids, pair
        found, taken = [], _NOTHING
        for place in sorted(self._places.get(pair, ())):
            second = self._next[place]
            # The list may name places that other merges have changed since.
            if place != taken and ids[place] == left and ids[second] == right:
                found.append(place)
                taken = second
        return found

    def example(self, pair: Pair, reach: int) -> tuple[list[int], list[int]]:
        """Up to `reach` tokens before and after `pair`, in the first word that has it."""

        def beyond(place: int, links: array[int]) -> list[int]:
            found: list[int] = []
            while len(found) < reach and (place := links[place]) != _NOTHING:
                found.append(self._ids[place])
            return found

        first = self.places(pair)[0]
        return beyond(first, self._previous)[::-1], beyond(self._next[first], self._next)

    def merge(self, pair: Pair, merged: int) -> set[Pair]:
        """Put the token `merged` in place of `pair`, and give the pairs that this creates."""
        ids, counts, created = self._ids, self.pair_counts, set()

        def replace(old: Pair, new: Pair, place: int, times: int) -> None:
            counts[old] -= times
            counts[new] += times
            self._places[new].append(place)
            created.add(new)

        left, right = pair
        for place in self.places(pair):
            second, times = self._next[place], self._times[place]
            before, after = self._previous[place], self._next[second]
            if before != _NOTHING:
                replace((ids[before], left), (ids[before], merged), before, times)
            if after != _NOTHING:
                replace((right, ids[after]), (merged, ids[after]), place, times)
                self._previous[after] = place
            ids[place], ids[second] = merged, _NOTHING
            self._next[place] = after
            self.token_count -= times
        counts.pop(pair, None)
        self._places.pop(pair, None)
        return created


def read_words(codec: Codec, texts: Sequence[str]) -> Work[Words]:
    counts: Counter[bytes] = Counter()
    for batch, progress in batches(texts):
        counts.update(word.tobytes() for word in split_words(codec, batch))
        yield progress / 2
    words = Words()
    for number, (word, times) in enumerate(counts.items()):
        words.add(array("i", word), times)
        if number % 500 == 0:
            yield (1 + number / len(counts)) / 2
    return words


def split_words(codec: Codec, texts: Iterable[str]) -> list[array[int]]:
    """The ids of each word. Merges never cross from one word into the next."""
    pipeline = codec.pipeline
    segments = [part for text in texts for part in pipeline.segments(text, Options(False))]
    tokens, _ = pipeline.encoder.encode(segments, with_words=True, spelt=False)
    ids = tokens.ids
    is_start = map(ne, tokens.words, [_NOTHING, *tokens.words])
    if not codec.vocabulary.byte_level:
        # Llama 2 and Gemma take a whole text as one word, but were trained on words.
        spaced = {n for n in set(ids) if codec.vocabulary.bytes_of(n).startswith(b" ")}
        is_start = map(or_, is_start, map(spaced.__contains__, ids))
    starts = compress(range(len(ids)), is_start)
    return [ids[start:end] for start, end in pairwise([*starts, len(ids)])]
