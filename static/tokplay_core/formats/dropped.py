"""Reads the files that a visitor gives the page."""

from __future__ import annotations

from binascii import crc32
from typing import Any

from tokplay_core.errors import TokplayError
from tokplay_core.formats.export import Export, Settings
from tokplay_core.formats.files import check_tokenizer_file, decode_text, parse_json
from tokplay_core.formats.ranks import parse_ranks, ranks_export
from tokplay_core.formats.roles import ROLES
from tokplay_core.formats.tiktoken_encodings import ENCODINGS, QWEN_CHECKSUM
from tokplay_core.formats.tokenizer_json import export_of, rust_float
from tokplay_core.presets import qwen_vl

_CONFIG = "tokenizer_config"
_COMPANIONS = (
    _CONFIG,
    "chat_template",
    "special_tokens_map",
    "added_tokens",
    "config",
    "generation_config",
    "merges",
    "vocab",
)


def read_dropped(files: dict[str, bytes], *, pattern: str | None = None) -> Export:
    """One tokenizer.json or ranks file, under any name, and the settings that came with it."""
    name = _main_file(list(files))
    data = files[name]
    check_tokenizer_file(name, len(data), data[:16])
    if name.lower().endswith(".model") and data.startswith(b"\n"):
        raise TokplayError(
            f"{name} is a SentencePiece model, which the page cannot convert. Use the model's "
            "tokenizer.json, or give its folder to `tokplay build`."
        )
    text = decode_text(data, name)
    if name.lower().endswith(".json") or text.lstrip().startswith("{"):
        export = export_of(parse_json(text, name, rust_float), name)
        export["reference"] = {"library": "tokenizers"}
    else:
        export = _read_ranks(text, name, pattern)
        export["reference"] = {"library": "tiktoken"}
    for other in sorted(files, key=lambda other: not other.lower().startswith(_CONFIG)):
        if other.lower().endswith(".jinja"):
            export["settings"]["chat_template"] = decode_text(files[other], other)
        elif other.lower().startswith((_CONFIG, "chat_template")):
            _read_config(
                export["settings"], parse_json(decode_text(files[other], other), other), other
            )
    return export


def _main_file(names: list[str]) -> str:
    if not names:
        raise TokplayError("No file was given. Pick a tokenizer.json or a .tiktoken file.")
    others = [name for name in names if not name.lower().startswith(_COMPANIONS)]
    for preferred in (
        [name for name in others if name.lower() == "tokenizer.json"],
        [name for name in others if name.lower().endswith((".json", ".tiktoken"))],
        [name for name in others if not name.lower().endswith(".jinja")],
    ):
        if len(preferred) > 1:
            raise TokplayError(
                f"Both {preferred[0]} and {preferred[1]} were given. Add one at a time."
            )
        if preferred:
            return preferred[0]
    # Reading it either works after all, or says what it is instead.
    return max(names, key=lambda name: name.lower().endswith(".json"))


def _read_ranks(text: str, name: str, pattern: str | None) -> Export:
    ranks = parse_ranks(text, name)
    checksum = crc32(b"\n".join(sorted(ranks, key=ranks.__getitem__)))
    if checksum == QWEN_CHECKSUM and not pattern:
        return qwen_vl.build(ranks)
    known_pattern, special_tokens = ENCODINGS.get(checksum, (None, {}))
    if not (pattern := pattern or known_pattern):
        raise TokplayError(
            f"{name} is not one of tiktoken's own encodings, and a ranks file does not hold the "
            "pattern that splits text into words. Enter its pattern (pat_str in the model's code)."
        )
    return ranks_export(ranks, pattern=pattern, special_tokens=special_tokens)


def _read_config(settings: Settings, config: Any, name: str) -> None:
    """Take the template and the roles. The rest would make it differ from `tokenizers`."""
    if not isinstance(config, dict):
        raise TokplayError(f"{name} is not a JSON object. Use the model's own file.")
    variables = settings.setdefault("chat_variables", {})
    for key, value in config.items():
        token = value.get("content") if isinstance(value, dict) else value
        if key.endswith("_token") and isinstance(token, str):
            variables[key] = token
            if (role := key.removesuffix("_token")) in ROLES:
                settings.setdefault("roles", {})[role] = token
    if config.get("padding_side") == "left":
        settings["padding_side"] = "left"
    if config.get("truncation_side") == "left":
        settings["truncation_side"] = "left"
    match config.get("chat_template"):
        case None:
            pass
        case str(source):
            settings["chat_template"] = source
        case [*named] if all(_is_named_template(entry) for entry in named):
            settings["chat_template"] = {entry["name"]: entry["template"] for entry in named}
        case _:
            raise TokplayError(f"The chat_template in {name} is not text. Mend or remove it.")


def _is_named_template(entry: Any) -> bool:
    return isinstance(entry, dict) and all(
        isinstance(entry.get(key), str) for key in ("name", "template")
    )
