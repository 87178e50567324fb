"""Takes settings from the files that come with a vocabulary. None changes a text's ids."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from tokplay_core.errors import TokplayError
from tokplay_core.export.schema import Settings
from tokplay_core.formats.roles import ROLES
from tokplay_core.parsing import decode_text, parse_json
from tokplay_core.vision.processors import CONFIG_FILES, picture_setting

# transformers writes 1e30 for "unknown", and takes any length above 1e20 to mean that.
_NO_MAXIMUM = 1e20


def read_object(data: bytes, name: str) -> dict[str, Any]:
    document = parse_json(decode_text(data, name), name)
    if not isinstance(document, dict):
        raise TokplayError(f"{name} is not a JSON object. Use the model's own file.")
    return document


def length_settings(model_max_length: object) -> Settings:
    if isinstance(model_max_length, int | float) and 1 < model_max_length <= _NO_MAXIMUM:
        return {"model_max_length": int(model_max_length)}
    return {}


def apply_model_files(settings: Settings, files: Mapping[str, bytes]) -> None:
    """Add what the model's own files say, given by their usual names in lower case."""
    with suppress(KeyError, TokplayError):  # The tokenizer can do without it.
        settings.update(_size_settings(read_object(files["config.json"], "config.json")))
    for name in filter(files.__contains__, ("config.json", "generation_config.json")):
        settings.update(_stop_settings(files[name], name))
    # sentence-transformers cuts at this length, whatever the others say.
    if (name := "sentence_bert_config.json") in files:
        settings.update(length_settings(read_object(files[name], name).get("max_seq_length")))
    settings.update(_picture_settings(files, settings))


def _size_settings(config: Mapping[str, Any]) -> Settings:
    for part in (config, config.get("text_config")):
        if isinstance(part, dict) and type(part.get("vocab_size")) is int:
            return {"model_vocab_size": part["vocab_size"]}
    return {}


def _stop_settings(data: bytes, name: str) -> Settings:
    """From config.json, or generation_config.json. A damaged one gives an empty list."""
    unreadable: Settings = {"stop_ids": [], "stop_ids_file": name}
    try:
        config = read_object(data, name)
    except TokplayError:
        return unreadable
    for part in (config, config.get("text_config")):
        if isinstance(part, dict) and (stated := part.get("eos_token_id")) not in (None, []):
            listed = stated if isinstance(stated, list) else [stated]
            if any(type(it) is not int for it in listed):
                return unreadable
            return {"stop_ids": listed, "stop_ids_file": name}
    return {}


def _picture_settings(files: Mapping[str, bytes], settings: Settings) -> Settings:
    try:
        configs = {name: read_object(files[name], name) for name in CONFIG_FILES if name in files}
        if not (setting := picture_setting(configs, settings.get("chat_variables", {}))):
            return {}
        found: Settings = {"pictures": setting}
        # A processor prefers this file to the tokenizer's template, which may know only text.
        if (name := "chat_template.json") in files:
            template = template_of(read_object(files[name], name), name)
            if isinstance(template, str) and template != settings.get("chat_template"):
                found["picture_chat_template"] = template
    except TokplayError as error:  # The tokenizer works all the same on text.
        return {"pictures": {"refusal": str(error)}}
    return found


def apply_tokenizer_config(settings: Settings, config: Mapping[str, Any], name: str) -> None:
    for key, value in config.items():
        token = value.get("content") if isinstance(value, dict) else value
        if key.endswith("_token") and isinstance(token, str):
            settings.setdefault("chat_variables", {})[key] = token
            if (role := key.removesuffix("_token")) in ROLES:
                settings.setdefault("roles", {})[role] = token
    if config.get("padding_side") == "left":
        settings["padding_side"] = "left"
    if config.get("truncation_side") == "left":
        settings["truncation_side"] = "left"
    if isinstance(inputs := config.get("model_input_names"), list):
        settings["model_input_names"] = list(map(str, inputs))
    if config.get("sanitize_control_tokens"):
        settings["sanitize_control_tokens"] = True
        if isinstance(control_tokens := config.get("chat_control_tokens"), list):
            settings["chat_control_tokens"] = list(map(str, control_tokens))
    settings.update(length_settings(config.get("model_max_length", config.get("max_len"))))
    if template := template_of(config, name):
        settings["chat_template"] = template


def template_of(config: Mapping[str, Any], name: str) -> str | dict[str, str] | None:
    """From a tokenizer_config.json, or a processor's chat_template.json."""
    match config.get("chat_template"):
        case None:
            return None
        case str(source):
            return source
        case [*named] if all(map(_is_named_template, named)):
            return {entry["name"]: entry["template"] for entry in named}
    raise TokplayError(f"The chat_template in {name} is not text. Fix or remove it.")


def template_in_file(data: bytes, name: str) -> str:
    """The template that a user points to: a .jinja file, or the one in a config."""
    if name.lower().endswith(".json"):
        found = template_of(read_object(data, name), name)
        source = found.get("default") if isinstance(found, dict) else found
    else:
        source = decode_text(data, name)
    if not source or "{" not in source or "\0" in source:
        raise TokplayError(
            f"{name} holds no chat template. Give a .jinja file, or a tokenizer_config.json "
            "that has one."
        )
    return source


def _is_named_template(entry: Any) -> bool:
    return isinstance(entry, dict) and all(
        isinstance(entry.get(key), str) for key in ("name", "template")
    )
