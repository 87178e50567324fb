"""Unigram: the cut whose pieces' scores have the highest sum."""

from __future__ import annotations

from itertools import groupby, repeat
from math import inf

from tokplay_core.formats.registry import Spec, field
from tokplay_core.memo import TextMemo
from tokplay_core.pipeline.models.base import Model, Token, longest_entries

UNKNOWN_PENALTY = 10.0
_NO_PIECE = -1
"""Stands in a path for one character that is not in the vocabulary."""


class Unigram(Model):
    spells_unknowns = True

    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self.scores: list[float] = field(spec, "scores", list)
        self.unknown_score = min(self.scores, default=0.0) - UNKNOWN_PENALTY
        self.unknown_id = spec.get("unk_id")
        self._unknowns = {_NO_PIECE, self.unknown_id}
        self._lengths = [len(token or "") for token in self.tokens] + [
            1
        ]  # The last is _NO_PIECE's.
        self._longest = longest_entries(filter(None, self.tokens))
        self._endings = {token[-2:] for token in self.tokens if token}
        self._path = TextMemo(self._find_path).__getitem__
        self._score_of = dict(zip(self.tokens, self.scores, strict=True))

    @property
    def size(self) -> int:
        return len(self.tokens)

    def tile(self, word: str) -> list[int] | None:
        path = self._path(word)
        return path if self._unknowns.isdisjoint(path) else None

    def tokenize(self, word: str) -> list[Token]:
        lengths = self._lengths
        tokens: list[Token] = []
        end = 0
        for unknown, run in groupby(self._path(word), self._unknowns.__contains__):
            if unknown:
                start, end = end, end + sum(map(lengths.__getitem__, run))
                tokens += self._fuse(word, start, end)
                continue
            for token_id in run:
                start, end = end, end + lengths[token_id]
                tokens.append((token_id, start, end))
        return tokens

    def best_path(self, word: str) -> list[Token]:
        """Viterbi's path, before unknown characters are fused."""
        tokens = []
        end = 0
        for token_id in self._path(word):
            start, end = end, end + self._lengths[token_id]
            known = token_id != _NO_PIECE
            tokens.append((token_id if known else self.require_unknown_id(word), start, end))
        return tokens

    def _find_path(self, word: str) -> list[int]:
        # A last character that ends no longer piece stands alone, whatever comes before it. So
        # "word," and a run of unknowns reuse the search for what precedes them.
        end = len(word)
        while end > 1 and word[end - 2 : end] not in self._endings:
            end -= 1
        if end == len(word):
            return self._search(word)
        return [*self._path(word[:end]), *map(self.ids.get, word[end:], repeat(_NO_PIECE))]

    def _search(self, word: str) -> list[int]:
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
            path.append(self.ids.get(word[start:size], _NO_PIECE))
            size = start
        path.reverse()
        return path

    def _fuse(self, word: str, start: int, end: int) -> list[Token]:
        run = word[start:end]
        ids = [self.ids[run]] if run in self.ids else self.fallback_ids(run)
        return [(token_id, start, end) for token_id in ids or [self.require_unknown_id(run)]]
