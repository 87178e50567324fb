"""BPE as `tokenizers` has it: a ranked list of pairs to merge."""

from __future__ import annotations

from array import array
from itertools import accumulate, pairwise, repeat
from operator import add, mul

from tokplay_core.formats.registry import Spec, field
from tokplay_core.pipeline.models.base import BYTE_TOKENS, Token
from tokplay_core.pipeline.models.merging import NO_RANK, SHORT_WORD, MergingModel
from tokplay_core.pipeline.pre_tokenizers.splitters import BeforeMarker
from tokplay_core.pipeline.pre_tokenizers.steps import Step
from tokplay_core.unicode.utf8 import byte_owners

SPACE_MARKER = "▁"


class BPE(MergingModel):
    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        merges = field(spec, "merges", dict)
        self._stride = len(self.tokens)
        pairs = map(add, map(mul, merges["left"], repeat(self._stride)), merges["right"])
        self._merged = array("i", merges["merged"])
        self._ranks: dict[int, int] = dict(zip(pairs, range(len(self._merged)), strict=True))
        self._fuse_unknowns = field(spec, "fuse_unk", bool, False)
        self.ignore_merges = field(spec, "ignore_merges", bool, False)
        self._sticky: str | None = spec.get("sticky")
        self._plain = not (self.prefix or self.suffix or self.aliases)
        self.overruns = self.byte_fallback and bool(self.prefix or self.suffix)
        # A word that is an entry is that entry, unless the export found that merging misses it.
        unreachable = [] if self.ignore_merges else spec.get("unreachable")
        self._takes_entries = unreachable is not None
        self._unreachable = frozenset(unreachable or ())

    def safe_cuts(self) -> list[Step]:
        return [] if self._sticky is None else [BeforeMarker(SPACE_MARKER, self._sticky)]

    def tile(self, word: str) -> list[int] | None:
        if not self._plain:
            return None
        if self._takes_entries:
            entry = self.ids.get(word)
            if entry is not None and entry not in self._unreachable:
                return [entry]
        id_of = self.ids
        try:
            ids = [id_of[symbol] for symbol in word]
        except KeyError:
            return None
        if len(ids) > SHORT_WORD:
            return self.merge_long(ids)[0]

        rank_of, stride, merged = self._ranks.get, self._stride, self._merged
        ranks = [rank_of(left * stride + right, NO_RANK) for left, right in pairwise(ids)]
        last = len(ranks)
        while last and (rank := min(ranks)) != NO_RANK:
            at = ranks.index(rank)
            del ids[at], ranks[at]
            new = ids[at] = merged[rank]
            last -= 1
            if at:
                ranks[at - 1] = rank_of(ids[at - 1] * stride + new, NO_RANK)
            if at < last:
                ranks[at] = rank_of(new * stride + ids[at + 1], NO_RANK)
        return ids

    def tokenize(self, word: str) -> list[Token]:
        if self.ignore_merges and word in self.ids:
            return [(self.ids[word], 0, len(word))]
        if (tiles := self.tile(word)) is not None:
            return self.span_tiles(tiles)
        ids, sizes = self.symbols(word)
        merged, firsts = self.merge_long(ids)
        # The library sums the symbols' sizes in bytes, so a dropped character shifts later spans.
        bounds = list(accumulate(sizes, initial=0))
        owners = byte_owners(word)
        tokens = []
        for token_id, (first, following) in zip(merged, pairwise([*firsts, len(ids)]), strict=True):
            start, end = bounds[first], bounds[following]
            if end <= len(owners):
                tokens.append((token_id, owners[start], owners[end - 1] + 1))
            else:
                tokens.append((token_id, ~start, ~end))
        return tokens

    def rank_of(self, left: int, right: int) -> int:
        return self._ranks.get(left * self._stride + right, NO_RANK)

    def symbols(self, word: str) -> tuple[list[int], list[int]]:
        ids: list[int] = []
        sizes: list[int] = []
        unknown_size = 0

        def flush_unknown() -> None:
            nonlocal unknown_size
            if unknown_size:
                ids.append(self.require_unknown_id(word))
                sizes.append(unknown_size)
                unknown_size = 0

        last = len(word) - 1
        for index, character in enumerate(word):
            size = len(character.encode())
            symbol = (self.prefix if index else "") + character
            symbol += self.suffix if index == last else ""
            if symbol in self.ids:
                flush_unknown()
                ids.append(self.ids[symbol])
                sizes.append(size)
            elif fallback := self.fallback_ids(symbol):
                # These overtake a waiting unknown, as they do in the library.
                ids += fallback
                sizes += [1] * len(fallback)
            elif self.unknown_token is not None:
                if not self._fuse_unknowns:
                    flush_unknown()
                unknown_size += size
        flush_unknown()
        return ids, sizes

    def find_unreachable(self) -> list[int] | None:
        """The entries that merging their own characters does not give."""
        if self.ignore_merges or not self._plain:
            return None
        return [
            token_id
            for token_id, token in enumerate(self.tokens)
            if token and self.tile(token) != [token_id]
        ]

    def find_sticky(self) -> str | None:
        """The characters that some merge joins to a following ▁, or None if no cut is provable.

        After any other character no merge can cross, so a word may be cut there.
        """
        drops_characters = self.unknown_token is None and not (
            self.byte_fallback and None not in self._byte_ids
        )
        if self.ignore_merges or not self._plain or drops_characters:
            return None
        unknown = self.unknown_token or "<"
        if SPACE_MARKER not in self.ids or unknown.startswith(SPACE_MARKER):
            return None
        # These end in other characters than the text they stand for.
        stand_ins = (*BYTE_TOKENS, *filter(None, [self.unknown_token]))
        sticky = {SPACE_MARKER}
        for pair in self._ranks:
            left, right = (self.tokens[token_id] or "" for token_id in divmod(pair, self._stride))
            if right.startswith(SPACE_MARKER):
                if not left or left.endswith(stand_ins):
                    return None
                sticky.add(left[-1])
        return "".join(sorted(sticky))
