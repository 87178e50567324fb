"""The methods of a tokenizer that make many rows: batches, windows and chunks."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from tokplay_core.errors import TokplayError
from tokplay_core.tokenizer.texts import TextMethods

if TYPE_CHECKING:  # Most visits make no batch, so its modules are imported on first use.
    from tokplay_core.batching.chunks import Chunk
    from tokplay_core.batching.padding import Batch


class BatchMethods(TextMethods):
    def batch(
        self,
        texts: Sequence[str],
        *,
        text_pairs: Sequence[str] | None = None,
        padding: bool | str = True,
        truncation: bool | str = True,
        max_length: int = 256,
        stride: int = 0,
        return_overflowing_tokens: bool = False,
        padding_side: str | None = None,
        truncation_side: str | None = None,
        add_special_tokens: bool = True,
        details: bool = False,
    ) -> Batch:
        """Texts or pairs as rows of ids, truncated and padded as transformers does it.

        >>> bert.batch(["Hi", "Hi there"])["attention_mask"]
        [[1, 1, 1, 0], [1, 1, 1, 1]]
        """
        from tokplay_core.batching.checks import check_choice, check_count, choose_side, pair_up
        from tokplay_core.batching.padding import pad_rows, padding_for
        from tokplay_core.batching.rows import encode_rows
        from tokplay_core.batching.truncation import STRATEGIES, Truncation

        samples = pair_up(texts, text_pairs)
        check_choice("padding", padding, (True, False, "longest", "max_length"))
        check_choice("truncation", truncation, (True, False, *STRATEGIES))
        check_count("max_length", max_length, 0)
        check_count("stride", stride, 0)
        padding_side = choose_side(self.settings, "padding_side", padding_side)
        truncation_side = choose_side(self.settings, "truncation_side", truncation_side)
        if truncation == "only_second" and text_pairs is None:
            raise TokplayError(
                'truncation is "only_second", but there are no text_pairs. Give them, or set '
                "truncation to true."
            )
        cut = None
        if truncation:
            self._check_stride(stride, max_length, add_special_tokens)
            strategy = truncation if isinstance(truncation, str) else "longest_first"
            cut = Truncation(
                strategy, max_length, truncation_side, stride, return_overflowing_tokens
            )

        rows = list(
            encode_rows(self, samples, cut, add_special_tokens=add_special_tokens, details=details)
        )
        filling = padding_for(self, rows, padding, max_length, padding_side)
        batch = pad_rows(rows, filling, details=details)
        if return_overflowing_tokens:
            batch["overflow_to_sample_mapping"] = [row.sample for row in rows]
        return batch

    def chunks(self, text: str, max_tokens: int, *, overlap: int = 0) -> list[Chunk]:
        """Pieces of `text` that each encode to at most `max_tokens`, special tokens included.

        >>> [chunk["text"] for chunk in bert.chunks("It rains. We stay in.", 7)]
        ['It rains. ', 'We stay in.']
        """
        return list(self.iter_chunks(text, max_tokens, overlap=overlap))

    def iter_chunks(self, text: str, max_tokens: int, *, overlap: int = 0) -> Iterator[Chunk]:
        from tokplay_core.batching.chunks import Chunker

        return iter(Chunker(self.count, text, max_tokens, overlap))

    def _check_stride(self, stride: int, max_length: int, add_special_tokens: bool) -> None:
        """A stride that no text could be windowed by is refused even where all of them fit."""
        room = max_length - (self.added_count() if add_special_tokens else 0)
        if stride > room and max_length >= self.added_count():
            raise TokplayError(
                f"stride is {stride:,}, but max_length of {max_length:,} leaves room for only "
                f"{room:,} tokens of text. Lower stride, or raise max_length."
            )
