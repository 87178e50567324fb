"""The Tokenize tab: pairs and split words, the decoded text, and what changes a count unseen."""

from typing import Any

from tokplay_core.api.results import Encoded, encoded
from tokplay_core.batching.chunks import cut_chunks
from tokplay_core.codec import Codec
from tokplay_core.encoding import NONE
from tokplay_core.page.drawable import drawable
from tokplay_core.page.typed_input import TypedInput
from tokplay_core.pipeline.added_tokens import SpecialTokens
from tokplay_core.quality.review import review_encoding
from tokplay_core.work import Work

_BETWEEN_TEXTS = "\n"


def detailed(
    tokenizer: Codec, text: str, *, text_pair: str = "", words: bool = False, **options: Any
) -> dict[str, object]:
    """Tokens to draw over both texts as one, with the details that transformers gives for each."""
    typed = TypedInput(text, text_pair, words)
    encoding = tokenizer.encoding(**typed.arguments, **options, details=True)
    columns = ("starts", "ends", "words", "types", "sequences", "special")
    details = {name: getattr(encoding, name).tolist() for name in columns}

    # A template may put the second text first.
    adds = options.get("add_special_tokens", True)
    order = list(dict.fromkeys(tokenizer.text_order(add_special_tokens=adds))) if text_pair else [0]
    texts = [typed.texts[number] for number in order]
    origins = dict(zip(order, [0, len(texts[0].shown) + len(_BETWEEN_TEXTS)], strict=False))
    for at, (number, word) in enumerate(zip(encoding.sequences, encoding.words, strict=True)):
        if word != NONE:
            shift = origins[number] + typed.texts[number].origin_of(word)
            encoding.starts[at] += shift
            encoding.ends[at] += shift
    return {
        "tokens": drawable(_BETWEEN_TEXTS.join(each.shown for each in texts), encoding),
        "characters": sum(len(each.shown) for each in texts),
        "details": details,
    }


def encode(
    tokenizer: Codec, text: str, *, text_pair: str = "", words: bool = False, **options: Any
) -> Encoded:
    """What the tab exports."""
    encoding = tokenizer.encoding(**TypedInput(text, text_pair, words).arguments, **options)
    return encoded(tokenizer, encoding, details=options.get("details", False))


def chunks(tokenizer: Codec, text: str, max_tokens: int, **options: Any) -> Work[list[list[int]]]:
    """Each chunk's start, end and number of tokens. The page has the text."""
    found = []
    for chunk in cut_chunks(tokenizer, text, max_tokens, **options):
        found.append([chunk["start"], chunk["end"], chunk["tokens"]])
        yield chunk["end"] / len(text)
    return found


def review(
    tokenizer: Codec,
    text: str,
    *,
    text_pair: str = "",
    words: bool = False,
    add_special_tokens: bool = True,
    special_tokens: SpecialTokens = None,
    skip_special_tokens: bool = False,
) -> dict[str, object]:
    encoding = tokenizer.encoding(
        **TypedInput(text, text_pair, words).arguments,
        add_special_tokens=add_special_tokens,
        special_tokens=special_tokens,
    )
    return review_encoding(
        tokenizer,
        text,
        encoding,
        words=words,
        add_special_tokens=add_special_tokens,
        special_tokens=special_tokens,
        skip_special_tokens=skip_special_tokens,
    )
