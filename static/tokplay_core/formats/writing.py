"""An export as the files that `tokenizers` and transformers load."""

from __future__ import annotations

import json
import re
from itertools import chain
from typing import Any

from tokplay_core.errors import UnsupportedError
from tokplay_core.export.components import Spec
from tokplay_core.export.schema import Export
from tokplay_core.formats.gguf.writing import without_llama_cpp
from tokplay_core.formats.tokenizer_json import rust_float
from tokplay_core.pipeline.added_tokens import FLAGS

GENERIC_CLASS = "PreTrainedTokenizerFast"
"""It runs a tokenizer.json as it is written, where a model's own class may rebuild the pipeline."""

_SETTINGS_IN_CONFIG = (
    "chat_control_tokens",
    "model_input_names",
    "model_max_length",
    "padding_side",
    "sanitize_control_tokens",
    "split_special_tokens",
    "truncation_side",
)
_MODEL_OPTIONS = (
    "byte_fallback",
    "continuing_subword_prefix",
    "end_of_word_suffix",
    "fuse_unk",
    "ignore_merges",
    "max_input_chars_per_word",
    "unk_id",
    "unk_token",
)
_ATOM = r"(?:\[(?:\\.|[^\]\\])*\]|\\[pP]\{\w+\}|\\.|.)"
_REPEATED_ATOM = re.compile(rf"({_ATOM})(?:(\{{\d*,?\d*\}})\+)?", re.DOTALL)
_compact = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def in_library_form(export: Export) -> Export:
    """What follows tiktoken or llama.cpp, as the library's components that give the same ids."""
    if export["preset"] and export["preset"]["name"] == "qwen-vl":
        raise UnsupportedError(
            "Qwen-VL's image spans cannot be written in a tokenizer.json. Use Qwen2 or later."
        )
    if export["settings"].get("follows_llama_cpp"):
        return without_llama_cpp(export)
    if export["model"]["type"] != "Ranks":
        return export
    _refuse_shared_ids(export["added_tokens"])
    ids = {token: rank for rank, token in enumerate(export["model"]["tokens"]) if token}
    merges: dict[str, list[int]] = {"left": [], "right": [], "merged": []}
    for token, rank in ids.items():
        for cut in range(1, len(token)):
            if token[:cut] in ids and token[cut:] in ids:
                merges["left"].append(ids[token[:cut]])
                merges["right"].append(ids[token[cut:]])
                merges["merged"].append(rank)
    model = {**export["model"], "type": "BPE", "merges": merges, "ignore_merges": True}
    assert export["pre_tokenizer"] is not None
    split, byte_level = export["pre_tokenizer"]["pretokenizers"]
    pattern = _REPEATED_ATOM.sub(_in_oniguruma, split["pattern"]["FancyRegex"])
    unused = {"add_prefix_space": False, "trim_offsets": False}  # The library insists on them.
    steps = [{**split, "pattern": {"Regex": pattern}}, byte_level | unused]
    return {
        **export,
        "model": model,
        "pre_tokenizer": {"type": "Sequence", "pretokenizers": steps},
        "decoder": {"type": "ByteLevel", **unused},
    }


def _refuse_shared_ids(added: list[Spec]) -> None:
    names: dict[int, str] = {}
    for token in added:
        if (other := names.setdefault(token["id"], token["content"])) != token["content"]:
            raise UnsupportedError(
                f"{other} and {token['content']} share an id, which a tokenizer.json cannot "
                "express. Use the model's own tokenizer.json."
            )


def _in_oniguruma(found: re.Match[str]) -> str:
    """There, `{1,3}+` repeats a repeat where it was possessive, and `^` and `$` are of a line."""
    atom, count = found.groups()
    return f"(?>{atom}{count})" if count else {"^": r"\A", "$": r"\z"}.get(atom, atom)


def tokenizer_json(export: Export) -> str:
    document = {
        "version": "1.0",
        "truncation": None,
        "padding": None,
        "added_tokens": [{"id": token["id"], **_added(token)} for token in export["added_tokens"]],
        "normalizer": export["normalizer"],
        "pre_tokenizer": export["pre_tokenizer"],
        "post_processor": export["post_processor"],
        "decoder": export["decoder"],
        "model": _model(export["model"], export["added_tokens"]),
    }
    if export["model"]["type"] != "Unigram":
        return f"{_compact(document)}\n"
    entries = zip(export["model"]["tokens"], export["model"]["scores"], strict=True)
    listed = ",".join(f"[{_compact(token)},{_literal(score)}]" for token, score in entries)
    return f'{_compact(document).removesuffix("}}")},"vocab":[{listed}]' + "}}\n"


def _literal(score: float) -> str:
    """With digits that the library reads as this very number: the last bit breaks ties."""
    longer = (f"{score:.{digits}e}" for digits in range(16, 20))
    return next((it for it in chain([repr(score)], longer) if rust_float(it) == score), repr(score))


def tokenizer_config(export: Export) -> dict[str, Any]:
    settings: dict[str, Any] = dict(export["settings"])
    config = {name: settings[name] for name in _SETTINGS_IN_CONFIG if name in settings}
    config |= {f"{role}_token": token for role, token in settings.get("roles", {}).items()}
    config["clean_up_tokenization_spaces"] = settings.get("clean_up_spaces", False)
    if isinstance(template := settings.get("chat_template"), dict):
        template = [{"name": name, "template": source} for name, source in template.items()]
    return {
        **settings.get("chat_variables", {}),
        **config,
        **({"chat_template": template} if template else {}),
        "added_tokens_decoder": {token["id"]: _added(token) for token in export["added_tokens"]},
        "tokenizer_class": GENERIC_CLASS,
    }


def _added(token: Spec) -> Spec:
    return {"content": token["content"], **{flag: token.get(flag, False) for flag in FLAGS}}


def _model(spec: Spec, added: list[Spec]) -> Spec:
    tokens = list(spec["tokens"])
    model = {"type": spec["type"], **{name: spec[name] for name in _MODEL_OPTIONS if name in spec}}
    if spec["type"] == "Unigram":
        return model
    listed = {token: number for number, token in enumerate(tokens) if token is not None}
    # The library numbers added tokens after the model's entries, unless they are among them.
    pinned = {token["content"]: token["id"] for token in added if token["id"] < len(tokens)}
    model["vocab"] = listed | spec.get("aliases", {}) | pinned
    if spec["type"] == "BPE":
        pairs = zip(spec["merges"]["left"], spec["merges"]["right"], strict=True)
        model["merges"] = [(tokens[left], tokens[right]) for left, right in pairs]
    return model
