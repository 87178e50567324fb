"""tiktoken's BPE: a pair merges by the rank of its joined bytes, and ranks are ids."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import repeat
from operator import add

from tokplay_core.errors import TokplayError
from tokplay_core.formats.registry import Spec
from tokplay_core.pipeline.models.base import Token
from tokplay_core.pipeline.models.merging import NO_RANK, SHORT_WORD, MergingModel
from tokplay_core.unicode.byte_alphabet import ALPHABET


class Ranks(MergingModel):
    ignore_merges = True

    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self._merged = range(len(self.tokens))

    def rank_of(self, left: int, right: int) -> int:
        return self.ids.get(f"{self.tokens[left]}{self.tokens[right]}", NO_RANK)

    def tile(self, word: str) -> list[int]:
        rank_of = self.ids.get
        if (entry := rank_of(word)) is not None:
            return [entry]
        if len(word) > SHORT_WORD:
            return self.merge_long(self._ids_of(word))[0]

        parts = list(word)
        ranks = list(map(rank_of, map(add, parts, parts[1:]), repeat(NO_RANK)))
        last = len(ranks)
        while last and (rank := min(ranks)) != NO_RANK:
            at = ranks.index(rank)
            new = parts[at] + parts[at + 1]
            del parts[at], ranks[at]
            parts[at] = new
            last -= 1
            if at:
                ranks[at - 1] = rank_of(parts[at - 1] + new, NO_RANK)
            if at < last:
                ranks[at] = rank_of(new + parts[at + 1], NO_RANK)
        return self._ids_of(parts)

    def tokenize(self, word: str) -> list[Token]:
        return self.span_tiles(self.tile(word))

    def symbols(self, word: str) -> tuple[list[int], list[int]]:
        return self._ids_of(word), [len(symbol.encode()) for symbol in word]

    def _ids_of(self, parts: Iterable[str]) -> list[int]:
        ids = self.ids
        try:
            return [ids[part] for part in parts]
        except KeyError as error:
            raise TokplayError(
                f"The ranks have no entry for the byte 0x{ALPHABET.index(error.args[0]):02X}, "
                "which this text needs. Use a ranks file that has all 256 bytes."
            ) from None
