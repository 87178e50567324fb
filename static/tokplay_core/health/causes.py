"""Why even a sound GGUF cuts some texts in another way than the model that it was made from."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from tokplay_core.export.components import Spec
from tokplay_core.export.schema import Export
from tokplay_core.formats.gguf.tokens import ADDED_BY_NAME
from tokplay_core.health.changes import stage_differences
from tokplay_core.health.findings import quote

SUMMARIES = {
    "tokenizer_json": "transformers departs from the model's own tokenizer.json",
    "missing_bytes": "llama.cpp drops the bytes that the vocabulary lacks at a later step",
    "nfc": "llama.cpp does not normalize text to NFC",
    "own_normalizer": "llama.cpp normalizes text in a way of its own",
    "named_tokens": "llama.cpp takes some ordinary entries for special tokens",
}
_NOTHING = {"type": "Sequence", "normalizers": []}
_LONGEST_RULE = {"type": "LongestRule", "kept": []}


class Cause(NamedTuple):
    part: str
    message: str
    details: list[str]
    stages: dict[str, Any]
    """With these, the original would do as the GGUF does."""
    is_breaking: bool = False
    """Whether a text that the model could be trained on now gets other ids."""


def own_file(original: Export, gguf: Export) -> Iterator[Cause]:
    if stages := original["settings"].get("file_stages"):
        rebuilt = stage_differences(stages, original, stages)
        message = (
            "The GGUF follows the model's tokenizer.json, and transformers does not. That matters "
            "only if the model was trained with this version of transformers."
        )
        details = [f"transformers changes {line}" for line in rebuilt]
        yield Cause("tokenizer_json", message, details, stages)


def missing_bytes(original: Export, gguf: Export) -> Iterator[Cause]:
    last = (gguf["pre_tokenizer"] or {}).get("pretokenizers", [{}])[-1]
    if last.get("behavior") == "Removed" and original["pre_tokenizer"]:
        steps = {"type": "Sequence", "pretokenizers": [original["pre_tokenizer"], last]}
        message = "Both drop a byte that has no token, but llama.cpp keeps its neighbours apart."
        yield Cause("missing_bytes", message, [], {"pre_tokenizer": steps})


def nfc(original: Export, gguf: Export) -> Iterator[Cause]:
    if (rest := _edited(original["normalizer"], "NFC", _NOTHING)) != original["normalizer"]:
        message = "Texts that are not in NFC are cut differently. Normalize yours first."
        yield Cause("nfc", message, [], {"normalizer": rest}, is_breaking=True)


def own_normalizer(original: Export, gguf: Export) -> Iterator[Cause]:
    """No key of the file has a say in how llama.cpp normalizes for these two models."""
    if original["model"]["type"] == gguf["model"]["type"] == "WordPiece":
        message = "llama.cpp always lowers the case, keeps separate accents, and shortens Hangul."
        stages = {name: gguf.get(name) for name in ("normalizer", "pre_tokenizer", "model")}
    elif gguf["model"]["type"] == "Unigram" and "Precompiled" in str(original["normalizer"]):
        message = "llama.cpp applies the normalization rules to combining marks in another way."
        stages = {"normalizer": _edited(original["normalizer"], "Precompiled", _LONGEST_RULE)}
    else:
        return
    yield Cause("own_normalizer", message, [], stages, is_breaking=True)


def named_tokens(original: Export, gguf: Export) -> Iterator[Cause]:
    names = ADDED_BY_NAME - {token["content"] for token in original["added_tokens"]}
    if named := [token for token in gguf["added_tokens"] if token["content"] in names]:
        message = "llama.cpp makes these entries special by their names, whatever a file says."
        details = [quote(token["content"]) for token in named]
        stages = {"added_tokens": original["added_tokens"] + named}
        yield Cause("named_tokens", message, details, stages, is_breaking=True)


def _edited(spec: Spec | None, kind: str, changes: Spec) -> Spec | None:
    """With `changes` to each normalizer of that kind."""
    if spec and spec.get("type") == "Sequence":
        return spec | {"normalizers": [_edited(it, kind, changes) for it in spec["normalizers"]]}
    return spec | changes if spec and spec.get("type") == kind else spec


CAUSES = (own_file, missing_bytes, nfc, own_normalizer, named_tokens)
