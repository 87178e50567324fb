"""tiktoken's BPE: a pair merges by the rank of its joined bytes, and ranks are ids."""

from __future__ import annotations

from tokplay_core.errors import TokplayError
from tokplay_core.pipeline.models.base import Token
from tokplay_core.pipeline.models.merging import MISSING, MergingModel
from tokplay_core.unicode.byte_alphabet import ALPHABET


class Ranks(MergingModel):
    ignore_merges = True

    def rule(self, word: str, left: Token, right: Token) -> tuple[int, int] | None:
        rank = self.ids.get(word[left.start : right.end])
        return None if rank is None else (rank, rank)

    def tokenize(self, word: str) -> list[Token]:
        if word in self.ids:
            return [Token(self.ids[word], 0, len(word))]
        tokens, _ = self.merge(word)
        for token in tokens:
            if token.id == MISSING:
                self.require_unknown_id(word[token.start])
        return tokens

    def require_unknown_id(self, text: str) -> int:
        raise TokplayError(
            f"The ranks have no entry for the byte 0x{ALPHABET.index(text):02X}, which this text "
            "needs. Use a ranks file that has all 256 bytes."
        )
