"""Ids back to text."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import groupby
from operator import index
from typing import Any

from tokplay_core.decoding.decoders import build_decoder, clean_up_spaces
from tokplay_core.decoding.vocabulary import Vocabulary
from tokplay_core.errors import TokplayError
from tokplay_core.export.schema import Export
from tokplay_core.unicode.byte_alphabet import spell

_ERRORS = ("replace", "ignore", "strict")


class Detokenizer:
    def __init__(self, export: Export, vocabulary: Vocabulary, special: frozenset[str]) -> None:
        self._vocabulary = vocabulary
        self._special = special
        self._decoder = build_decoder(export["decoder"])
        self._follows_tiktoken = export["model"]["type"] == "Ranks"
        self._settings = export["settings"]
        self._spells_added = self._follows_tiktoken or (
            self._settings.get("follows_llama_cpp") and vocabulary.byte_level
        )
        """Whether an added token is its own text, where `tokenizers` would read it as bytes."""

    def decode(self, ids: Iterable[Any], skip_special_tokens: bool, errors: str) -> str:
        if errors not in _ERRORS:
            raise TokplayError(f'errors can be "replace", "ignore" or "strict", not {errors!r}.')
        try:
            numbers = list(map(index, ids))
        except TypeError:
            raise TokplayError(
                "Ids must be a list of whole numbers, such as [15496, 11]."
            ) from None
        settings = self._settings
        prompt = settings.get("skipped_prompt")
        if skip_special_tokens and prompt and numbers[:1] == prompt[:1]:
            numbers = numbers[numbers.index(prompt[1]) :] if prompt[1] in numbers else []
        if "decode_blank" in settings:
            numbers = [n for n, _ in groupby(numbers) if n != settings["decode_blank"]]
        token_of = {number: self._token(number, skip_special_tokens) for number in set(numbers)}
        tokens = [token for number in numbers if (token := token_of[number]) is not None]
        try:
            text = "".join(self._decoder(tokens, errors))
        except UnicodeDecodeError as error:
            raise TokplayError(
                f"These ids hold the bytes {error.object[error.start : error.end].hex(' ')}, "
                'which are not UTF-8. Decode with errors set to "replace" or "ignore".'
            ) from None
        if word_end := settings.get("decode_word_end"):
            text = text.replace(word_end, " ").strip()
        if settings.get("clean_up_spaces"):
            text = clean_up_spaces(text)
        return re.sub(removes, "", text) if (removes := settings.get("decode_removes")) else text

    def _token(self, token_id: int, skip_special_tokens: bool) -> str | None:
        token = self._vocabulary.token(token_id)
        # `tokenizers` passes over an id that it lacks; tiktoken refuses it.
        if token_id < 0 or (token is None and self._follows_tiktoken):
            raise TokplayError(
                f"No token has the id {token_id}; ids run from 0 to "
                f"{self._vocabulary.id_limit - 1}. Remove it, or choose the tokenizer that made it."
            )
        if token is None:
            return None
        is_added = self._vocabulary.is_added(token_id)
        if skip_special_tokens and (is_added if self._follows_tiktoken else token in self._special):
            return None
        return spell(token.encode()) if is_added and self._spells_added else token
