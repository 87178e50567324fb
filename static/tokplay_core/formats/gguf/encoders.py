"""llama.cpp's WordPiece and Unigram vocabularies, "bert" and "t5"."""

from __future__ import annotations

from array import array
from binascii import b2a_base64

from tokplay_core.export.components import Spec
from tokplay_core.formats.gguf.header import Header
from tokplay_core.formats.gguf.stages import ADD_SPACE, MARK_SPACES, marker_decoder, unsupported
from tokplay_core.formats.gguf.tokens import (
    CONTROL,
    KEY,
    NORMAL,
    UNKNOWN,
    UNUSED,
    USER_DEFINED,
    Tokens,
)
from tokplay_core.formats.sentencepiece import replace
from tokplay_core.limits import MAX_RESULT_TOKENS
from tokplay_core.pipeline.models.unigram import UNKNOWN_PENALTY

_NEVER_CHOSEN = -1e30


def wordpiece_stages(header: Header, tokens: Tokens) -> Spec:
    """The file marks the start of a word with ▁, where BERT's own marks the rest with ##."""
    model = {
        "type": "WordPiece",
        "tokens": tokens.texts,
        "unk_token": tokens.texts[_unknown_id(header, tokens)],
        "max_input_chars_per_word": MAX_RESULT_TOKENS,
    }
    return {
        "model": model,
        "normalizer": {"type": "LlamaBertNormalizer"},
        "pre_tokenizer": {"type": "LlamaBertPreTokenizer"},
        "decoder": marker_decoder(prefixed=True),
    }


def unigram_stages(header: Header, tokens: Tokens) -> Spec:
    prefixed = header.get(KEY + "add_space_prefix", bool, False)
    squeezed = header.get(KEY + "remove_extra_whitespaces", bool, False)
    normalizers = [*_rules(header, tokens), *_spacing(prefixed=prefixed, squeezed=squeezed)]
    return {
        "model": _unigram(header, tokens),
        "normalizer": {"type": "Sequence", "normalizers": normalizers},
        "decoder": marker_decoder(prefixed=prefixed or squeezed),
    }


def _unknown_id(header: Header, tokens: Tokens) -> int:
    if "unk" not in tokens.roles:
        raise header.damaged("it has no unknown token")
    return tokens.roles["unk"]


def _unigram(header: Header, tokens: Tokens) -> Spec:
    texts: list[str | None] = list(tokens.texts)
    scores = tokens.scores()
    normal = [score for score, kind in zip(scores, tokens.types, strict=True) if kind == NORMAL]
    for number, kind in enumerate(tokens.types):
        if kind == USER_DEFINED:
            scores[number] = 0.0
        elif kind in (CONTROL, UNKNOWN):
            texts[number] = None  # It is an added token only.
        elif kind not in (NORMAL, UNUSED):
            scores[number] = _NEVER_CHOSEN
    [unknown_score] = array("f", [min(normal, default=0) - UNKNOWN_PENALTY])  # In 32 bits.
    return {
        "type": "Unigram",
        "tokens": texts,
        "scores": scores,
        "unk_id": _unknown_id(header, tokens),
        "unk_score": unknown_score,
    }


def _rules(header: Header, tokens: Tokens) -> list[Spec]:
    kinds = zip(tokens.texts, tokens.types, strict=True)
    kept = [text for text, kind in kinds if kind == USER_DEFINED]
    if not all(map(str.isascii, kept)):
        # llama.cpp then cuts other characters that start with the same byte in two.
        raise unsupported(header, "is a Unigram model with a user-defined token outside ASCII")
    rules = bytes(byte & 0xFF for byte in header.numbers(KEY + "precompiled_charsmap", "Bb"))
    encoded = b2a_base64(rules, newline=False).decode()
    return [{"type": "LongestRule", "precompiled_charsmap": encoded, "kept": kept}] * bool(rules)


def _spacing(*, prefixed: bool, squeezed: bool) -> list[Spec]:
    if squeezed:
        trim, squeeze = replace("Regex", r"\A +| +\z", ""), replace("Regex", " {2,}", " ")
        return [trim, squeeze, ADD_SPACE, MARK_SPACES]
    if prefixed:  # A text of nothing but spaces gets no prefix.
        return [ADD_SPACE, replace("Regex", r"\A (?= *\z)", ""), MARK_SPACES]
    return [MARK_SPACES]
