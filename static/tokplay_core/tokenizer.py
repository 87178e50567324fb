"""One loaded tokenizer, with the methods that the page and `tokplay.load` offer."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypedDict

from tokplay_core import batch as batches
from tokplay_core.added_tokens import SpecialTokens
from tokplay_core.decoding import Detokenizer
from tokplay_core.errors import TokplayError
from tokplay_core.formats.export import Export
from tokplay_core.pipeline import Options, Pipeline
from tokplay_core.presets.qwen_vl import ImageSpans
from tokplay_core.registry import MALFORMED, malformed
from tokplay_core.vocabulary import Vocabulary


class Encoding(TypedDict):
    ids: list[int]
    tokens: list[str]
    offsets: list[tuple[int, int]]


class Chat(TypedDict):
    text: str
    ids: list[int]


class Tokenizer:
    def __init__(self, export: Export) -> None:
        try:
            self.pipeline = Pipeline(export)
            self.vocabulary = Vocabulary(self.pipeline)
            self._detokenizer = Detokenizer(export, self.vocabulary, self.pipeline.added.special)
        except MALFORMED as error:
            raise malformed("The tokenizer", error) from error
        self.settings = export["settings"]
        self._preset = export["preset"]
        self._reference = export["reference"]
        self._notes = export["notes"]

    def info(self) -> dict[str, Any]:
        vocabulary = self.vocabulary
        special = sorted(
            (token.id, token.content) for token in self.pipeline.added.tokens if token.special
        )
        roles = self._roles()
        stand_in = self.pad_token()[1] if "eos" in roles else None
        return {
            "model": self.pipeline.model.name,
            "vocabSize": vocabulary.base_size + vocabulary.added_size,
            "baseVocabSize": vocabulary.base_size,
            "addedTokens": vocabulary.added_size,
            "specialTokens": [{"token": token, "id": token_id} for token_id, token in special],
            "roles": {role: {"token": token, "id": n} for role, (token, n) in roles.items()},
            "reference": dict(self._reference),
            "preset": self._preset and self._preset["name"],
            "hasChatTemplate": bool(self.settings.get("chat_template")),
            "notes": [*self._notes, *filter(None, [stand_in])],
        }

    def token_to_id(self, token: str) -> int | None:
        if not isinstance(token, str):
            raise TokplayError(f"A token must be a string, not {token!r}.")
        return self.vocabulary.id_of(token)

    def id_to_token(self, token_id: int) -> str | None:
        if not hasattr(token_id, "__index__"):
            raise TokplayError(f"An id must be a whole number, not {token_id!r}.")
        return self.vocabulary.token(token_id)

    def encode(
        self, text: str, *, add_special_tokens: bool = True, special_tokens: SpecialTokens = None
    ) -> Encoding:
        columns = self.pipeline.encode(text, Options(add_special_tokens, special_tokens))
        return {
            "ids": columns.ids.tolist(),
            "tokens": self.pipeline.spell(columns),
            "offsets": list(zip(columns.starts, columns.ends, strict=True)),
        }

    def decode(
        self, ids: Iterable[int], *, skip_special_tokens: bool = False, errors: str = "replace"
    ) -> str:
        return self._detokenizer.decode(ids, skip_special_tokens, errors)

    def decode_batch(
        self,
        rows: Iterable[Iterable[int]],
        *,
        skip_special_tokens: bool = False,
        errors: str = "replace",
    ) -> list[str]:
        if not isinstance(rows, Iterable):
            raise TokplayError("Rows must be lists of ids, such as [[1, 2], [3]].")
        return [self._detokenizer.decode(row, skip_special_tokens, errors) for row in rows]

    def batch(
        self,
        texts: Sequence[str],
        *,
        padding: bool | str = True,
        truncation: bool = True,
        max_length: int = 256,
        padding_side: str | None = None,
        truncation_side: str | None = None,
        add_special_tokens: bool = True,
    ) -> batches.Batch:
        padding_side = padding_side or self.settings.get("padding_side", "right")
        truncation_side = truncation_side or self.settings.get("truncation_side", "right")
        batches.check_arguments(
            texts, padding, truncation, max_length, padding_side, truncation_side
        )
        options, limit = Options(add_special_tokens), max_length if truncation else None
        rows = [
            batches.encode_row(self.pipeline, text, options, limit, truncation_side)
            for text in texts
        ]
        if not padding:
            return batches.pad_rows(rows, 0, 0, padding_side)
        width = max_length if padding == "max_length" else max(map(len, rows), default=0)
        return batches.pad_rows(rows, width, self.pad_token()[0], padding_side)

    def pad_token(self) -> tuple[int, str | None]:
        """The id that pads, and a note if the end token has to stand in."""
        roles = self._roles()
        if "pad" in roles:
            return roles["pad"][1], None
        if "eos" in roles:
            token, token_id = roles["eos"]
            return (
                token_id,
                f"It has no pad token, so batches are padded with the end token {token}.",
            )
        raise TokplayError(
            "This tokenizer has neither a pad token nor an end token. Turn padding off, or name "
            'one in tokplay.toml: roles = { pad = "..." }.'
        )

    def chat(
        self,
        messages: Sequence[Mapping[str, Any]],
        *,
        tools: Sequence[Mapping[str, Any]] | None = None,
        add_generation_prompt: bool = True,
    ) -> Chat:
        if not self.settings.get("chat_template"):
            raise TokplayError(
                "This tokenizer has no chat template. Choose an instruction-tuned model's, or add "
                "its tokenizer_config.json or chat_template.jinja."
            )
        from tokplay_core.chat import render_chat  # In the browser, jinja2 is fetched on first use.

        text = render_chat(self.settings, messages, tools, add_generation_prompt)
        return {"text": text, "ids": self.pipeline.encode(text, Options(False)).ids.tolist()}

    def from_parts(self, parts: Sequence[Mapping[str, Any]]) -> str:
        return self._image_spans().from_parts(parts)

    def restore_images(self, text: str, parts: Sequence[Mapping[str, Any] | str]) -> str:
        return self._image_spans().restore_images(text, parts)

    def _image_spans(self) -> ImageSpans:
        if self.pipeline.post_step is None:
            raise TokplayError("Image prompts need the preset qwen-vl. Choose such a tokenizer.")
        return self.pipeline.post_step

    def _roles(self) -> dict[str, tuple[str, int]]:
        return {
            role: (token, token_id)
            for role, token in self.settings.get("roles", {}).items()
            if (token_id := self.vocabulary.id_of(token)) is not None
        }
