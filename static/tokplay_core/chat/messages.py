"""Chats as people keep them: OpenAI's and transformers' messages, or ShareGPT's turns."""

from __future__ import annotations

import json
import re
from collections.abc import Container, Mapping, Sequence
from typing import Any, NamedTuple

from tokplay_core.chat.parts import is_media, no_rule_for, place_pictures
from tokplay_core.errors import TokplayError
from tokplay_core.parsing import parse_json

Message = dict[str, Any]
Objects = Sequence[Mapping[str, Any]]

REASONING_KEYS = ("reasoning_content", "thinking", "reasoning")
MESSAGE_KEYS = ("messages", "conversations", "conversation")
EXTRA_KEYS = ("tools", "documents", "chat_template_kwargs")
MEDIA_KEYS = ("images", "image", "videos", "video", "audios", "audio")
# Each turns a message's loss off with 0 or false. The first is OpenAI's. Axolotl reads the key that
# its config names, and its docs have suggested each of the last two.
LOSS_KEYS = ("weight", "loss", "train", "training")

_JSON_LINES = re.compile(r"\s*[\[{].*[\]}][ \r]*\n\s*[\[{]")
_FORM = 'a list such as [{"role": "user", "content": "Hi"}], or {"messages": [...], "tools": [...]}'
_SHAREGPT_ROLES = {
    "human": "user",
    "gpt": "assistant",
    "chatgpt": "assistant",
    "bing": "assistant",
    "bard": "assistant",
    "model": "assistant",
    "function_call": "assistant",
    "observation": "tool",
    "function_response": "tool",
}


class Conversation(NamedTuple):
    """All that a template is given about one chat."""

    messages: Objects
    tools: Objects | None = None
    documents: Objects | None = None
    variables: Mapping[str, Any] = {}
    request: Mapping[str, Any] = {}
    """The other fields of a request's body, such as its "model"."""


def parse_chat(text: str, name: str, advice: str) -> Any:
    """`advice` is for a text with several chats."""
    try:
        parsed = parse_json(text.removeprefix("\ufeff"), name)
    except TokplayError:
        if not _JSON_LINES.match(text):
            raise
        several = "has one chat on each line"
    else:
        if not (isinstance(parsed, list) and parsed and _is_whole_chat(parsed[0])):
            return parsed
        if len(parsed) == 1:
            return parsed[0]
        several = f"is a list of {len(parsed):,} chats"
    raise TokplayError(f"{name} {several}, and only one can be shown. {advice}")


def _is_whole_chat(item: object) -> bool:
    """As against one message."""
    if isinstance(item, Mapping) and _speaker(item) is None:
        body = request_body(item)
        item = body.get(_messages_key(body))
    return isinstance(item, list)


def read_conversation(chat: object, name: str = "The chat") -> tuple[Conversation, list[str]]:
    """A list of messages, a request's body or a dataset's row; and the keys that went unused."""
    rest = dict(request_body(chat)) if isinstance(chat, Mapping) else {"messages": chat}
    messages = rest.pop(_messages_key(rest), None)
    if not isinstance(messages, list):
        raise TokplayError(f"{name} holds no list of messages. It must be {_FORM}.")
    for number, message in enumerate(messages, 1):
        if not isinstance(message, Mapping) or not isinstance(_speaker(message), str):
            raise TokplayError(f'Message {number} has no "role". {name} must be {_FORM}.')
    if isinstance(system := rest.get("system"), str) and not _opens_with_system(messages):
        del rest["system"]
        messages = [{"role": "system", "content": system}, *messages] if system else messages
    for key in MEDIA_KEYS:
        if rest.get(key) is not None and is_media(rest[key], messages):
            messages = _with_media(messages, key.removesuffix("s"), rest.pop(key), name)
    if rest.get("tools") is None:
        rest["tools"] = rest.pop("functions", None)
    tools, documents, variables = (_unpacked(rest.pop(key, None), key) for key in EXTRA_KEYS)
    if not isinstance(variables or {}, Mapping):
        raise TokplayError('chat_template_kwargs must be an object: {"enable_thinking": false}.')
    request = {key: value for key, value in rest.items() if value is not None}
    return Conversation(messages, tools, documents, variables or {}, request), list(request)


