"""What the messages say that the prompt does not."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from tokplay_core.chat.content import Passage
from tokplay_core.chat.messages import REASONING_KEYS, Objects
from tokplay_core.chat.turns import Span

# By kind, with {} for the messages.
LOSSES = {
    "text": "The text of {} is not in the prompt. The template may skip that role, or expect "
    "content in another form (a string, or a list of parts).",
    "part": "Part of the text of {} is not in the prompt. Many templates drop the reasoning of "
    "earlier turns.",
    "reasoning": "The reasoning of {} is not in the prompt. Many templates keep only the last "
    "turn's, or none.",
    "calls": "A tool call of {} is not in the prompt. The template may not support tool calls, or "
    "only one in a message.",
    "list": "The content of {} is printed as a Python list, brackets and all. This template "
    "expects content as a string.",
    "unread": 'There is no "content" in {}, and its other text is not in the prompt. Put the text '
    'under "content".',
}
_ESCAPED = (
    "A tool call of {} has its arguments as JSON text, which this template writes as a quoted "
    "string. Give them as an object."
)
_NOT_TEXT = ("role", "from", "name", "id", "type", "tool_call_id", "recipient", *REASONING_KEYS)
_PART_KEYS = ("text", "value", "content", "refusal", *REASONING_KEYS)
_MEDIA = ("image", "image_url", "video", "video_url", "audio", "audio_url")
_MOST_NAMED = 6
_WORD = re.compile(r"</?\w+>|(\w+)")


def find_losses(
    prompt: str, messages: Objects, passages: list[Passage], extents: dict[int, Span]
) -> dict[str, list[int]]:
    """For each kind of loss that there is, the messages that suffer it, counted from 0."""
    found: dict[str, set[int]] = {kind: set() for kind in LOSSES}

    def turn(number: int) -> str:
        return prompt[slice(*extents[number])] if number in extents else prompt

    for number, message in enumerate(messages):
        for kind in _lost_structure(message, turn(number)):
            found[kind].add(number)
    # A message may hold its reasoning under several names, of which a template reads one.
    reasoned = {passage.message for passage in passages if passage.is_reasoning and passage.spans}
    for number, is_reasoning, text, spans in passages:
        if text.isspace() or number in found["list"]:
            continue
        if is_reasoning:
            if number not in reasoned:
                found["reasoning"].add(number)
        elif not spans:
            found["text"].add(number)
        elif sum(end - start for start, end in spans) < len(text):
            kept = " ".join([turn(number), *(prompt[start:end] for start, end in spans)])
            if _words(text) - _words(kept):
                found["part"].add(number)
    return {kind: sorted(numbers) for kind, numbers in found.items() if numbers}


def describe_losses(losses: Mapping[str, list[int]]) -> list[str]:
    return [LOSSES[kind].format(name_messages(numbers)) for kind, numbers in losses.items()]


def describe_escaped_arguments(prompt: str, messages: Objects) -> list[str]:
    """OpenAI's format has a call's arguments as JSON text, and many templates encode that again."""

    def is_escaped(call: object) -> bool:
        arguments = _function_of(call).get("arguments")
        spellings = (json.dumps(arguments, ensure_ascii=only) for only in (False, True))
        return isinstance(arguments, str) and any(each in prompt for each in spellings)

    numbers = [
        number
        for number, message in enumerate(messages)
        if isinstance(calls := message.get("tool_calls"), list) and any(map(is_escaped, calls))
    ]
    return [_ESCAPED.format(name_messages(numbers))] if numbers else []


def name_messages(numbers: list[int]) -> str:
    """
    >>> name_messages([0, 2, 4])
    'messages 1, 3 and 5'
    """
    names = [f"{number + 1:,}" for number in numbers[:_MOST_NAMED]]
    if len(numbers) > _MOST_NAMED:
        names.append(f"{len(numbers) - _MOST_NAMED:,} more")
    *others, last = names
    return f"messages {', '.join(others)} and {last}" if others else f"message {last}"


def _lost_structure(message: Mapping[str, Any], turn: str) -> Iterator[str]:
    content, calls = message.get("content"), message.get("tool_calls")
    if content and isinstance(content, list) and repr(content) in turn:
        yield "list"
    elif any(not _is_in(text, turn) for text in _oddly_spelt_parts(message)):
        yield "text"
    if calls and isinstance(calls, list):
        names = Counter(str(_function_of(call).get("name", "")) for call in calls)
        if any(turn.count(name) < times for name, times in names.items()):
            yield "calls"
    elif content is None and "value" not in message:
        texts = (value for key, value in message.items() if key not in _NOT_TEXT)
        if any(isinstance(text, str) and text.strip() not in turn for text in texts):
            yield "unread"


def _oddly_spelt_parts(message: Mapping[str, Any]) -> Iterator[str]:
    """The texts of parts that do not stand in a list under "content", each under "text"."""
    for key in ("content", "parts"):
        held = message.get(key)
        is_usual = key == "content" and isinstance(held, list)
        for part in held if isinstance(held, list) else [held]:
            if isinstance(part, Mapping) and part.get("type") not in _MEDIA:
                keys = (name for name in _PART_KEYS if not (is_usual and name == "text"))
                yield from (text for text in map(part.get, keys) if isinstance(text, str))
                yield from _oddly_spelt_parts({"parts": part["parts"]}) if "parts" in part else ()
            elif isinstance(part, str) and key == "parts":
                yield part


def _is_in(text: str, turn: str) -> bool:
    return text.strip() in turn or json.dumps(text, ensure_ascii=False)[1:-1] in turn


def _function_of(call: object) -> Mapping[str, Any]:
    function = call.get("function") or call if isinstance(call, Mapping) else None
    return function if isinstance(function, Mapping) else {}


def _words(text: str) -> set[str]:
    """Without tags such as <think>, which a template may well replace with its own."""
    return set(_WORD.findall(text)) - {""}
