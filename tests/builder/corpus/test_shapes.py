"""Each shape is counted as its trainer feeds it."""

import json
import random
from pathlib import Path

import pytest
from datasets import Dataset

import tokplay
from tests.support.chats import WEATHER_TOOL, byte_pair, trl_templates
from tests.support.commands import invoke
from tests.support.datasets import assistant, trl, trl_sequences, user, write_rows
from tests.support.screen import reference
from tests.support.vocabularies import family_folder
from tokplay_core.datasets.packing import packed_sequences

ASKED = [user("Name a tree."), assistant("The oak lives for centuries."), user("Another?")]
GOOD, POOR = "The elm grows beside rivers.", "A brick."
ANSWERS = {"chosen": [assistant(GOOD)], "rejected": [assistant(POOR)]}
PREFERENCE = {"prompt": ASKED, **ANSWERS}
CALL = {"name": "weather", "arguments": {"city": "Brest"}}


def sharegpt(message):
    return {
        "from": {"user": "human", "assistant": "gpt"}[message["role"]],
        "value": message["content"],
    }


@pytest.fixture(scope="module")
def qwen():
    return reference("qwen2")


def figures(rows, family="qwen2", **options):
    """Also checks that a bare count, which takes another way, gives the same total."""
    source = family_folder(family) if isinstance(family, str) else family
    found = tokplay.count(source, write_rows("a.jsonl", rows), **options)
    (summary,) = found["tokenizers"].values()
    if set(options) <= {"limit"}:
        assert invoke("count", source, "a.jsonl").stdout == f"{summary['tokens']}\n"
    return found | summary


def length(tokenizer, messages, **options):
    return len(tokenizer.apply_chat_template(messages, **options)["input_ids"])


@pytest.mark.parametrize(
    ("row", "for_trl"),
    [
        ({"prompt": "The colour of coal is", "completion": " black."}, None),
        ({"prompt": "It is un", "completion": "likely.<|im_end|>"}, None),
        ({"prompt": "Pay Bo: ", "completion": '{"from": "Al", "value": "9"}'}, None),
        ({"prompt": ASKED, "completion": [assistant(GOOD)]}, None),
        ({"prompt": "The sky is", "chosen": " blue.", "rejected": " green, I say."}, None),
        ({"chosen": "The sky is blue.", "rejected": "The sky is green, I say."}, None),
        (PREFERENCE, None),
        ({name: ASKED + answer for name, answer in ANSWERS.items()}, None),
        ({"prompt": "Name a tree.", **{name: ASKED + it for name, it in ANSWERS.items()}}, None),
        (
            {"conversations": list(map(sharegpt, ASKED))}
            | {name: sharegpt(answer[0]) for name, answer in ANSWERS.items()},
            PREFERENCE,
        ),
        (
            {"instruction": "Another?", "history": [[it["content"] for it in ASKED[:2]]]}
            | {"chosen": GOOD, "rejected": POOR},
            PREFERENCE,
        ),
        (
            {"input": {"messages": ASKED}, "preferred_output": ANSWERS["chosen"]}
            | {"non_preferred_output": ANSWERS["rejected"]},
            PREFERENCE,
        ),
    ],
)
def test_completions_and_preferences_as_in_trl(qwen, row, for_trl):
    expected = trl_sequences(qwen, for_trl or row)
    limit = expected[0][1] + 1
    found = figures([row], limit=limit)
    assert found["tokens"] == sum(tokens for tokens, _ in expected)
    assert found["max"] == max(tokens for tokens, _ in expected)
    assert found["trained_tokens"] == sum(tokens - start for tokens, start in expected)
    assert found["trained_tokens_cut"] == sum(tokens - limit for tokens, _ in expected)
    assert (found["problems"], found["uncounted_fields"]) == ({"too-long": 1}, [])


def test_alpaca_as_in_llama_factory(qwen):
    rows = [
        {"instruction": "Name a tree", "input": "by water", "output": "Willow"},
        {"instruction": "Another?", "output": GOOD, "system": "Be brief.", "history": [["a", "b"]]},
    ]
    system = {"role": "system", "content": "Be brief."}
    chats = [
        [user("Name a tree\nby water"), assistant("Willow")],
        [system, user("a"), assistant("b"), user("Another?"), assistant(GOOD)],
    ]
    found = figures(rows)
    assert found["tokens"] == sum(length(qwen, chat) for chat in chats)
    answers = "Willow", "b", GOOD
    assert found["trained_tokens"] == sum(len(qwen.encode(it)) + 1 for it in answers)
    plain = figures(rows[:1], "gpt2")
    assert plain["tokens"] == len(reference("gpt2").encode("Name a tree\nby water\nWillow"))
    assert "joined by line breaks" in plain["notes"][0]


def test_texts_pairs_and_lists():
    bert, gpt2 = reference("bert"), reference("gpt2")
    row = {"query": "ferry times", "neg": ["Elms grow", "Soup needs salt."]}
    assert figures([{"a": GOOD, "b": POOR}], "bert", fields=["a", "b"], shape="pair")[
        "tokens"
    ] == len(bert.encode(GOOD, POOR))
    found = figures([row], "bert", fields="neg")
    assert found["tokens"] == sum(len(bert.encode(text)) for text in row["neg"])
    assert found["uncounted_fields"] == ["query"]
    assert figures([{"text": GOOD}], "gpt2", add_eos=True)["tokens"] == len(gpt2.encode(GOOD)) + 1


