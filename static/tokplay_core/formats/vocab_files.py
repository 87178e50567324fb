"""Reads vocab.txt, and vocab.json with merges.txt, as `tokenizers`' own two classes for them do.

Those are BertWordPieceTokenizer and ByteLevelBPETokenizer. The files hold no other settings.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

from tokplay_core.errors import TokplayError
from tokplay_core.export.components import Spec
from tokplay_core.export.schema import Export
from tokplay_core.formats.tokenizer_json import export_of
from tokplay_core.unicode.tables import members

_BERT_TOKENS = ("[UNK]", "[SEP]", "[CLS]", "[PAD]", "[MASK]")
_CAPITALIZED = re.compile(r"(##)?[A-Z]")
_SAFER = "For the model's own settings, use its tokenizer.json."


def is_vocab_txt(lines: list[str]) -> bool:
    return "[UNK]" in lines and not any(" " in line.strip() for line in lines)


def is_vocab_json(opening: Spec) -> bool:
    ids = [value for value in opening.values() if value is not None]
    return bool(ids) and all(type(value) is int for value in ids)


def is_merges(lines: list[str]) -> bool:
    return next(filter(None, lines), "").startswith("#version:")


def is_cased(tokens: Iterable[str]) -> bool:
    """A model that lower-cases its text has no use for entries with capitals."""
    return any(map(_CAPITALIZED.match, tokens))


def wordpiece_export(text: str, name: str, *, lowercase: bool | None = None) -> Export:
    lines = text.removesuffix("\n").split("\n")
    spaces = members("whitespace")  # Python's own include four control characters.
    vocabulary = {line.rstrip(spaces): number for number, line in enumerate(lines)}
    if missing := [token for token in _BERT_TOKENS[:3] if token not in vocabulary]:
        raise TokplayError(
            f"{name} has no line {missing[0]}, so it is not a BERT vocabulary. "
            "Give the model's folder, or its tokenizer.json."
        )
    if lowercase is None:
        lowercase = not is_cased(vocabulary)
    document = {
        "added_tokens": [
            {"content": token, "special": True} for token in _BERT_TOKENS if token in vocabulary
        ],
        "normalizer": {
            "type": "BertNormalizer",
            "clean_text": True,
            "handle_chinese_chars": True,
            "lowercase": lowercase,
        },
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {
            "type": "BertProcessing",
            "sep": ["[SEP]", vocabulary["[SEP]"]],
            "cls": ["[CLS]", vocabulary["[CLS]"]],
        },
        "decoder": {"type": "WordPiece", "prefix": "##", "cleanup": True},
        "model": {
            "type": "WordPiece",
            "vocab": vocabulary,
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
        },
    }
    export = export_of(document, name)
    case = "is lower-cased and loses its accents" if lowercase else "keeps its case and accents"
    export["notes"].append(
        f"A vocab.txt holds no settings, so BERT's are assumed: text {case}, and gets [CLS] and "
        f"[SEP]. {_SAFER}"
    )
    return export


def merge_lines(text: str) -> list[str]:
    """A byte-level token has no whitespace in it, so any around a merge can go."""
    return list(filter(None, map(str.strip, text.splitlines())))


def byte_level_export(vocabulary: Any, merges: str, name: str) -> Export:
    if any(token.endswith("</w>") for token in vocabulary):
        raise TokplayError(
            f"{name} marks the ends of words with </w>, so it is not a byte-level vocabulary like "
            "GPT-2's. Give the model's folder, or its tokenizer.json."
        )
    byte_level = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": False}
    document = {
        "pre_tokenizer": byte_level,
        "post_processor": byte_level,
        "decoder": byte_level,
        "model": {"type": "BPE", "vocab": vocabulary, "merges": merge_lines(merges)},
    }
    export = export_of(document, name)
    export["notes"].append(
        "vocab.json and merges.txt hold no settings, so a byte-level BPE like GPT-2's is assumed, "
        f"with no special tokens and no space added before the text. {_SAFER}"
    )
    return export
