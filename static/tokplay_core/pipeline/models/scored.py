"""SentencePiece's BPE as llama.cpp runs it: the pair that spells the best token merges first."""

from __future__ import annotations

from functools import lru_cache

from tokplay_core.export.components import Spec
from tokplay_core.lazy import lazy
from tokplay_core.pipeline.models.base import Token, as_array
from tokplay_core.pipeline.models.merging import MISSING, MergingModel

_RECENT_WORDS, _LONGEST_RECENT = 20_000, 32


class ScoredBPE(MergingModel):
    """Only for scores that tie. Other vocabularies become a BPE, which the kernel runs."""

    ignore_merges = False

    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self.scores = self.spec["scores"] = as_array("d", spec["scores"])
        self._recent = lru_cache(_RECENT_WORDS)(self._tokenize)

    @lazy
    def _ranks(self) -> dict[float, int]:
        return {score: rank for rank, score in enumerate(sorted(set(self.scores), reverse=True))}

    def rule(self, word: str, left: Token, right: Token) -> tuple[int, int] | None:
        merged = self.ids.get(word[left.start : right.end])
        return None if merged is None else (self._ranks[self.scores[merged]], merged)

    def tokenize(self, word: str) -> list[Token]:
        return self._recent(word) if len(word) <= _LONGEST_RECENT else self._tokenize(word)

    def _tokenize(self, word: str) -> list[Token]:
        tokens = []
        for token_id, start, end in self.merge(word)[0]:
            ids = self.fallback_ids(word[start]) if token_id == MISSING else [token_id]
            tokens += [Token(n, start, end) for n in ids or [self.require_unknown_id(word[start])]]
        return tokens
