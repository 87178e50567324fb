"""What happens to a rendered prompt before it is tokenized."""

from __future__ import annotations

import re
from bisect import bisect_right

from tokplay_core.chat.render import Rendering
from tokplay_core.codec import Codec
from tokplay_core.unicode.text import accept_text

_SURROGATE_PAIR = re.compile("[\ud800-\udbff][\udc00-\udfff]")


def finished(tokenizer: Codec, rendering: Rendering) -> Rendering:
    return _with_start_token(tokenizer, _with_whole_characters(rendering))


def _with_start_token(tokenizer: Codec, rendering: Rendering) -> Rendering:
    """llama.cpp's server gives a prompt the file's start token, if the template has not."""
    if not tokenizer.settings.get("follows_llama_cpp"):
        return rendering
    start, start_id = tokenizer.roles().get("bos", ("", None))
    if rendering.text.startswith(start) or tokenizer.encoding("").ids[:1].tolist() != [start_id]:
        return rendering
    return rendering.rewritten(start + rendering.text, lambda at: at + len(start))


def _with_whole_characters(rendering: Rendering) -> Rendering:
    text = accept_text(rendering.text)
    if text == rendering.text:
        return rendering
    joined = [pair.end() for pair in _SURROGATE_PAIR.finditer(rendering.text)]
    return rendering.rewritten(text, lambda at: at - bisect_right(joined, at))
