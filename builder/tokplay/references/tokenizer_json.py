"""A bare tokenizer.json equals `tokenizers.Tokenizer.from_file`."""

from functools import cached_property
from typing import Any

import tokenizers

from tokplay.references.base import Encoding, Reference, Text, library_errors
from tokplay_core.export.schema import Export
from tokplay_core.formats.tokenizer_json import read_tokenizer_json
from tokplay_core.presets import florence


def make_repeatable(tokenizer: tokenizers.Tokenizer) -> None:
    """Turn off what exports leave out: stored padding and truncation, and dropout."""
    tokenizer.no_padding()
    tokenizer.no_truncation()
    if isinstance(tokenizer.model, tokenizers.models.BPE):
        tokenizer.model.dropout = None


def columns_of(encoding: tokenizers.Encoding) -> dict[str, Any]:
    names = "ids tokens offsets type_ids word_ids sequence_ids special_tokens_mask"
    return {name: getattr(encoding, name) for name in names.split()}


class TokenizerJson(Reference):
    library = "tokenizers"

    def __init__(self, text: str, name: str) -> None:
        self._text = text
        self._name = name

    @cached_property
    def tokenizer(self) -> tokenizers.Tokenizer:
        with library_errors(f"tokenizers cannot load {self._name}"):
            return self._load()

    def _load(self) -> tokenizers.Tokenizer:
        tokenizer: tokenizers.Tokenizer = tokenizers.Tokenizer.from_str(self._text)
        make_repeatable(tokenizer)
        return tokenizer

    def export(self) -> Export:
        return read_tokenizer_json(self._text, self._name)

    def added_tokens(self) -> list[str]:
        added = self.tokenizer.get_added_tokens_decoder()
        return [added[number].content for number in sorted(added)]

    def encode(self, text: str, *, add_special_tokens: bool) -> Encoding:
        encoding = self.tokenizer.encode(text, add_special_tokens=add_special_tokens)
        return Encoding(encoding.ids, encoding.tokens, encoding.offsets)

    def details(self, text: Text, pair: Text | None, *, add_special_tokens: bool) -> dict[str, Any]:
        is_split = isinstance(text, list)
        return columns_of(self.tokenizer.encode(text, pair, is_split, add_special_tokens))

    def decode(self, ids: list[int], *, skip_special_tokens: bool) -> str:
        return str(self.tokenizer.decode(ids, skip_special_tokens=skip_special_tokens))


class Florence(TokenizerJson):
    def _load(self) -> tokenizers.Tokenizer:
        tokenizer = super()._load()
        tokenizer.add_special_tokens(list(florence.TAGS))
        return tokenizer

    def export(self) -> Export:
        return florence.apply(super().export())
