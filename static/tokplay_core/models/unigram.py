"""Unigram: the cut whose pieces' scores have the highest sum."""

from __future__ import annotations

from itertools import count, repeat
from math import inf

from tokplay_core.memo import TextMemo
from tokplay_core.models.base import Model, Token, longest_entries
from tokplay_core.registry import Spec, field

UNKNOWN_PENALTY = 10.0


class Unigram(Model):
    spells_unknowns = True

    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self.scores: list[float] = field(spec, "scores", list)
        self.unknown_score = min(self.scores, default=0.0) - UNKNOWN_PENALTY
        self.unknown_id = spec.get("unk_id")
        self._unknown = -1 if self.unknown_id is None else self.unknown_id
        self._longest = longest_entries(filter(None, self.tokens))
        self._endings = {token[-2:] for token in self.tokens if token}
        self._paths = TextMemo(self._search, capacity=40_000)
        self._score_of = dict(zip(self.tokens, self.scores, strict=True))

    @property
    def size(self) -> int:
        return len(self.tokens)

    def best_path(self, word: str) -> list[Token]:
        """Viterbi's path, with a token for each unknown character."""
        # A last character that ends no longer piece stands alone, whatever comes before it. So
        # "word," and a run of unknowns reuse the search for what precedes them.
        end = len(word)
        while end > 1 and word[end - 2 : end] not in self._endings:
            end -= 1
        if end == len(word):
            return self._paths[word]
        alone = map(self.ids.get, word[end:], repeat(self._unknown))
        return [*self._paths[word[:end]], *zip(alone, count(end), count(end + 1))]

    def _search(self, word: str) -> list[Token]:
        score_of, longest = self._score_of, self._longest
        size = len(word)
        totals = [0.0] + [-inf] * size
        came_from = [0] * (size + 1)
        for start, character in enumerate(word):
            so_far = totals[start]
            end = start + 1
            total = so_far + score_of.get(character, self.unknown_score)
            # Ties keep the earlier arrival, which is the longer piece.
            if total > totals[end]:
                totals[end] = total
                came_from[end] = start
            if (piece := word[start : start + 2]) in longest:
                limit = start + longest[piece]
                piece = character
                for following in word[end:limit]:
                    piece += following
                    end += 1
                    if piece in score_of and (total := so_far + score_of[piece]) > totals[end]:
                        totals[end] = total
                        came_from[end] = start
        path = []
        while size:
            start = came_from[size]
            path.append((self.ids.get(word[start:size], self._unknown), start, size))
            size = start
        path.reverse()
        return path

    def tokenize(self, word: str) -> list[Token]:
        tokens: list[Token] = []
        unknown_from = None
        for token in self.best_path(word):
            if token[0] == self._unknown:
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
