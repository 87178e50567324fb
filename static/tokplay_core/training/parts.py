"""For each kind of model: what an entry is made from, and what is used once it is gone."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container

from tokplay_core.pipeline.models import Model, build_model
from tokplay_core.pipeline.models.base import SPACE_MARKER
from tokplay_core.pipeline.models.bpe import BPE
from tokplay_core.training.words import Pair


def mark_of(model: Model) -> str:
    """What tells a word's first entry from its others. A GGUF's WordPiece marks the first."""
    return model.prefix or SPACE_MARKER * (model.name == "WordPiece")


class Parts:
    """Unigram and WordPiece take an entry whole, and fall back on shorter ones."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._trial = build_model(model.spec)

    def is_character(self, token_id: int) -> bool:
        return len(self._characters(token_id)) == 1

    def is_reachable(self, token_id: int) -> bool:
        token = self._model.tokens[token_id] or ""
        return [part.id for part in self._model.tokenize(token)] == [token_id]

    def needs(self, token_id: int) -> list[int]:
        """Its characters. An unknown in their place could win over the entry, or replace it."""
        characters, model = self._characters(token_id), self._model
        if len(characters) == 1:
            return []
        tokens = {prefix + character for character in characters for prefix in ("", mark_of(model))}
        return [model.ids[token] for token in tokens if token in model.ids]

    def instead_of(self, token_id: int, kept: Container[int]) -> list[int]:
        token, ids = self._model.tokens[token_id] or "", self._model.ids
        spans = ((start, end) for end in range(len(token) + 1) for start in range(end))
        inner = (
            lead + token[start:end] for start, end in spans for lead in ("", self._model.prefix)
        )
        self._trial.ids = {it: ids[it] for it in inner if it != token and ids.get(it, -1) in kept}
        return [part.id for part in self._trial.tokenize(token)]

    def _characters(self, token_id: int) -> str:
        token = self._model.tokens[token_id] or ""
        return token.removeprefix(mark_of(self._model)).removesuffix(self._model.suffix) or token


class _MergedParts(Parts):
    """BPE makes an entry by one and the same merge in any text: the last of its own characters'."""

    def __init__(self, model: BPE) -> None:
        self._model = self._bpe = model
        self._pairs: dict[int, list[Pair]] = defaultdict(list)
        for left, right, merged in zip(*model.merges.values(), strict=True):
            self._pairs[merged].append((left, right))

    def is_reachable(self, token_id: int) -> bool:
        return self.is_character(token_id) or bool(self.needs(token_id))

    def needs(self, token_id: int) -> list[int]:
        model, pairs = self._bpe, self._pairs.get(token_id, [])
        if not pairs or model.prefix or model.suffix:  # A marked entry cannot be merged alone.
            return [part for pair in pairs for part in pair]
        word = model.tokens[token_id] or ""
        ids = [symbol.id for symbol in model.symbols(word)]
        left_over, merges = model.merge(word)
        if len(left_over) > 1 or not merges:
            return []
        for merge in merges[:-1]:
            ids[merge.left] = merge.id
        return [ids[merges[-1].left], ids[merges[-1].right]]

    def instead_of(self, token_id: int, kept: Container[int]) -> list[int]:
        if parts := self.needs(token_id):
            return parts[:2]
        # No merge makes it: `ignore_merges` takes it as a whole word.
        return [part.id for part in self._bpe.merge(self._bpe.tokens[token_id] or "")[0]]


def parts_of(model: Model) -> Parts:
    return _MergedParts(model) if isinstance(model, BPE) else Parts(model)
