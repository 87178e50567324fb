"""Reading chats, and saying what of them does not reach the prompt."""

import json

import pytest

from tests.support.chats import (
    CALL,
    TWO_ROUNDS,
    WEATHER_TOOL,
    byte_pair,
    check_chats,
    trl_templates,
)
from tests.support.codecs import public
from tokplay import TokplayError
from tokplay_core.chat.messages import read_conversation
from tokplay_core.chat.prompt import Prompt

TEMPLATES = trl_templates()
ASK = {"role": "user", "content": "user"}
PARTS = {"role": "user", "content": [{"type": "text", "text": "Hello"}]}


def test_a_sharegpt_row_is_the_same_chat_as_its_messages():
    row = {
        "id": 7,
        "system": "Be brief.",
        "tools": json.dumps([WEATHER_TOOL]),
        "conversations": [
            {"from": "Human", "value": "Is it warm?"},
            {"from": "function_call", "value": json.dumps(CALL["function"])},
            {"from": "observation", "value": "24"},
            {"from": "gpt", "value": "Yes.", "role": None, "content": None},
        ],
    }
    messages = [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": "Is it warm?"},
        {"role": "assistant", "content": "", "tool_calls": [CALL]},
        {"role": "tool", "content": "24"},
        {"role": "assistant", "content": "Yes."},
    ]
    reference, core = byte_pair(TEMPLATES["qwen2_5"])
    chat, unused = read_conversation(row)
    prompt = Prompt(core, chat)
    assert prompt.text == reference.apply_chat_template(messages, [WEATHER_TOOL], tokenize=False)
    assert (unused, prompt.warnings) == (["id"], [])


def test_a_template_written_for_sharegpt_gets_it_unchanged():
    reference, core = byte_pair("{% for m in messages %}{{ m['from'] }}={{ m.value }}{% endfor %}")
    turns = [{"from": "human", "value": "Hi"}]
    check_chats(core, reference, [turns], [{}])
    assert "warnings" not in public(core).chat(turns)


@pytest.mark.parametrize(
    ("name", "messages", "warning"),
    [
        ("qwen2_5", [ASK, {"role": "User", "content": "user"}], "The text of message 2 is not"),
        ("qwen2_5", [{"role": "narrator", "content": "a"}] * 9, "3, 4, 5, 6 and 3 more"),
        ("qwen3", [PARTS], "The text of message 1 is not"),
        ("smolvlm", [ASK], "The text of message 1 is not"),
        ("llama3", [PARTS], "message 1 is printed as a Python list"),
        ("llama3", [{"role": "user", "text": "Hello"}], 'no "content" in message 1'),
        ("llama3", [ASK, {**TWO_ROUNDS[1], "tool_calls": [CALL]}], "A tool call of message 2"),
        ("gptoss", [ASK, {"role": "assistant", "tool_calls": [CALL] * 2}], "A tool call of"),
        ("qwen3", [ASK, {**TWO_ROUNDS[1], "thinking": "Hm."}, ASK], "The reasoning of message 2"),
        ("qwen3", [ASK, {"role": "assistant", "content": "<think>Hm</think>A"}, ASK], "Part of"),
    ],
)
def test_what_is_lost_is_named(name, messages, warning):
    (found,) = public(byte_pair(TEMPLATES[name])[1]).chat(messages)["warnings"]
    assert warning in found


@pytest.mark.parametrize("name", ["qwen3", "glm4moe", "nemotron_3_nano", "gemma4_v5", "gptoss"])
@pytest.mark.parametrize(
    "reply",
    [
        {"content": ' "Quoted"\n'},
        {"content": "<think>\n\nHm.</think> So."},
        {"content": "So.", "reasoning": "Hm."},
        {"content": "", "tool_calls": [CALL]},
    ],
)
def test_nothing_is_said_when_nothing_is_lost(name, reply):
    messages = [*TWO_ROUNDS[:3], {"role": "assistant", **reply}]
    chat = public(byte_pair(TEMPLATES[name])[1]).chat(messages, add_generation_prompt=False)
    assert list(chat) == ["text", "ids"]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"text": "Hi"}, "holds no list of messages"),
        ([ASK, {"speaker": "gpt"}], 'Message 2 has no "role"'),
        ({"messages": [ASK], "tools": "[1,]"}, '"tools" is not valid JSON'),
        ({"messages": [ASK], "chat_template_kwargs": [1]}, "must be an object"),
    ],
)
def test_what_is_not_a_chat(row, message):
    with pytest.raises(TokplayError, match=message):
        read_conversation(row)


def test_escaped_text_is_not_lost():
    core = byte_pair("{{ messages | tojson(ensure_ascii=true) }}")[1]
    assert "warnings" not in public(core).chat(TWO_ROUNDS)
