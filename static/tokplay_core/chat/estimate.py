"""The count that OpenAI publishes for its chat models, whose template is not public.

The figures are those of "How to count tokens with tiktoken" in the OpenAI Cookbook. Its notebook
on preparing data for fine-tuning adds the closing tokens to a training row too.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from tokplay_core.chat.messages import (
    LOSS_KEYS,
    Conversation,
    check_conversation,
    from_sharegpt,
    tidy,
)
from tokplay_core.chat.parts import Part, is_picture, naming_picture, parts_of, refuse_media
from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError
from tokplay_core.vision.openai import picture_tokens
from tokplay_core.vision.pictures import size_of

CLOSING = 3

_PER_MESSAGE, _PER_NAME = 3, 1
_PER_TOOL_IN_O200K, _PER_TOOL_IN_CL100K, _AFTER_TOOLS = 7, 10, 12
_BEFORE_PROPERTIES, _PER_PROPERTY, _PER_CHOICE = 3, 3, 3

_TEXT_KEYS = ("role", "content", "name")
# Loss weights, and what a stored answer carries. None of them reaches the model.
_HARMLESS_KEYS = (*LOSS_KEYS, "annotations", "id")
_TEXT_TYPES = ("text", "input_text", "output_text")
_NESTING_KEYS = ("properties", "anyOf", "oneOf", "allOf", "$ref", "$defs", "definitions")
_MODEL_NAME = re.compile(r"(ft:)?(gpt-|chatgpt-|o\d(-|$))")


class MessageCount(NamedTuple):
    role: str
    content: int
    tokens: int
    pictures: list[int]


class Estimate(NamedTuple):
    messages: list[MessageCount]
    tools: int

    @property
    def tokens(self) -> int:
        return sum(message.tokens for message in self.messages) + self.tools + CLOSING

    @property
    def image_tokens(self) -> list[int]:
        return [tokens for message in self.messages for tokens in message.pictures]


def estimate(tokenizer: Codec, chat: Conversation, name: str = "") -> Estimate:
    """A picture's cost is that of the request's model, or else of the tokenizer's `name`."""
    check_conversation(chat)
    _check_request(chat)
    model = chat.request.get("model") or (name if _MODEL_NAME.match(name) else "gpt-4o")
    counts: list[MessageCount] = []
    pictures_before = 0
    for number, given in enumerate(chat.messages, 1):
        message = tidy(from_sharegpt(given))
        texts = _texts(message, number)
        role, speaker, *contents = tokenizer.count_each(texts, special_tokens="split")
        pictures = []
        for part in filter(is_picture, parts_of(message)):
            pictures_before += 1
            with naming_picture(pictures_before, number):
                pictures.append(_picture_tokens(part, str(model)))
        frame = _PER_MESSAGE + role + _PER_NAME * ("name" in message) + speaker
        tokens = frame + sum(contents) + sum(pictures)
        counts.append(MessageCount(texts[0], sum(contents), tokens, pictures))
    return Estimate(counts, _tool_tokens(tokenizer, chat))


def _check_request(chat: Conversation) -> None:
    if chat.documents:
        raise _no_rule('the "documents"')
    wanted_format = chat.request.get("response_format")
    if isinstance(wanted_format, Mapping) and not wanted_format.keys() <= {"type"}:
        raise _no_rule('the schema in "response_format"')
    for key in ("tool_choice", "function_call"):
        if isinstance(chat.request.get(key), Mapping):
            raise _no_rule(f'a "{key}" that names a tool')
    if "web_search_options" in chat.request:
        raise _no_rule('"web_search_options"')


def _texts(message: Mapping[str, Any], number: int) -> list[str]:
    """The role, the name, and each text of the content."""
    refuse_media(message, number)
    for key, value in message.items():
        if key not in (*_TEXT_KEYS, *_HARMLESS_KEYS) and value not in ("", [], {}):
            raise _no_rule(f'the "{key}" of message {number}')
    role, content, name = (message.get(key, "") for key in _TEXT_KEYS)
    parts = content if isinstance(content, list | tuple) else [content]
    texts = [role, name, *(_text_of(part, number) for part in parts if not is_picture(part))]
    if not all(isinstance(text, str) for text in texts):
        raise TokplayError(
            f"The role, the name or the text of message {number} is not a string. Correct it."
        )
    return texts


def _text_of(part: Any, number: int) -> Any:
    if not isinstance(part, Mapping):
        return part
    if (kind := part.get("type") or "text") not in _TEXT_TYPES:
        raise _no_rule(f'the "{kind}" part of message {number}')
    return part.get("text")


def _picture_tokens(part: Part, model: str) -> int:
    places = (part, part.get("image_url"))
    is_low = any(isinstance(it, Mapping) and it.get("detail") == "low" for it in places)
    return picture_tokens(None if is_low else size_of(part), model)


def _tool_tokens(tokenizer: Codec, chat: Conversation) -> int:
    if not chat.tools:
        return 0
    per_tool = _PER_TOOL_IN_O200K if tokenizer.size > 150_000 else _PER_TOOL_IN_CL100K
    items = [item for tool in chat.tools for item in _tool_items(tool, per_tool)]
    texts = [item for item in items if isinstance(item, str)]
    fixed = sum(item for item in items if isinstance(item, int))
    return fixed + sum(tokenizer.count_each(texts, special_tokens="split")) + _AFTER_TOOLS


def _tool_items(tool: Mapping[str, Any], per_tool: int) -> Iterator[str | int]:
    """What a tool costs: texts to count, and fixed numbers of tokens."""
    if (kind := tool.get("type") or "function") != "function":
        raise _no_rule(f'a tool of the type "{kind}"')
    function = _as_object(tool.get("function") or tool)
    if not isinstance(name := function.get("name"), str):
        raise TokplayError('A tool has no "name". Give each one its name.')
    yield from (per_tool, f"{name}:{_description(function)}")
    parameters = _as_object(function.get("parameters"))
    if _is_nested({**parameters, "properties": None}):
        raise _no_rule(f'the nested "parameters" of the tool {name}')
    # Parquet gives every tool the properties of all, with nulls.
    listed = _as_object(parameters.get("properties")).items()
    properties = {key: _as_object(value) for key, value in listed if value is not None}
    yield _BEFORE_PROPERTIES if properties else 0
    for key, schema in properties.items():
        if _is_nested(schema) or _is_nested(_as_object(schema.get("items"))):
            raise _no_rule(f'the nested parameter "{key}" of the tool {name}')
        yield f"{key}:{schema.get('type') or ''}:{_description(schema)}"
        choices = schema.get("enum")
        if choices and isinstance(choices, list):
            yield _PER_CHOICE * len(choices)
            yield from map(str, choices)
        else:
            yield _PER_PROPERTY


def _as_object(value: Any) -> Mapping[str, Any]:
    return value if isinstance(value, Mapping) else {}


def _is_nested(schema: Mapping[str, Any]) -> bool:
    return any(schema.get(key) for key in _NESTING_KEYS)


def _description(schema: Mapping[str, Any]) -> str:
    return str(schema.get("description") or "").removesuffix(".")


def _no_rule(field: str) -> TokplayError:
    return TokplayError(
        f"OpenAI publishes no rule for the tokens of {field}, so there is no estimate. Take it "
        "out to count the rest, or choose a tokenizer with a chat template."
    )
