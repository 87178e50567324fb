"""The results of a tokenizer's methods. They are plain dicts, so they are also JSON."""

from __future__ import annotations

from typing import Any, NotRequired, TypedDict

from tokplay_core.chat.support import has_estimate
from tokplay_core.codec import Codec
from tokplay_core.encoding import Encoding, with_none
from tokplay_core.export.schema import PictureSetting


class Encoded(TypedDict):
    ids: list[int]
    tokens: list[str]
    offsets: list[tuple[int, int]]
    type_ids: NotRequired[list[int]]
    word_ids: NotRequired[list[int | None]]
    sequence_ids: NotRequired[list[int | None]]
    special_tokens_mask: NotRequired[list[int]]


class Chat(TypedDict):
    text: str
    ids: list[int]
    assistant_masks: NotRequired[list[int]]
    labels: NotRequired[list[int]]
    image_tokens: NotRequired[list[int]]
    warnings: NotRequired[list[str]]


class Token(TypedDict):
    token: str
    id: int


class Info(TypedDict):
    model: str
    vocabSize: int
    baseVocabSize: int
    addedTokens: int
    specialTokens: list[Token]
    roles: dict[str, Token]
    reference: dict[str, Any]
    preset: str | None
    hasChatTemplate: bool
    hasChatEstimate: bool
    pictures: PictureSetting | None
    modelMaxLength: int | None
    notes: list[str]


def encoded(codec: Codec, encoding: Encoding, *, details: bool) -> Encoded:
    result: Encoded = {
        "ids": encoding.ids.tolist(),
        "tokens": codec.spell(encoding),
        "offsets": list(zip(encoding.starts, encoding.ends, strict=True)),
    }
    if details:
        result["type_ids"] = encoding.types.tolist()
        result["word_ids"] = with_none(encoding.words)
        result["sequence_ids"] = with_none(encoding.sequences)
        result["special_tokens_mask"] = encoding.special.tolist()
    return result


def info_of(codec: Codec) -> Info:
    vocabulary, export, roles = codec.vocabulary, codec.export, codec.roles()
    added = codec.pipeline.added.tokens
    special = sorted((token.id, token.content) for token in added if token.special)
    stand_in = codec.pad_token()[1] if "eos" in roles else None
    return {
        "model": codec.pipeline.model.name,
        "vocabSize": codec.size,
        "baseVocabSize": vocabulary.base_size,
        "addedTokens": vocabulary.added_size,
        "specialTokens": [{"token": token, "id": token_id} for token_id, token in special],
        "roles": {role: {"token": token, "id": n} for role, (token, n) in roles.items()},
        "reference": dict(export["reference"]),
        "preset": (export["preset"] or {}).get("name"),
        "hasChatTemplate": bool(codec.settings.get("chat_template")),
        "pictures": codec.settings.get("pictures"),
        "hasChatEstimate": has_estimate(codec),
        "modelMaxLength": codec.settings.get("model_max_length"),
        "notes": [*export["notes"], *filter(None, [stand_in])],
    }