def test_a_turn_with_no_weight_is_not_trained_on(qwen):
    messages = [ASKED[0], assistant(POOR, weight=0), ASKED[2], assistant(GOOD)]
    found = figures([{"messages": messages}])
    assert (found["trained_tokens"], found["problems"]) == (len(qwen.encode(GOOD)) + 1, {})


def test_a_request_is_a_problem_only_beside_answers(qwen):
    request = {"custom_id": "a", "body": {"messages": ASKED[:1], "tools": [WEATHER_TOOL]}}
    found = figures([request])
    expected = length(qwen, ASKED[:1], tools=[WEATHER_TOOL], add_generation_prompt=True)
    assert (found["tokens"], found["problems"]) == (expected, {})
    found = figures([{"messages": ASKED[:2]}, {"messages": ASKED[:1]}])
    assert found["problem_rows"] == {
        "no-trained-tokens": [{"file": "a.jsonl", "row": 2, "line": 2}]
    }
    cut = figures([{"messages": ASKED[:2]}], limit=5)
    assert cut["problems"] == {"too-long": 1, "no-trained-tokens": 1}


def test_tool_data_in_every_spelling(qwen):
    as_text = CALL | {"arguments": json.dumps(CALL["arguments"])}
    bare = WEATHER_TOOL["function"]

    def chat(**call):
        return [ASKED[0], assistant("", **call)]

    usual = chat(tool_calls=[{"type": "function", "function": CALL}])
    rows = [
        {"messages": usual, "tools": [WEATHER_TOOL]},
        {"messages": chat(tool_calls=[{"function": as_text}]), "tools": json.dumps([bare])},
        {"messages": chat(function_call=as_text), "functions": [bare]},
    ]
    found = figures(rows)
    assert found["min"] == found["max"] == length(qwen, usual, tools=[WEATHER_TOOL])
    assert (found["problems"], found["uncounted_fields"]) == ({}, [])
    assert figures(rows, "smollm2")["problems"] == {"text-left-out": 3}
    assert (
        "a.jsonl, line 1: A tool call"
        in invoke("count", family_folder("smollm2"), "a.jsonl").stderr
    )


@pytest.mark.parametrize(
    "spoken",
    [
        {"content": [{"type": "text", "text": GOOD}]},
        {"content": [{"type": "text", "value": GOOD}]},
        {"content": [{"type": "input_text", "content": GOOD}]},
        {"content": [GOOD]},
        {"content": {"parts": [GOOD]}},
        {"content": {"text": GOOD}},
        {"parts": [{"text": GOOD}]},
    ],
)
def test_content_that_a_template_drops_is_a_problem(spoken):
    Path("t.jinja").write_text(trl_templates()["qwen3"])
    row = {"messages": [{"role": "user", **spoken}, assistant(POOR)]}
    assert figures([row], chat_template="t.jinja")["problems"] == {"text-left-out": 1}


def test_the_start_and_end_tokens():
    found = figures([{"text": "<s>Hi"}, {"text": "Hi"}], "llama2")
    assert reference("llama2").encode("<s>Hi")[:2] == [1, 1]
    assert found["problems"] == {"double-bos": 1}
    Path("t.jinja").write_text(
        "{% for m in messages %}<|im_start|>{{ m.role }}\n{% if m.role == 'assistant' %}"
        "{% generation %}{{ m.content }}{% endgeneration %}{% else %}{{ m.content }}{% endif %}"
        "<|im_end|>{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
    )
    found = figures([{"messages": ASKED[:2]}], chat_template="t.jinja")
    assert found["problems"] == {"end-not-trained": 1}


def test_control_tokens_are_sanitized_as_in_transformers():
    library, _ = byte_pair("{% for m in messages %}<|turn|>{{ m.content }}</s>{% endfor %}")
    library.save_pretrained("model")
    config = Path("model/tokenizer_config.json")
    config.write_text(
        json.dumps(json.loads(config.read_text()) | {"sanitize_control_tokens": True})
    )
    messages = [user("a <|turn|> b"), assistant("c")]
    expected = length(type(library).from_pretrained("model"), messages)
    assert expected > length(library, messages)
    assert figures([{"messages": messages}], Path("model"))["tokens"] == expected


def test_packing_as_in_trl():
    chance = random.Random(0)
    lengths = [int(chance.lognormvariate(3, 1)) for _ in range(2500)]
    rows = Dataset.from_dict({"input_ids": [[0] * each for each in lengths]})
    for limit in 16, 100:
        assert packed_sequences(lengths, limit) == len(trl().pack_dataset(rows, limit))
    texts = [" a" * each for each in lengths[:50]]
    packed = trl().pack_dataset(Dataset.from_dict(dict(reference("gpt2")(texts))), 64)
    assert figures([{"text": it} for it in texts], "gpt2", limit=64)["packed_sequences"] == len(
        packed
    )
