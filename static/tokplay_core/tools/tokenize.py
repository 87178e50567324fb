"""The Tokenize tab: the decoded text, and what changes a count unseen."""

from itertools import product

from tokplay_core.errors import TokplayError
from tokplay_core.formats.files import decode_text
from tokplay_core.limits import MAX_TEXT_CHARACTERS
from tokplay_core.pipeline import Options
from tokplay_core.pipeline.added_tokens import SpecialTokens
from tokplay_core.pipeline.processors import Fixed
from tokplay_core.tokenizer import Tokenizer

_EXCERPT = 16
_AGREEMENT = 3


def read_text(data: bytes, name: str) -> str:
    """A text file's characters. One that is too long is refused before it replaces any text."""
    text = decode_text(data, name)
    if len(text) > MAX_TEXT_CHARACTERS:
        raise TokplayError(
            f"{name} has {len(text):,} characters, and the limit is {MAX_TEXT_CHARACTERS:,}. "
            "Open a part of it."
        )
    return text


def review(
    tokenizer: Tokenizer,
    text: str,
    *,
    add_special_tokens: bool = True,
    special_tokens: SpecialTokens = None,
    skip_special_tokens: bool = False,
) -> dict[str, object]:
    pipeline = tokenizer.pipeline
    body = pipeline.encode_body(text, Options(add_special_tokens, special_tokens))
    text_ids = body.ids.tolist()
    ids = pipeline.post_process(body, add_special_tokens).ids.tolist()
    opening = pipeline.post_processor.layout(add_special_tokens)[:1]
    doubled = any(isinstance(item, Fixed) and [item.id] == text_ids[:1] for item in opening)
    unknown, token = pipeline.model.unknown_id, tokenizer.id_to_token
    return {
        "decoded": tokenizer.decode(ids, skip_special_tokens=skip_special_tokens),
        "change": _first_change(text, tokenizer.decode(text_ids)),
        "unknown": None if unknown is None else {"id": unknown, "token": token(unknown)},
        "doubled": token(text_ids[0]) if doubled else None,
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
