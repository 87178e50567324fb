"""OpenAI's estimate. The expected counts are those that its Cookbook and its guide publish."""

import pytest

from tests.support.codecs import load_codec, public
from tokplay_core.chat.estimate import estimate
from tokplay_core.chat.messages import read_conversation
from tokplay_core.errors import TokplayError

HI = [{"role": "user", "content": "Hi"}]
# The request for which the Cookbook prints what the service charged.
WEATHER_MESSAGES = [
    {
        "role": "system",
        "content": "You are a helpful assistant that can answer to questions about the weather.",
    },
    {"role": "user", "content": "What's the weather like in San Francisco?"},
]
WEATHER = {
    "name": "get_current_weather",
    "description": "Get the current weather in a given location",
    "parameters": {
        "type": "object",
        "properties": {
            "location": {
                "type": "string",
                "description": "The city and state, e.g. San Francisco, CA",
            },
            "unit": {
                "type": "string",
                "description": "The unit of temperature to return",
                "enum": ["celsius", "fahrenheit"],
            },
        },
        "required": ["location"],
    },
}


@pytest.fixture(scope="module")
def o200k():
    return load_codec("o200k")


def count(codec, request, name=""):
    return estimate(codec, read_conversation(request)[0], name)


def with_part(part, **fields):
    return {"messages": [{"role": "user", "content": [part]}], **fields}


@pytest.mark.parametrize(("name", "charged"), [("o200k", 101), ("cl100k", 105)])
def test_tools_and_functions(name, charged):
    codec, tools = load_codec(name), [{"type": "function", "function": WEATHER}]
    assert count(codec, {"messages": WEATHER_MESSAGES, "tools": tools}).tokens == charged
    assert count(codec, {"messages": WEATHER_MESSAGES, "functions": [WEATHER]}).tokens == charged


@pytest.mark.parametrize(
    ("size", "tokens"),
    [((1024, 1024), 765), ((2048, 4096), 1105), ((128, 64), 255), ((2049, 513), 1445)],
)
def test_a_picture_costs_its_tiles(o200k, size, tokens):
    counted = count(o200k, with_part({"type": "image", "width": size[0], "height": size[1]}))
    assert counted.image_tokens == [tokens]
    assert counted.tokens == tokens + 3 + 1 + 3


def test_low_detail_needs_no_size_and_follows_the_model(o200k):
    low = {"type": "image_url", "image_url": {"url": "https://example.com/a", "detail": "low"}}
    assert count(o200k, with_part(low)).image_tokens == [85]
    assert count(o200k, with_part(low), "gpt-4o-mini").image_tokens == [2833]
    tuned = "ft:gpt-4o-mini-2024-07-18:org::a1"
    assert count(o200k, with_part(low, model=tuned), "gpt-4o").image_tokens == [2833]
    with pytest.raises(TokplayError, match="not for o4-mini"):
        count(o200k, with_part(low, model="o4-mini"))


def test_what_costs_nothing(o200k):
    message = {"role": "user", "content": [{"type": "text", "text": "Hi"}]}
    message |= {"weight": 1, "training": True}
    fields = {"temperature": 0, "response_format": {"type": "json_object"}, "tool_choice": "auto"}
    body = {"messages": [{**message, "tool_calls": [], "refusal": None}], **fields}
    assert count(o200k, {"custom_id": "1", "body": body}).tokens == count(o200k, HI).tokens == 8


NESTED = {"name": "f", "parameters": {"properties": {"a": {"properties": {"b": {}}}}}}


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"response_format": {"type": "json_schema", "json_schema": {}}}, "response_format"),
        ({"tool_choice": {"type": "function"}}, "tool_choice"),
        ({"functions": [NESTED]}, 'parameter "a" of the tool f'),
        ({"tools": [{"type": "web_search"}]}, "web_search"),
        ({"messages": [{"role": "assistant", "tool_calls": [{}]}]}, "tool_calls"),
        (with_part({"type": "file", "file": {}}), '"file" part'),
    ],
)
def test_what_has_no_published_rule_is_refused_by_name(o200k, fields, named):
    with pytest.raises(TokplayError, match=f"no rule for .*{named}"):
        count(o200k, {"messages": HI, **fields})


def test_chat_points_to_the_estimate(o200k):
    with pytest.raises(TokplayError, match="estimate, use `tokplay count`"):
        public(o200k).chat(HI)
