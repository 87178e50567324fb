"""The methods of a tokenizer that work on many texts at once."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tokplay_core.batching import rows as batches
from tokplay_core.batching.chunks import Chunk, Chunker
from tokplay_core.pipeline import Options
from tokplay_core.tokenizer.texts import TextMethods


class BatchMethods(TextMethods):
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

    def chunks(self, text: str, max_tokens: int, *, overlap: int = 0) -> list[Chunk]:
        """Pieces of `text` that each encode to at most `max_tokens`, special tokens included."""
        return list(self.iter_chunks(text, max_tokens, overlap=overlap))

    def iter_chunks(self, text: str, max_tokens: int, *, overlap: int = 0) -> Iterator[Chunk]:
        return iter(Chunker(self.count, text, max_tokens, overlap))
