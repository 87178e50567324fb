"""The model's entries and the added tokens, seen as one table."""

from __future__ import annotations

from typing import Literal

from tokplay_core.decoding.decoders import byte_of
from tokplay_core.pipeline import Pipeline
from tokplay_core.pipeline.added_tokens import AddedToken
from tokplay_core.pipeline.models.base import SPACE_MARKER
from tokplay_core.pipeline.pre_tokenizers.steps import MarkSpaces, SpellBytes
from tokplay_core.unicode.byte_alphabet import unspell

Kind = Literal["normal", "special", "added", "unknown", "byte"]


class Vocabulary:
    def __init__(self, pipeline: Pipeline) -> None:
        self._model = model = pipeline.model
        self._added = pipeline.added.by_id
        self._added_ids = {token.content: token.id for token in pipeline.added.tokens}
        self.continuation_prefix = model.prefix
        self.base_size = model.size
        self.added_size = sum(
            model.tokens[n] != token.content and token.content not in model.aliases
            for n, token in self._added.items()
        )
        self.id_limit = max(len(model.tokens), max(self._added, default=-1) + 1)
        normalizers = pipeline.normalizer.steps() if pipeline.normalizer else []
        self.byte_level = any(isinstance(step, SpellBytes) for step in pipeline.steps) or any(
            normalizer.name == "ByteLevel" for normalizer in normalizers
        )
        markers = [step.marker for step in pipeline.steps if isinstance(step, MarkSpaces)]
        self._space_marker = markers[0] if markers else SPACE_MARKER

    def token(self, token_id: int) -> str | None:
        if token_id in self._added:
            return self._added[token_id].form
        return self._model.tokens[token_id]

    def id_of(self, token: str) -> int | None:
        return (self._added_ids if token in self._added_ids else self._model.ids).get(token)

    def added_tokens(self) -> list[AddedToken]:
        return list(self._added.values())

    def is_added(self, token_id: int) -> bool:
        return token_id in self._added

    def bytes_of(self, token_id: int) -> bytes:
        """The text that a token stands for, without the marks of its spelling."""
        if token_id in self._added:
            return self._added[token_id].content.encode()
        token = self.token(token_id) or ""
        if self._model.byte_fallback and (byte := byte_of(token)) is not None:
            return bytes([byte])
        token = token.removeprefix(self._model.prefix).removesuffix(self._model.suffix) or token
        if self.byte_level and (data := unspell(token)) is not None:
            return data
        return token.replace(self._space_marker, " ").encode()

    def text_of(self, token_id: int) -> str:
        r"""A token as people read it: " cat", not "Ġcat". Part of a character is as in "\xe0"."""
        return self.bytes_of(token_id).decode(errors="backslashreplace")

    def kind(self, token_id: int) -> Kind:
        """A "byte" token is a byte-fallback one, or holds only part of a character."""
        if token_id == self._model.unknown_id:
            return "unknown"
        if token_id in self._added:
            return "special" if self._added[token_id].special else "added"
        if self._model.byte_fallback and byte_of(self.token(token_id) or "") is not None:
            return "byte"
        try:
            self.bytes_of(token_id).decode()
        except UnicodeDecodeError:
            return "byte"
        return "normal"
