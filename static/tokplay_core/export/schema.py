"""What an export holds."""

from __future__ import annotations

from typing import Any, TypedDict

from tokplay_core.export.components import Spec

FORMAT = "tokplay"
VERSION = 3


class PictureSetting(TypedDict, total=False):
    """A processor's class and its values; or why its pictures cannot be counted."""

    processor: str
    config: dict[str, Any]
    refusal: str


class Settings(TypedDict, total=False):
    """What transformers keeps outside `tokenizer.json`."""

    roles: dict[str, str]
    chat_template: str | dict[str, str]
    chat_variables: dict[str, Any]
    pictures: PictureSetting
    picture_chat_template: str
    skipped_tidying: list[str]
    sanitize_control_tokens: bool
    chat_control_tokens: list[str]
    split_special_tokens: bool
    chats_allow_special_tokens: bool
    follows_llama_cpp: bool
    clean_up_spaces: bool
    padding_side: str
    truncation_side: str
    model_max_length: int
    model_input_names: list[str]
    model_vocab_size: int
    stop_ids: list[int]
    stop_ids_file: str
    pad_type_id: int
    skipped_prompt: list[int]
    decode_removes: str
    decode_word_end: str
    decode_blank: int | None
    infill_token: str


class Export(TypedDict):
    format: str
    version: int
    reference: dict[str, Any]
    notes: list[str]
    settings: Settings
    preset: Spec | None
    added_tokens: list[Spec]
    normalizer: Spec | None
    pre_tokenizer: Spec | None
    post_processor: Spec | None
    decoder: Spec | None
    model: Spec


def new_export(model: Spec, added_tokens: list[Spec], stages: Spec) -> Export:
    return {
        "format": FORMAT,
        "version": VERSION,
        "reference": {},
        "notes": [],
        "settings": {},
        "preset": None,
        "added_tokens": added_tokens,
        "normalizer": stages.get("normalizer"),
        "pre_tokenizer": stages.get("pre_tokenizer"),
        "post_processor": stages.get("post_processor"),
        "decoder": stages.get("decoder"),
        "model": model,
    }
