"""A BPE whose vocabulary grows. Its old entries, merges and ids stay as they are."""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError
from tokplay_core.export.schema import Export
from tokplay_core.pipeline.models.bpe import with_fresh_cuts
from tokplay_core.training.scripts import Scripts
from tokplay_core.training.trainer import MIN_COUNT, Trainer
from tokplay_core.training.words import Pair, Words


class Entry(NamedTuple):
    token: str
    data: bytes
    """The text that it stands for."""
    old_ids: list[int]
    """The old tokens that spell it."""
    pair: Pair | None = None
    """None for a character that the tokenizer lacked."""


class Step(NamedTuple):
    pair: Pair
    merged: int
    commonest: list[tuple[Pair, int]]
    """Before the merge. The chosen pair is the first."""


class Growth:
    """With `scripts`, every new entry belongs to them."""

    def __init__(self, start: Export, scripts: Scripts | None = None) -> None:
        self.start = Codec(start)
        self.scripts = scripts
        self.entries: list[Entry] = []
        self.first_id = self.start.vocabulary.id_limit
        self._tokens = list(self.start.pipeline.model.tokens)
        self._tokens += [None] * (self.first_id - len(self._tokens))
        added = (token["content"] for token in start["added_tokens"])
        self._taken = {*self._tokens, *self.start.pipeline.model.aliases, *added}

    def add_characters(self, characters: Mapping[str, int], limit: int) -> None:
        """Fallback bytes and unknown tokens cannot be merged, so their characters come first."""
        if self.scripts is None or self.start.vocabulary.byte_level:
            return
        model = self.start.pipeline.model
        lacking = [
            character
            for character, times in characters.items()
            if times >= MIN_COUNT
            and character in self.scripts.characters
            and character not in self._taken
        ]
        for character in sorted(lacking, key=lambda it: (-characters[it], it))[:limit]:
            old_ids = [token.id for token in model.tokenize(character)]
            self._add(Entry(character, character.encode(), old_ids))

    def learn(self, words: Words, limit: int, *, shown: int = 1) -> Iterator[Step]:
        """Merge until there are `limit` new entries. Each step is given before `words` changes."""
        trainer = Trainer(words, self.allows)
        while len(self.entries) < limit and (commonest := trainer.commonest(shown)):
            pair = commonest[0][0]
            merged = self._add(self._joined(pair))
            yield Step(pair, merged, commonest)
            trainer.merge(pair, merged)
        if not self.entries:
            tokens = f"{self.scripts} tokens" if self.scripts else "tokens"
            raise TokplayError(
                f"There is nothing to learn: no pair of {tokens} occurs twice. Give more text."
            )

    def allows(self, pair: Pair) -> bool:
        if not all(map(self._is_text, pair)):
            return False
        entry = self._joined(pair)
        return entry.token not in self._taken and (not self.scripts or self.scripts.own(entry.data))

    def entry(self, token_id: int) -> Entry:
        if token_id >= self.first_id:
            return self.entries[token_id - self.first_id]
        data = self.start.vocabulary.bytes_of(token_id)
        return Entry(self._tokens[token_id] or "", data, [token_id])

    def export(self, count: int | None = None) -> Export:
        """The tokenizer with its first `count` new entries, or with all."""
        entries, model = self.entries[:count], self.start.export["model"]
        merges = {side: array("i", ids) for side, ids in model["merges"].items()}
        for merged, entry in enumerate(entries, self.first_id):
            if entry.pair:
                merges["left"].append(entry.pair[0])
                merges["right"].append(entry.pair[1])
                merges["merged"].append(merged)
        tokens = [*self._tokens, *(entry.token for entry in entries)]
        model = with_fresh_cuts({**model, "tokens": tokens, "merges": merges})
        return {**self.start.export, "model": model}

    def codec(self) -> Codec:
        return Codec(self.export()) if self.entries else self.start

    def embedding_map(self) -> list[list[int]]:
        return [[old] for old in range(self.first_id)] + [entry.old_ids for entry in self.entries]

    def _add(self, entry: Entry) -> int:
        self.entries.append(entry)
        self._taken.add(entry.token)
        return self.first_id + len(self.entries) - 1

    def _joined(self, pair: Pair) -> Entry:
        left, right = map(self.entry, pair)
        old_ids = left.old_ids + right.old_ids
        return Entry(left.token + right.token, left.data + right.data, old_ids, pair)

    def _is_text(self, token_id: int) -> bool:
        """Whether the token's spelling is its text, which "<0xE0>" and "[UNK]" are not."""
        if token_id >= self.first_id:
            return True
        vocabulary = self.start.vocabulary
        kind = vocabulary.kind(token_id)
        return kind == "normal" or (kind == "byte" and vocabulary.byte_level)
