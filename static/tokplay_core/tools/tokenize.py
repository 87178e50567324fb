"""The Tokenize tab: pairs and split words, the decoded text, and what changes a count unseen."""

from collections.abc import Generator
from itertools import product
from typing import Any

from tokplay_core.encoding import NONE
from tokplay_core.pipeline.added_tokens import SpecialTokens
from tokplay_core.tokenizer import Tokenizer
from tokplay_core.tokenizer.texts import Encoded
from tokplay_core.tools.drawable import drawable
from tokplay_core.tools.typed_input import TypedInput

_BETWEEN_TEXTS = "\n"
_EXCERPT = 16
_AGREEMENT = 3


def detailed(
    tokenizer: Tokenizer, text: str, *, text_pair: str = "", words: bool = False, **options: Any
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
    tokenizer: Tokenizer, text: str, *, text_pair: str = "", words: bool = False, **options: Any
) -> Encoded:
    """What the tab exports."""
    return tokenizer.encode(**TypedInput(text, text_pair, words).arguments, **options)


def chunks(
    tokenizer: Tokenizer, text: str, max_tokens: int, overlap: int
) -> Generator[float, None, list[list[int]]]:
    """Each chunk's start, end and number of tokens. The page has the text."""
    found = []
    for chunk in tokenizer.iter_chunks(text, max_tokens, overlap=overlap):
        found.append([chunk["start"], chunk["end"], chunk["tokens"]])
        yield chunk["end"] / len(text)
    return found


def review(
    tokenizer: Tokenizer,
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
    ids, ends = encoding.ids.tolist(), encoding.ends
    decoded = tokenizer.decode(ids, skip_special_tokens=skip_special_tokens)
    change = None
    # A list of words has no spacing to get back.
    if decoded != text and not words:
        own_ids = tokenizer.body(text, special_tokens=special_tokens).ids.tolist()
        change = _first_change(text, tokenizer.decode(own_ids))
    # Only a template's token ends at 0.
    doubled = add_special_tokens and len(ids) > 1 and ids[0] == ids[1] and ends[0] == 0 < ends[1]
    unknown, token = tokenizer.unknown_id, tokenizer.id_to_token
    return {
        "decoded": decoded,
        "change": change,
        "unknown": None if unknown is None else {"id": unknown, "token": token(unknown)},
        "doubled": token(ids[0]) if doubled else None,
    }


def _first_change(text: str, decoded: str) -> dict[str, object] | None:
    """Where the two first differ, and the shortest stretches after which they agree again."""
    if text == decoded:
        return None
    differences = (at for at, (a, b) in enumerate(zip(text, decoded, strict=False)) if a != b)
    at = next(differences, min(len(text), len(decoded)))
    typed, decoded = text[at:], decoded[at:]
    for lost, gained in sorted(product(range(_EXCERPT + 1), repeat=2), key=sum):
        if typed[lost : lost + _AGREEMENT] == decoded[gained : gained + _AGREEMENT]:
            typed, decoded = typed[:lost], decoded[:gained]
            break
    return {"at": at, "typed": _excerpt(typed), "decoded": _excerpt(decoded)}


def _excerpt(text: str) -> str:
    return text if len(text) <= _EXCERPT else f"{text[:_EXCERPT]}…"
