"""Bounds on input, set well above real use. docs/limits.md lists them."""

MAX_TEXT_CHARACTERS = 10_000_000
MAX_TOKENIZER_BYTES = 200_000_000
MAX_JSON_DEPTH = 100
MAX_TOKEN_ID = 5_000_000
MAX_BATCH_CELLS = 20_000_000
