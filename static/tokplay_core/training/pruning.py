"""Removes the entries that a corpus needs least, so that all the others can still be produced."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from heapq import heappop, heappush

from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError
from tokplay_core.pipeline.models.base import BYTE_TOKENS, SPACE_MARKER
from tokplay_core.pipeline.processors import Fixed
from tokplay_core.training.parts import mark_of, parts_of
from tokplay_core.unicode.byte_alphabet import ALPHABET


def choose_entries(
    codec: Codec, counts: Mapping[int, int], size: int | None, required: Collection[int] = ()
) -> list[int]:
    """The ids to keep, given how often a corpus uses each. Without `size`, all that it needs."""
    choice = _Choice(codec)
    fixed = _fixed_ids(codec).union(required)
    choice.kept |= fixed
    choice.keep([*counts, *required])
    if size is not None:
        fixed |= set(filter(choice.parts.is_character, choice.kept))
        # Ids follow the order of training, so of the unused entries the lowest are the commonest.
        for token_id in range(len(codec.pipeline.model.tokens)):
            if len(choice.kept) < size and choice.parts.is_reachable(token_id):
                choice.keep([token_id])
        choice.shrink(size, Counter(counts), fixed)
    return sorted(choice.kept)


class _Choice:
    def __init__(self, codec: Codec) -> None:
        self.parts = parts_of(codec.pipeline.model)
        self.kept: set[int] = set()
        self._needs: dict[int, list[int]] = {}
        self._dependents: Counter[int] = Counter()

    def keep(self, ids: Iterable[int]) -> None:
        """Keep these, and all that they are made from."""
        waiting = list(ids)
        while waiting:
            if (token_id := waiting.pop()) not in self._needs:
                self.kept.add(token_id)
                needs = self._needs[token_id] = self.parts.needs(token_id)
                self._dependents.update(needs)
                waiting += needs

    def shrink(self, size: int, counts: Counter[int], fixed: set[int]) -> None:
        """Of the entries that no other is made from, remove the cheapest, again and again."""
        queue: list[tuple[int, int]] = []

        def cost(token_id: int) -> int:
            """How many more tokens the corpus would take without it."""
            times = counts[token_id]
            return times and times * (len(self.parts.instead_of(token_id, self.kept)) - 1)

        def offer(ids: Iterable[int]) -> None:
            for token_id in set(ids) - fixed:
                if not self._dependents[token_id]:
                    heappush(queue, (cost(token_id), -token_id))

        offer(self.kept)
        while len(self.kept) > size:
            if not queue:
                raise TokplayError(
                    f"{size:,} entries are too few: the special tokens, the bytes and the corpus's "
                    f"characters need {len(self.kept):,}. Choose a larger size."
                )
            offered_cost, negated_id = heappop(queue)
            token_id = -negated_id
            if cost(token_id) > offered_cost:  # It has taken over from entries that went before.
                offer([token_id])
                continue
            if times := counts.pop(token_id, 0):
                for part in self.parts.instead_of(token_id, self.kept):
                    counts[part] += times
            self.kept.remove(token_id)
            self._dependents.subtract(self._needs[token_id])
            offer(self._needs[token_id])


def _fixed_ids(codec: Codec) -> set[int]:
    """Added, special and byte tokens and ASCII, which stay whether or not the corpus has them."""
    pipeline = codec.pipeline
    tokens = [*ALPHABET] if codec.vocabulary.byte_level else [SPACE_MARKER, *map(chr, range(128))]
    tokens += [mark_of(pipeline.model) + token for token in tokens]
    tokens += [token + pipeline.model.suffix for token in tokens]
    tokens += BYTE_TOKENS * pipeline.model.byte_fallback
    ids = {*map(codec.token_to_id, tokens), codec.unknown_id, *pipeline.added.by_id}
    ids |= {token_id for _, token_id in codec.roles().values()}
    for texts in (False,), (False, False):
        ids |= {item.id for item in pipeline.layout(True, texts).items if isinstance(item, Fixed)}
    return {token_id for token_id in ids if token_id is not None}
