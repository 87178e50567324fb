"""The core's tools take a codec, and users get it wrapped. A test may need either."""

from tokplay.api.arguments import open_source
from tokplay.api.tokenizer import Tokenizer as public

__all__ = ["load_codec", "public"]


def load_codec(source):
    return open_source(source, None)[1]
