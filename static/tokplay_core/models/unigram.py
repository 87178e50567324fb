"""Unigram: the cut whose pieces' scores have the highest sum."""

from __future__ import annotations

from math import inf
from operator import itemgetter

from tokplay_core.models.base import Model, Token
from tokplay_core.registry import Spec, field

UNKNOWN_PENALTY = 10.0


class Unigram(Model):
    spells_unknowns = True

    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self.scores: list[float] = field(spec, "scores", list)
        self.unknown_score = min(self.scores, default=0.0) - UNKNOWN_PENALTY
        self.unknown_id = spec.get("unk_id")
        by_length = sorted(filter(None, self.tokens), key=len)
        self._longest: dict[str, int] = dict(
            zip(map(itemgetter(slice(2)), by_length), map(len, by_length), strict=True)
        )

    @property
    def size(self) -> int:
        return len(self.tokens)

    def best_path(self, word: str) -> list[Token]:
        """Viterbi's path, with a token for each unknown character."""
        id_of, scores, longest = self.ids.get, self.scores, self._longest.get
        size = len(word)
        totals = [0.0] + [-inf] * size
        arrivals = [(0, 0, 0)] * (size + 1)
        for start, character in enumerate(word):
            so_far = totals[start]
            end = start + 1
            token_id = id_of(character)
            total = so_far + (self.unknown_score if token_id is None else scores[token_id])
            # Ties keep the earlier arrival, which is the longer piece.
            if total > totals[end]:
                totals[end] = total
                if token_id is None:
                    token_id = self.require_unknown_id(character)
                arrivals[end] = (token_id, start, end)
            limit = start + longest(word[start : start + 2], 0)
            while end < limit and end < size:
                end += 1
                token_id = id_of(word[start:end])
                if token_id is not None and (total := so_far + scores[token_id]) > totals[end]:
                    totals[end] = total
                    arrivals[end] = (token_id, start, end)
        path = []
        while size:
            path.append(arrivals[size])
            size = arrivals[size][1]
        path.reverse()
        return path

    def tokenize(self, word: str) -> list[Token]:
        tokens: list[Token] = []
        unknown_from = None
        for token in self.best_path(word):
            if token[0] == self.unknown_id:
                unknown_from = token[1] if unknown_from is None else unknown_from
                continue
            if unknown_from is not None:
                tokens += self._fuse(word, unknown_from, token[1])
                unknown_from = None
            tokens.append(token)
        if unknown_from is not None:
            tokens += self._fuse(word, unknown_from, len(word))
        return tokens

    def _fuse(self, word: str, start: int, end: int) -> list[Token]:
        run = word[start:end]
        ids = [self.ids[run]] if run in self.ids else self.fallback_ids(run)
        return [(token_id, start, end) for token_id in ids or [self.require_unknown_id(run)]]
