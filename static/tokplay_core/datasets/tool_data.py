"""Tools and calls in the form that chat templates expect, as the trainers prepare them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from tokplay_core.chat.messages import Conversation, from_sharegpt
from tokplay_core.datasets.cells import unpacked

Message = Mapping[str, Any]


def usual_tools(tools: Any) -> Any:
    """
    >>> usual_tools([{"name": "f", "parameters": '{"type": "object"}'}])
    [{'type': 'function', 'function': {'name': 'f', 'parameters': {'type': 'object'}}}]
    """
    if not isinstance(tools, list):
        return tools
    return [_parsed(_wrapped(unpacked(tool)), "parameters") for tool in tools]


def usual_message(message: Message) -> Message:
    """With OpenAI's older `function_call` and `function` role in their present spelling."""
    if message.get("role") == "function":
        return {**message, "role": "tool"}
    given = message.get("tool_calls") or message.get("function_call")
    if not given:
        return message
    calls = unpacked(given)
    rest = {key: value for key, value in message.items() if key != "function_call"}
    return rest | {"tool_calls": list(map(_wrapped, calls if isinstance(calls, list) else [calls]))}


def with_parsed_arguments(chat: Conversation) -> Conversation:
    """The same object, if no message calls a tool."""
    if not any("tool_calls" in it or it.get("from") == "function_call" for it in chat.messages):
        return chat
    return chat._replace(messages=list(map(_with_parsed_arguments, chat.messages)))


def _with_parsed_arguments(message: Message) -> Message:
    converted = from_sharegpt(message)
    if not isinstance(calls := converted.get("tool_calls"), list):
        return message
    return {**converted, "tool_calls": [_parsed(call, "arguments") for call in calls]}


def _wrapped(item: Any) -> Any:
    if not isinstance(item, dict) or "name" not in item or item.get("function"):
        return item
    if item.get("type", "function") != "function":
        return item
    function = {key: value for key, value in item.items() if key not in ("type", "id")}
    number = {"id": item["id"]} if "id" in item else {}
    return {**number, "type": "function", "function": function}


def _parsed(item: Any, key: str) -> Any:
    function = item.get("function") if isinstance(item, dict) else None
    if not isinstance(function, dict) or not isinstance(function.get(key), str):
        return item
    return {**item, "function": {**function, key: unpacked(function[key])}}
