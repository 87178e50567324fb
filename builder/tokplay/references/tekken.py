"""A tekken.json equals tiktoken as mistral-common runs it: <s>, then the text as plain text."""

from typing import Any

from tokplay.references.base import Encoding, Text
from tokplay.references.ranks import Ranks
from tokplay_core.export.schema import Export
from tokplay_core.formats import tekken


class Tekken(Ranks):
    allows_special_tokens = False

    def __init__(self, name: str, file: tekken.Tekken) -> None:
        super().__init__(name, file.ranks, file.pattern, file.control_tokens)
        self._file = file
        self._start = file.control_tokens[tekken.START]

    def export(self) -> Export:
        return tekken.tekken_export(self._file)

    def encode(self, text: str, *, add_special_tokens: bool) -> Encoding:
        ids, tokens, offsets = plain = super().encode(text, add_special_tokens=False)
        if not add_special_tokens:
            return plain
        spans = None if offsets is None else [(0, 0), *offsets]
        return Encoding([self._start, *ids], [tekken.START, *tokens], spans)

    def details(self, text: Text, pair: Text | None, *, add_special_tokens: bool) -> dict[str, Any]:
        columns: dict[str, Any] = {"ids": [], "word_ids": []}
        for given in [text] if pair is None else [text, pair]:
            plain = super().details(given, None, add_special_tokens=False)
            columns["ids"] += [self._start] * add_special_tokens + plain["ids"]
            columns["word_ids"] += [None] * add_special_tokens + plain["word_ids"]
        return columns
