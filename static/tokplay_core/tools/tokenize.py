"""The Tokenize tab: the decoded text, and what changes a count unseen."""

from typing import Any

from tokplay_core.document import Document
from tokplay_core.errors import TokplayError
from tokplay_core.formats.files import decode_text
from tokplay_core.limits import MAX_TEXT_CHARACTERS
from tokplay_core.pipeline import Options
from tokplay_core.tokenizer import Tokenizer

_EXCERPT = 16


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
    special_tokens: Any = None,
    skip_special_tokens: bool = False,
) -> dict[str, object]:
    options = Options(add_special_tokens=add_special_tokens, special_tokens=special_tokens)
    template = Document(tokenizer, options)
    ids = tokenizer.pipeline.encode(text, options).ids.tolist()
    text_ids = ids[len(template.prefix_ids) : len(ids) - len(template.suffix_ids)]
    doubled = bool(text_ids) and text_ids[0] in template.prefix_ids
    return {
        "decoded": tokenizer.decode(ids, skip_special_tokens=skip_special_tokens),
        "change": _first_change(text, tokenizer.decode(text_ids)),
        "unknown": _unknown_token(tokenizer),
        "doubled": tokenizer.id_to_token(text_ids[0]) if doubled else None,
    }


def _unknown_token(tokenizer: Tokenizer) -> object:
    """GPT-2 gives the role to its end token, but never falls back on it: hence the kind."""
    role = tokenizer.info()["roles"].get("unk")
    return role if role and tokenizer.vocabulary.kind(role["id"]) == "unknown" else None


def _first_change(text: str, decoded: str) -> dict[str, object] | None:
    if text == decoded:
        return None
    at = _shared_start(text, decoded)
    typed, decoded = text[at:], decoded[at:]
    same_end = _shared_start(typed[::-1], decoded[::-1])
    return {
        "at": at,
        "typed": _excerpt(typed[: len(typed) - same_end]),
        "decoded": _excerpt(decoded[: len(decoded) - same_end]),
    }


def _shared_start(left: str, right: str) -> int:
    differences = (at for at, (a, b) in enumerate(zip(left, right, strict=False)) if a != b)
    return next(differences, min(len(left), len(right)))


def _excerpt(text: str) -> str:
    return text if len(text) <= _EXCERPT else f"{text[:_EXCERPT]}…"
