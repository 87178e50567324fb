"""tiktoken's BPE: a pair merges by the rank of its joined bytes, and ranks are ids."""

from __future__ import annotations

from itertools import repeat
from operator import add

from tokplay_core.byte_alphabet import ALPHABET
from tokplay_core.errors import TokplayError
from tokplay_core.models.base import Model, Token
from tokplay_core.models.merging import NO_RANK, SHORT_WORD, Merge, merge_symbols


class Ranks(Model):
    ignore_merges = True

    def tile(self, word: str) -> list[int]:
        rank_of = self.ids.get
        if (entry := rank_of(word)) is not None:
            return [entry]
        if len(word) > SHORT_WORD:
            ids = self.symbols(word)[0]
            return [ids[position] for position in self.merge(ids)]

        parts = list(word)
        ranks = list(map(rank_of, map(add, word, word[1:]), repeat(NO_RANK)))
        last = len(ranks)
        while last and (rank := min(ranks)) != NO_RANK:
            at = ranks.index(rank)
            del ranks[at]
            new = parts[at] = parts.pop(at) + parts[at]
            last -= 1
            if at:
                ranks[at - 1] = rank_of(parts[at - 1] + new, NO_RANK)
            if at < last:
                ranks[at] = rank_of(new + parts[at + 1], NO_RANK)
        return self._ids_of(parts)

    def tokenize(self, word: str) -> list[Token]:
        return self.span_tiles(self.tile(word))

    def symbols(self, word: str) -> tuple[list[int], list[int]]:
        """The ids that merging starts from, and their sizes, as `BPE.symbols` gives them."""
        return self._ids_of(list(word)), [len(symbol.encode()) for symbol in word]

    def merge(self, ids: list[int], history: list[Merge] | None = None) -> list[int]:
        rank_of, tokens = self.ids.get, self.tokens
        return merge_symbols(
            ids,
            lambda left, right: rank_of(f"{tokens[left]}{tokens[right]}", NO_RANK),
            int,
            history,
        )

    def _ids_of(self, parts: list[str]) -> list[int]:
        try:
            return list(map(self.ids.__getitem__, parts))
        except KeyError as error:
            raise TokplayError(
                f"The ranks have no entry for the byte 0x{ALPHABET.index(error.args[0]):02X}, "
                "which this text needs. Use a ranks file that has all 256 bytes."
            ) from None
