"""Reads Mistral's tekken.json: tiktoken ranks, which come after a block of control tokens."""

from __future__ import annotations

from binascii import a2b_base64
from typing import Any, NamedTuple

from tokplay_core.errors import TokplayError
from tokplay_core.export.components import MALFORMED, Spec, field
from tokplay_core.export.schema import Export
from tokplay_core.formats.ranks import ranks_export, require_all_bytes
from tokplay_core.limits import MAX_TOKEN_ID

START = "<s>"
# Files up to version 7 do not list theirs.
_EARLY_CONTROL_TOKENS = (
    "<unk> <s> </s> [INST] [/INST] [AVAILABLE_TOOLS] [/AVAILABLE_TOOLS] [TOOL_RESULTS] "
    "[/TOOL_RESULTS] [TOOL_CALLS] [IMG] <pad> [IMG_BREAK] [IMG_END] [PREFIX] [MIDDLE] [SUFFIX] "
    "[SYSTEM_PROMPT] [/SYSTEM_PROMPT] [TOOL_CONTENT]"
)
_EARLY_VERSIONS = ("v1", "v2", "v3", "v7")


class Tekken(NamedTuple):
    ranks: dict[bytes, int]
    """Each token's id: its rank, plus the number of control tokens."""
    pattern: str
    control_tokens: dict[str, int]


def is_tekken(members: Spec) -> bool:
    config = members.get("config")
    return isinstance(config, dict) and {"pattern", "default_vocab_size"} <= config.keys()


def parse_tekken(document: Any, name: str) -> Tekken:
    try:
        config = field(document, "config", dict)
        size = field(config, "default_vocab_size", int)
        reserved = field(config, "default_num_special_tokens", int)
        if not 0 < reserved < size <= MAX_TOKEN_ID:
            raise ValueError(f"it cannot have {reserved:,} special tokens among {size:,}")
        # The file holds more ranks than the model uses.
        used = field(document, "vocab", list)[: size - reserved]
        ranks = {
            a2b_base64(entry["token_bytes"], strict_mode=True): token_id
            for token_id, entry in enumerate(used, reserved)
        }
        if len(ranks) != size - reserved:
            raise ValueError(f"it has {len(ranks):,} different ranks, not {size - reserved:,}")
        tekken = Tekken(ranks, field(config, "pattern", str), _control_tokens(document, reserved))
    except MALFORMED as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise TokplayError(
            f"{name} is not a valid tekken.json: {cause}. Download it again."
        ) from error
    require_all_bytes(ranks, name)
    return tekken


def _control_tokens(document: Spec, reserved: int) -> dict[str, int]:
    if document.get("special_tokens") is None and document["config"]["version"] in _EARLY_VERSIONS:
        names = _EARLY_CONTROL_TOKENS.split()
    else:
        names = [
            field(entry, "token_str", str) for entry in field(document, "special_tokens", list)
        ]
    names += [f"<SPECIAL_{number}>" for number in range(len(names), reserved)]
    numbered = {token: number for number, token in enumerate(names)}
    if not len(numbered) == len(names) == reserved or START not in numbered:
        raise ValueError(f"it needs {reserved:,} different special tokens, {START} among them")
    return numbered


def tekken_export(tekken: Tekken) -> Export:
    """As in mistral-common, a text starts with <s>, and cannot spell a control token."""
    ranks, pattern, control_tokens = tekken
    export = ranks_export(ranks, pattern=pattern, special_tokens=control_tokens)

    def started(sequence: str, type_id: int) -> list[Spec]:
        return [
            {"SpecialToken": {"id": START, "type_id": type_id}},
            {"Sequence": {"id": sequence, "type_id": type_id}},
        ]

    export["post_processor"] = {
        "type": "TemplateProcessing",
        "single": started("A", 0),
        "pair": started("A", 0) + started("B", 1),
        "special_tokens": {START: {"id": START, "ids": [control_tokens[START]], "tokens": [START]}},
    }
    export["settings"]["split_special_tokens"] = True
    # In a chat, the template writes control tokens, and the messages still cannot.
    export["settings"]["chats_allow_special_tokens"] = True
    export["settings"]["sanitize_control_tokens"] = True
    export["settings"]["model_input_names"] = ["input_ids", "attention_mask"]
    export["notes"].append(
        "As in Mistral's own library, text such as [INST] is plain text unless you allow "
        "special tokens."
    )
    return export
