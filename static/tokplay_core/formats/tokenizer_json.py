"""Reads the `tokenizers` library's own file."""

from __future__ import annotations

from collections.abc import Callable
from math import isfinite
from typing import Any

from tokplay_core.errors import TokplayError, UnsupportedError
from tokplay_core.export.components import (
    MALFORMED,
    Spec,
    build_component,
    field,
    malformed,
    with_type,
)
from tokplay_core.export.schema import Export, new_export
from tokplay_core.formats.numbering import list_by_id, number_added_tokens
from tokplay_core.formats.roles import conventional_roles
from tokplay_core.parsing import parse_json
from tokplay_core.pipeline.models.base import SPACE_MARKER
from tokplay_core.pipeline.models.bpe import BPE

_TELLING_KEYS = {"model": dict, "added_tokens": list, "normalizer": dict, "pre_tokenizer": dict}
_TYPE_BY_OLD_FIELD = {
    "merges": "BPE",
    "max_input_chars_per_word": "WordPiece",
    "unk_token": "WordLevel",
    "vocab": "Unigram",
}


def is_tokenizer_json(members: Spec) -> bool:
    model = members.get("model")
    if isinstance(model, dict) and model:  # Other JSON has a "model" too.
        return "vocab" in model or "type" in model
    return any(isinstance(members.get(key), kind) for key, kind in _TELLING_KEYS.items())


def read_tokenizer_json(text: str, name: str, *, live: bool = False) -> Export:
    """`live` says that the text comes from a loaded tokenizer's `to_str()`, with exact scores."""
    return export_of(parse_json(text, name, None if live else rust_float), name)


def export_of(document: Any, name: str) -> Export:
    _require_tokenizer(document, name)
    try:
        spec = with_type(document["model"], _TYPE_BY_OLD_FIELD)
        model = build_component("model", _MODEL_READERS, spec)
        added = number_added_tokens(field(document, "added_tokens", list, []), model)
        export = new_export(model, added, document)
        export["settings"]["roles"] = conventional_roles(export)
    except MALFORMED as error:
        raise malformed(name, error) from error
    if stored := [setting for setting in ("padding", "truncation") if document.get(setting)]:
        export["notes"].append(f"The {' and '.join(stored)} stored in its file is turned off.")
    if spec.get("dropout"):
        export["notes"].append("BPE dropout is turned off, since it makes the result random.")
    return export


def rust_float(literal: str) -> float:
    """Round as the library's JSON reader does: digits to a float, then a power of ten.

    That can land on a neighbouring double, and so decide a tie in a Unigram model.
    """
    number, _, exponent = literal.lower().partition("e")
    whole, _, fraction = number.lstrip("-").partition(".")
    digits, power = whole + fraction, int(exponent or 0) - len(fraction)
    while int(digits) >= 2**64:
        digits, power = digits[:-1], power + 1
    if abs(power) > 308:
        return float(literal)
    scale = float(f"1e{abs(power)}")
    value = float(int(digits)) * scale if power >= 0 else float(int(digits)) / scale
    return -value if number.startswith("-") else value


def _require_tokenizer(document: Any, name: str) -> None:
    if not isinstance(document, dict) or not isinstance(document.get("model"), dict):
        raise TokplayError(
            f'{name} is JSON without a "model", so not a tokenizer. '
            "Use the model's tokenizer.json."
        )
    if (version := document.get("version", "1.0")) != "1.0":
        raise UnsupportedError(
            f"{name} has the format version {version!r}, and only 1.0 is known. "
            "Save it again with the tokenizers library."
        )


def _copy(spec: Spec, **kinds: type) -> Spec:
    """The type, and those of the named fields that are set."""
    present: Spec = {
        key: field(spec, key, kind) for key, kind in kinds.items() if spec.get(key) is not None
    }
    return {"type": spec["type"], **present}


def _bpe(spec: Spec) -> Spec:
    vocabulary = field(spec, "vocab", dict)
    model = _copy(
        spec,
        unk_token=str,
        continuing_subword_prefix=str,
        end_of_word_suffix=str,
        fuse_unk=bool,
        byte_fallback=bool,
        ignore_merges=bool,
    )
    model |= list_by_id(vocabulary)
    # The library cuts the prefix's length off the right side, whether it is there or not.
    cut = len(model.get("continuing_subword_prefix", "").encode())
    lefts, rights, merged = [], [], []
    for number, merge in enumerate(field(spec, "merges", list), 1):
        if isinstance(merge, str) and merge.startswith("#version"):
            continue
        pair = merge.split(" ") if isinstance(merge, str) else merge
        if len(pair) != 2:
            raise ValueError(f"merge {number}, {merge!r}, is not two tokens")
        left, right = pair
        try:
            lefts.append(vocabulary[left])
            rights.append(vocabulary[right])
            merged.append(vocabulary[left + (right.encode()[cut:].decode() if cut else right)])
        except KeyError as error:
            raise TokplayError(
                f"Merge {number}, {left!r} + {right!r}, needs the token {error}, which is missing "
                "from the vocabulary. Use the vocabulary and merges of one and the same tokenizer."
            ) from None
    model["merges"] = {"left": lefts, "right": rights, "merged": merged}
    model["sticky"] = BPE(model).find_sticky() if SPACE_MARKER in vocabulary else None
    return model


def _unigram(spec: Spec) -> Spec:
    entries = field(spec, "vocab", list)
    model = _copy(spec, unk_id=int, byte_fallback=bool)
    for entry in entries:
        if not (len(entry) == 2 and isinstance(entry[0], str) and isfinite(entry[1])):
            raise ValueError(f"the entry {entry!r} is not a piece and its score")
    if "unk_id" in model and not 0 <= model["unk_id"] < len(entries):
        raise ValueError(f"its unk_id, {model['unk_id']}, is not in the vocabulary")
    return model | {
        "tokens": [piece for piece, _ in entries],
        "scores": [float(score) for _, score in entries],
    }


def _wordpiece(spec: Spec) -> Spec:
    model = _copy(spec, unk_token=str, continuing_subword_prefix=str, max_input_chars_per_word=int)
    return model | list_by_id(field(spec, "vocab", dict))


def _wordlevel(spec: Spec) -> Spec:
    return _copy(spec, unk_token=str) | list_by_id(field(spec, "vocab", dict))


_MODEL_READERS: dict[str, Callable[[Spec], Spec]] = {
    "BPE": _bpe,
    "Unigram": _unigram,
    "WordLevel": _wordlevel,
    "WordPiece": _wordpiece,
}