def request_body(chat: Mapping[str, Any]) -> Mapping[str, Any]:
    """A line of OpenAI's batch files wraps the request."""
    body = chat.get("body")
    return body if isinstance(body, Mapping) and chat.get(_messages_key(chat)) is None else chat


def _with_media(messages: list[Any], medium: str, given: Any, name: str) -> list[Any]:
    if medium != "image":
        raise no_rule_for(medium, name)
    pictures = given if isinstance(given, list) else [given]
    return place_pictures(list(map(from_sharegpt, messages)), pictures)


def _messages_key(chat: Mapping[str, Any]) -> str:
    return next((key for key in MESSAGE_KEYS if chat.get(key) is not None), MESSAGE_KEYS[0])


def check_conversation(chat: Conversation) -> None:
    if not chat.messages or not _is_list_of_objects(chat.messages):
        raise TokplayError(
            'A chat must be a list of one or more messages: [{"role": "user", "content": "Hi"}].'
        )
    if _is_whole_chat(chat.messages[0]):
        raise TokplayError('This is a list of chats. Give one at a time, as row["messages"].')
    if chat.tools is not None and not _is_list_of_objects(chat.tools):
        raise TokplayError("Tools must be a list of JSON objects, one schema for each tool.")
    if chat.documents is not None and not _is_list_of_objects(chat.documents):
        raise TokplayError('Documents must be a list of objects: [{"title": "…", "text": "…"}].')


def from_sharegpt(message: Mapping[str, Any]) -> Mapping[str, Any]:
    """A turn with "from" and "value" as a message. Any other message is returned as it is."""
    speaker = message.get("from")
    if message.get("role") is not None or not isinstance(speaker, str):
        return message
    speaker = speaker.strip().lower()
    rest = {key: value for key, value in message.items() if key not in ("role", "from", "value")}
    content = message.get("value", rest.pop("content", None))
    turn = {"role": _SHAREGPT_ROLES.get(speaker, speaker), "content": content, **rest}
    if speaker == "function_call" and (calls := _tool_calls(content)):
        turn.update(content="", tool_calls=calls)
    return turn


def tidy(message: Mapping[str, Any], skipped: Container[str] = ()) -> Message:
    """As transformers hands it over: no nulls, and reasoning under the names templates read.

    Its early versions lack these steps, so "nulls" and "reasoning" can be `skipped`.
    """
    present = {key: it for key, it in message.items() if it is not None or "nulls" in skipped}
    for key in () if "reasoning" in skipped else REASONING_KEYS:
        if present.get(key) is not None:
            return {"thinking": present[key], **present, "reasoning_content": present[key]}
    return present


def role_of(message: Mapping[str, Any]) -> str:
    role = str(from_sharegpt(message).get("role", ""))
    return "assistant" if role.lower() in ("assistant", "model", "chatbot") else role


def is_request(messages: Objects) -> bool:
    """Whether the assistant is still to answer."""
    return role_of(messages[-1]) != "assistant"


def requested_ending(chat: Conversation) -> dict[str, bool]:
    """What a request to vLLM and its like says about how the prompt ends."""
    said = {**chat.variables, **chat.request}
    keys = ("add_generation_prompt", "continue_final_message")
    return {key: bool(said[key]) for key in keys if said.get(key) is not None}


def is_trained(message: Mapping[str, Any]) -> bool:
    return all(message.get(key) != 0 for key in LOSS_KEYS)


def _speaker(message: Mapping[str, Any]) -> object:
    return message.get("from") if message.get("role") is None else message["role"]


def _opens_with_system(messages: Objects) -> bool:
    return bool(messages) and role_of(messages[0]) == "system"


def _unpacked(value: Any, key: str) -> Any:
    """Datasets keep lists of uneven shape as JSON text."""
    if not isinstance(value, str):
        return value
    return parse_json(value, f'The text under "{key}"') if value.strip() else None


def _tool_calls(value: object) -> list[Message]:
    try:
        calls = json.loads(value) if isinstance(value, str) else value
    except ValueError:
        return []
    calls = calls if isinstance(calls, list) else [calls]
    if not all(isinstance(call, dict) and "name" in call for call in calls):
        return []
    return [{"type": "function", "function": call} for call in calls]


def _is_list_of_objects(value: object) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(item, Mapping) for item in value)
