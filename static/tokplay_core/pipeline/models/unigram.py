"""Unigram: the cut whose pieces' scores have the highest sum."""

from __future__ import annotations

from itertools import groupby

from tokplay_core.export.components import Spec
from tokplay_core.pipeline.models.base import Model, Token, as_array

UNKNOWN_PENALTY = 10.0


class Unigram(Model):
    spells_unknowns = True

    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self.scores = self.spec["scores"] = as_array("d", spec["scores"])
        self.unknown_score = spec.get("unk_score", min(self.scores, default=0.0) - UNKNOWN_PENALTY)
        self.unknown_id = spec.get("unk_id")

    def best_path(self, word: str) -> list[tuple[int, int]]:
        """Viterbi's search. A character that is no entry can be passed, at a low score."""
        # For each place, the best total that reaches it, and where its last piece starts.
        best = {0: (0.0, 0)}
        for start in range(len(word)):
            for end in range(start + 1, min(start + self.longest, len(word)) + 1):
                token_id = self.ids.get(word[start:end])
                if token_id is None and end > start + 1:
                    continue
                score = self.unknown_score if token_id is None else self.scores[token_id]
                # A tie keeps the earlier arrival, which is the longer piece.
                if end not in best or best[start][0] + score > best[end][0]:
                    best[end] = best[start][0] + score, start
        path, end = [], len(word)
        while end:
            path.append((best[end][1], end))
            end = best[end][1]
        return path[::-1]

    def tokenize(self, word: str) -> list[Token]:
        def is_unknown(span: tuple[int, int]) -> bool:
            return self.ids.get(word[slice(*span)]) in (None, self.unknown_id)

        tokens = []
        for unknown, run in groupby(self.best_path(word), is_unknown):
            spans = list(run)
            # Neighbouring unknowns are fused into one, whose bytes all take its whole span.
            for start, end in [(spans[0][0], spans[-1][1])] if unknown else spans:
                piece = word[start:end]
                ids = [self.ids[piece]] if piece in self.ids else self.fallback_ids(piece)
                tokens += [Token(n, start, end) for n in ids or [self.require_unknown_id(piece)]]
        return tokens
