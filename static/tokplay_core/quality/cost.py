"""What a text costs, for comparing languages."""

from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError
from tokplay_core.quality import lost_share
from tokplay_core.quality.lost import encode_as_text
from tokplay_core.unicode.text import accept_text


def cost(tokenizer: Codec, text: str) -> dict[str, float] | None:
    """Its tokens, and the share of it that is lost, which makes it only look cheap.

    None if the tokenizer refuses the text: that is no reason to leave out the other languages.
    """
    try:
        text = accept_text(text)
        encoding = encode_as_text(tokenizer, text)
    except TokplayError:
        return None
    return {"tokens": len(encoding), "lost": round(lost_share(tokenizer, text, encoding), 6)}
