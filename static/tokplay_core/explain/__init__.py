"""A text's way through each stage, by the code that encodes it."""

from tokplay_core.codec import Codec
from tokplay_core.explain.excerpts import excerpt_around
from tokplay_core.explain.stages import Trace
from tokplay_core.pipeline import Options
from tokplay_core.pipeline.added_tokens import RefusedTokenError, SpecialTokens
from tokplay_core.unicode.text import accept_text


def trace(
    tokenizer: Codec,
    text: str,
    *,
    at: int = 0,
    add_special_tokens: bool = True,
    special_tokens: SpecialTokens = None,
) -> dict[str, object]:
    """The stages, words and tokens of the excerpt that holds the character `at`.

    Only `start` and `end` count in the whole text; all other places count in the excerpt.
    """
    text = accept_text(text)
    start, end, exact = excerpt_around(tokenizer.pipeline, text, at)
    # After a safe cut, the character before keeps the stages from seeing the start of a text.
    before = text[max(start - 1, 0) : start] if exact else ""
    try:
        traced = Trace(
            tokenizer, before, text[start:end], Options(add_special_tokens, special_tokens)
        )
    except RefusedTokenError as error:
        raise RefusedTokenError(error.content, error.position + start - len(before)) from None
    return {
        "text": text[start:end],
        "start": start,
        "end": end,
        "length": len(text),
        "exact": exact,
        "stages": traced.stages,
        "words": traced.words,
        "tokens": traced.tokens,
    }
