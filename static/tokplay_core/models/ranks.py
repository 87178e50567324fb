"""tiktoken's BPE: a pair merges by the rank of its joined bytes, and ranks are ids."""

from __future__ import annotations

from tokplay_core.byte_alphabet import ALPHABET
from tokplay_core.errors import TokplayError
from tokplay_core.models.base import Token
from tokplay_core.models.merging import NO_RANK, MergingModel
from tokplay_core.registry import Spec


class Ranks(MergingModel):
    ignore_merges = True

    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self._merged = list(range(len(self.tokens)))
        self._spellings = [token or "" for token in self.tokens]

    def rank_of(self, left: int, right: int) -> int:
        return self.ids.get(self._spellings[left] + self._spellings[right], NO_RANK)

    def tile(self, word: str) -> list[int]:
        entry = self.ids.get(word)
        return self.merged_ids(self._byte_ids_of(word)) if entry is None else [entry]

    def tokenize(self, word: str) -> list[Token]:
        return self.span_tiles(self.tile(word))

    def symbols(self, word: str) -> tuple[list[int], list[int]]:
        return self._byte_ids_of(word), [len(symbol.encode()) for symbol in word]

    def _byte_ids_of(self, word: str) -> list[int]:
        ids = self.ids
        try:
            return [ids[symbol] for symbol in word]
        except KeyError as error:
            raise TokplayError(
                f"The ranks have no entry for the byte 0x{ALPHABET.index(error.args[0]):02X}, "
                "which this text needs. Use a ranks file that has all 256 bytes."
            ) from None
