"""The options that transformers has for cutting and padding rows, checked and put together."""

from __future__ import annotations

from collections.abc import Sequence

from tokplay_core.batching.checks import check_choice, check_count, choose_side
from tokplay_core.batching.padding import Padding, padding_for
from tokplay_core.batching.rows import Row
from tokplay_core.batching.truncation import STRATEGIES, Truncation
from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError


class RowOptions:
    def __init__(
        self,
        tokenizer: Codec,
        *,
        padding: bool | str,
        truncation: bool | str | None,
        max_length: int | None,
        stride: int,
        overflows: bool,
        padding_side: str | None,
        truncation_side: str | None,
    ) -> None:
        if truncation is None:
            truncation = max_length is not None
        check_choice("padding", padding, (True, False, "longest", "max_length"))
        check_choice("truncation", truncation, (True, False, *STRATEGIES))
        check_count("stride", stride, 0)
        if overflows and not truncation:
            raise TokplayError(
                "return_overflowing_tokens keeps what truncation cuts, but nothing is cut. Give "
                "max_length, or turn truncation on."
            )
        if stride and not overflows:
            raise TokplayError(
                "stride is the overlap of the rows that return_overflowing_tokens makes. Turn "
                "that on, or leave stride out."
            )
        self._tokenizer = tokenizer
        self._padding, self._truncation = padding, truncation
        self._stride, self._overflows = stride, overflows
        self._padding_side = choose_side(tokenizer.settings, "padding_side", padding_side)
        self._truncation_side = choose_side(tokenizer.settings, "truncation_side", truncation_side)
        needs_length = truncation or padding == "max_length"
        self._max_length = length_limit(tokenizer, "max_length", max_length) if needs_length else 0

    def cut(self, *, pairs: bool, add_special_tokens: bool) -> Truncation | None:
        if not self._truncation:
            return None
        if self._truncation == "only_second" and not pairs:
            raise TokplayError(
                'truncation is "only_second", but there are no text_pairs. Give them, or set '
                "truncation to true."
            )
        max_length, stride = self._max_length, self._stride
        special = self._tokenizer.added_count(pair=pairs) if add_special_tokens else 0
        if special > max_length:  # The library would cut nothing, and say nothing.
            raise TokplayError(
                f"max_length is {max_length}, and the special tokens alone take {special}. "
                "Raise max_length."
            )
        # A stride that no text could be windowed by is refused even where all of them fit.
        room = max_length - (self._tokenizer.added_count() if add_special_tokens else 0)
        if stride > room:
            raise TokplayError(
                f"stride is {stride:,}, but max_length of {max_length:,} leaves room for only "
                f"{room:,} tokens of text. Lower stride, or raise max_length."
            )
        strategy = self._truncation if isinstance(self._truncation, str) else "longest_first"
        return Truncation(strategy, max_length, self._truncation_side, stride, self._overflows)

    def filling(self, rows: Sequence[Row]) -> Padding:
        return padding_for(
            self._tokenizer, rows, self._padding, self._max_length, self._padding_side
        )


def length_limit(tokenizer: Codec, option: str, given: int | None) -> int:
    """The length that the user gave as `option`, or else the model's own limit."""
    length = tokenizer.settings.get("model_max_length") if given is None else given
    if length is None:
        raise TokplayError(f"This tokenizer's files do not give the model's limit. Give {option}.")
    check_count(option, length, 0)
    return length
