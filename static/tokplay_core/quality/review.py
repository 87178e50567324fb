"""What a count does not show: text that does not decode as it was, and a doubled start token."""

from itertools import product

from tokplay_core.codec import Codec
from tokplay_core.encoding import Encoding
from tokplay_core.pipeline.added_tokens import SpecialTokens

_EXCERPT = 16
_AGREEMENT = 3


def review_encoding(
    tokenizer: Codec,
    text: str,
    encoding: Encoding,
    *,
    words: bool = False,
    add_special_tokens: bool = True,
    special_tokens: SpecialTokens = None,
    skip_special_tokens: bool = False,
) -> dict[str, object]:
    """The options are those with which `text` became `encoding`."""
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
