"""The ids that every library's answers are checked against."""

from functools import cache, partial

import tiktoken
import tokenizers

from tests.bench.stage import json_of


@cache
def reference_encoder(name):
    """A function from a text to its ids, with no special tokens added."""
    if name == "o200k":
        return partial(tiktoken.get_encoding("o200k_base").encode, allowed_special="all")
    tokenizer = tokenizers.Tokenizer.from_file(str(json_of(name)))
    tokenizer.no_truncation()
    return lambda text: tokenizer.encode(text, add_special_tokens=False).ids
