"""Bounds on input, set well above real use. docs/reference/limits.md lists them."""

from tokplay_core.errors import TokplayError

MAX_TEXT_CHARACTERS = 10_000_000
MAX_TOKENIZER_BYTES = 200_000_000
MAX_SAMPLE_BYTES = 200_000_000
MAX_JSON_DEPTH = 100
MAX_TOKEN_ID = 5_000_000
MAX_BATCH_CELLS = 20_000_000
MAX_RESULT_TOKENS = 4 * MAX_TEXT_CHARACTERS
MAX_PICTURE_PIXELS = 250_000_000
MAX_PICTURE_TILES = 1_000
MAX_PICTURE_TOKENS = 500_000
MAX_GROWTH = 32
_SPARE_GROWTH = 100_000


def check_growth(before: int, after: int) -> None:
    """Steps that each multiply a text's length must not take it beyond all bounds."""
    if after > min(_SPARE_GROWTH + MAX_GROWTH * before, MAX_RESULT_TOKENS):
        raise TokplayError(
            f"The tokenizer's steps would make {after:,} characters out of {before:,}. The limit "
            f"is {MAX_GROWTH} times as many, and {MAX_RESULT_TOKENS:,} in all. Check its Replace "
            "steps."
        )
