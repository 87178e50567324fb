"""What a template writes around a turn, learnt by rendering small chats whose words are known."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from tokplay_core.chat.messages import Conversation, Message
from tokplay_core.chat.render import Rendering, render
from tokplay_core.chat.turns import Turn
from tokplay_core.errors import TokplayError

# A generation prompt may open the reasoning for the model. That is no part of the header.
_REASONING_TAG = re.compile(r"<[^</>]*(think|thought)|\[THINK\]", re.IGNORECASE)
_FUNCTION = {"name": "probe", "description": "Probe.", "parameters": {"properties": {}}}
_CALL = {"id": "123456789", "type": "function", "function": {"name": "probe", "arguments": {}}}
_WORDS = ["Qzfirst", "Qzsecond", "Qzthird", "Qzfourth"]

_as_json = json.JSONEncoder(default=str).encode

_Render = Callable[[list[Message], bool], Rendering]


class Frame(NamedTuple):
    user_header: str
    header: str
    """Opens the assistant's turn, and is given to the model, not written by it."""
    header_after_tool: str | None
    """None where a tool's answer cannot be told from the assistant's turn."""
    closer: str
    """Follows the assistant's text, through its end-of-turn token."""
    trailer: str
    """Follows that token within the turn, as the start of the next one."""


def learn_frame(source: str, chat: Conversation) -> Frame | None:
    """None if the template does not write one turn at a time, in a loop over the messages."""
    variables = _as_json(dict(chat.variables))
    return _learn(source, variables, chat.tools is not None, chat.documents is not None)


@lru_cache(maxsize=32)
def _learn(source: str, variables: str, with_tools: bool, with_documents: bool) -> Frame | None:
    tools = [{"type": "function", "function": _FUNCTION}] if with_tools else None
    documents = [{"title": "Probe", "text": "Probe."}] if with_documents else None
    base = Conversation([], tools, documents, json.loads(variables))

    def probe(messages: list[Message], add_generation_prompt: bool) -> Rendering:
        chat = base._replace(messages=messages)
        return render(source, chat, add_generation_prompt=add_generation_prompt)

    parts = [[{"type": "text", "text": word}] for word in _WORDS]
    for contents in (_WORDS, parts):
        roles = zip(["user", "assistant"] * 2, contents, strict=True)
        messages: list[Message] = [{"role": role, "content": content} for role, content in roles]
        try:
            return _frame(probe, messages, str(base.variables.get("eos_token") or ""))
        except (TokplayError, ValueError):
            continue
    return None


def _frame(probe: _Render, messages: list[Message], eos: str) -> Frame:
    whole = probe(messages, False)
    if _shares_a_turn(whole, 0) or _shares_a_turn(whole, 2):
        raise ValueError("The user's words are in the assistant's turn.")
    closer = _around(whole, 1)[1].rstrip()
    trailer = closer.partition(eos)[2] if eos else ""
    return Frame(
        user_header=_around(whole, 2)[0],
        header=_header(probe, messages, 1),
        header_after_tool=_header_after_tool(probe, messages),
        closer=closer.removesuffix(trailer),
        trailer=trailer,
    )


def _header(probe: _Render, messages: list[Message], number: int) -> str:
    """What leads up to the assistant's words, as far as the generation prompt goes."""
    answered, asked = probe(messages, False), probe(messages[:number], True)
    header = _around(answered, number)[0]
    before = _WORDS[number - 1]
    between = answered.text.partition(before)[2].partition(_WORDS[number])[0]
    given = asked.text.partition(before)[2]
    if between.startswith(given) and (unprompted := len(between) - len(given)) < len(header):
        header = header[: len(header) - unprompted]
    reasoning = _REASONING_TAG.search(header)
    return header[: reasoning.start()] if reasoning else header


def _header_after_tool(probe: _Render, messages: list[Message]) -> str | None:
    question, call, answer, reply = messages
    answer = {**answer, "role": "tool", "name": "probe", "tool_call_id": _CALL["id"]}
    as_text = {**_CALL, "function": {"name": "probe", "arguments": "{}"}}
    for tool_call in (_CALL, as_text):
        chat = [question, {**call, "tool_calls": [tool_call]}, answer, reply]
        try:
            whole = probe(chat, False)
            if _WORDS[2] in whole.text:
                return None if _shares_a_turn(whole, 2) else _header(probe, chat, 3)
        except (TokplayError, ValueError):
            continue
    return ""


def _around(rendering: Rendering, number: int) -> tuple[str, str]:
    """What a message's turn holds before and after its word."""
    for turn in rendering.turns:
        if turn.message == number and _holds(rendering, turn, number):
            before, _, after = rendering.text[turn.start : turn.end].partition(_WORDS[number])
            return before, after
    raise ValueError("The message has no turn of its own.")


def _shares_a_turn(rendering: Rendering, number: int) -> bool:
    """Whether a message's word stands in one of the assistant's turns, which are the odd ones."""
    return any(turn.message % 2 and _holds(rendering, turn, number) for turn in rendering.turns)


def _holds(rendering: Rendering, turn: Turn, number: int) -> bool:
    return rendering.text.find(_WORDS[number], turn.start, turn.end) >= 0
