"""A GGUF's tokenizer in the components of `tokenizers`.

They give llama.cpp's ids, but for the cases that training/departures.py names.
"""

from __future__ import annotations

import re

from tokplay_core.errors import UnsupportedError
from tokplay_core.export.components import Spec
from tokplay_core.export.schema import Export, Settings
from tokplay_core.formats.sentencepiece import replace
from tokplay_core.pipeline.models.base import SPACE_MARKER
from tokplay_core.regex.llama_cpp import as_oniguruma, class_of
from tokplay_core.unicode.byte_alphabet import ALPHABET, spell
from tokplay_core.unicode.tables import table

LONGEST_WORD = 1000
"""For WordPiece. The library's time grows with the cube of a word's length."""

_LOWEST_SCORE = -10_000.0
_BYTE_LEVEL = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": False}
_STANDS_ALONE = r"\p{P}$+<=>^`|~"


def without_llama_cpp(export: Export) -> Export:
    written: Export = {**export, "settings": _settings(export)}
    match export["model"]["type"]:
        case "BPE":
            _write_bpe(written)
        case "WordPiece":
            _write_wordpiece(written)
        case "Unigram":
            _write_unigram(written)
        case _:
            raise UnsupportedError(
                "This GGUF merges by scores that tie, or from characters that it has no token for. "
                "A tokenizer.json cannot express that. Use the model that it was converted from."
            )
    return written


def _settings(export: Export) -> Settings:
    """transformers would make a role's token special, even the "," that llama.cpp defaults to."""
    settings = export["settings"].copy()
    del settings["follows_llama_cpp"]
    added = {token["content"] for token in export["added_tokens"]}
    settings["roles"] = {role: it for role, it in settings["roles"].items() if it in added}
    settings["chat_variables"] = {f"{role}_token": it for role, it in settings["roles"].items()}
    return settings


def _write_bpe(export: Export) -> None:
    if export["pre_tokenizer"]:
        steps = list(map(_step, export["pre_tokenizer"]["pretokenizers"]))
        export["pre_tokenizer"] = {"type": "Sequence", "pretokenizers": steps}
    if export["decoder"] == {"type": "ByteLevel"}:
        # The library would decode DeepSeek's added token "ü" as the byte that this letter spells.
        added = (token["content"] for token in export["added_tokens"])
        misread = [it for it in added if not it.isascii() and set(it).issubset(ALPHABET)]
        mended = [replace("Regex", rf"\A{re.escape(it)}\z", spell(it.encode())) for it in misread]
        decoders = {"type": "Sequence", "decoders": [*mended, _BYTE_LEVEL]}
        export["decoder"] = decoders if mended else _BYTE_LEVEL


def _step(step: Spec) -> Spec:
    if step["type"] == "ByteLevel":
        return step | _BYTE_LEVEL
    return step | {"pattern": {"Regex": as_oniguruma(step["pattern"]["LlamaRegex"])}}


def _write_wordpiece(export: Export) -> None:
    """Entries keep the file's spelling, in which ▁ starts a word and nothing marks the rest."""
    alone = as_oniguruma(_STANDS_ALONE) + class_of(table("bert_chinese"))
    normalizers = [
        replace("Regex", r"\s", " "),
        replace("Regex", as_oniguruma(r"[\p{Cc}\p{Cf}\p{Co}\x{FFFD}]"), ""),
        # Only the first part of a decomposition is kept, so \x01 marks where a character starts.
        replace("Regex", r"(?m)(?<=.)(?=[^\x00-\x7F])", "\x01"),
        {"type": "NFD"},
        replace("Regex", r"(?<=[^\x01])[^\x00-\x7F]", ""),
        replace("String", "\x01", ""),
        {"type": "Lowercase"},
        # Metaspace puts no ▁ before a word that starts with one.
        replace("Regex", f"(?<![^ {alone}]){SPACE_MARKER}", SPACE_MARKER * 2),
    ]
    words = {"Regex": f"[^ {alone}]+|[{alone}]"}
    steps = [
        {"type": "Split", "pattern": words, "behavior": "Removed", "invert": True},
        {"type": "Metaspace", "replacement": SPACE_MARKER, "split": False},
    ]
    export["normalizer"] = {"type": "Sequence", "normalizers": normalizers}
    export["pre_tokenizer"] = {"type": "Sequence", "pretokenizers": steps}
    export["model"] = export["model"] | {
        "continuing_subword_prefix": "",
        "max_input_chars_per_word": LONGEST_WORD,
    }
    export["settings"]["model_input_names"] = ["input_ids", "token_type_ids", "attention_mask"]


def _write_unigram(export: Export) -> None:
    """The library's list has no gaps, so control tokens are entries that lose to any other cut."""
    model = export["model"]
    tokens, scores = list(model["tokens"]), [max(it, _LOWEST_SCORE) for it in model["scores"]]
    for added in export["added_tokens"]:
        if tokens[added["id"]] is None:
            tokens[added["id"]], scores[added["id"]] = added["content"], _LOWEST_SCORE
    export["model"] = {"type": "Unigram", "tokens": tokens, "scores": scores}
    export["model"]["unk_id"] = model["unk_id"]
    assert export["normalizer"] is not None
    normalizers = list(map(_normalizer, export["normalizer"]["normalizers"]))
    export["normalizer"] = {"type": "Sequence", "normalizers": normalizers}


def _normalizer(spec: Spec) -> Spec:
    if spec["type"] != "LongestRule":
        return spec
    return {"type": "Precompiled", "precompiled_charsmap": spec["precompiled_charsmap"]}
