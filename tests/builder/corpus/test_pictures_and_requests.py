"""`count` on rows with pictures, on OpenAI's requests, and with a choice for special tokens."""

import base64
import io
import json
from pathlib import Path

import datasets
import pytest
import tiktoken
from PIL import Image

import tokplay
from tests.support.commands import invoke
from tests.support.datasets import assistant, user, write_rows
from tests.support.processors import FAMILIES, open_processor, picture, says, write_model
from tests.support.screen import reference
from tokplay_core.errors import TokplayError

ASKED = [says("user", picture(700, 300), "What?")]
SLOTTED = [says("user", {"type": "image"}, "What?")]


def png():
    file = io.BytesIO()
    Image.new("RGB", (700, 300)).save(file, "PNG")
    return file.getvalue()


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """Its processor adds a start token, and its template reads only parts."""
    return write_model(tmp_path_factory.mktemp("model"), "llava-next")


@pytest.fixture(scope="module")
def expected(model):
    processor = open_processor(model, FAMILIES["llava-next"]["class"])
    return processor.chat_ids([*ASKED, says("assistant", "A car.")])


def figures(source, path, **options):
    found = tokplay.count(source, path, **options)
    (summary,) = found["tokenizers"].values()
    return found | summary


URL = {"url": f"data:image/png;base64,{base64.b64encode(png()).decode()}"}
ANSWER = says("assistant", "A car.")
TURNS = [{"from": "human", "value": "<image>What?"}, {"from": "gpt", "value": "A car."}]


@pytest.mark.parametrize(
    "row",
    [
        {"messages": [*ASKED, ANSWER]},
        {"messages": [says("user", {"type": "image_url", "image_url": URL}, "What?"), ANSWER]},
        {"messages": [*SLOTTED, assistant("A car.")], "Images": ["photos/a.png"]},
        {"conversations": TURNS, "image": "photos/a.png"},
        {"prompt": SLOTTED, "completion": [assistant("A car.")], "images": [URL["url"]]},
        {"prompt": "What?", "completion": "A car.", "image": "photos/a.png"},
        {"instruction": "What?", "output": "A car.", "images": ["photos/a.png"]},
    ],
)
def test_a_row_with_a_picture_counts_as_the_processor_does(model, expected, row):
    Path("set/photos").mkdir(parents=True)
    Path("set/photos/a.png").write_bytes(png())
    found = figures(model, write_rows("set/a.jsonl", [row]))
    assert found["tokens"] == len(expected)
    assert found["image_tokens"] == max(map(expected.count, expected))
    assert found["trained_tokens"] <= len(" A car. ") + 1
    assert found["uncounted_fields"] == []
    assert invoke("count", model, "set/a.jsonl").stdout == f"{len(expected)}\n"


@pytest.mark.parametrize(
    "row",
    [
        {"messages": TURNS, "image": "photos/a.png"},
        {"messages": [*SLOTTED, ANSWER], "images": [{"bytes": None, "path": "photos/a.png"}]},
        {"messages": [says("user", picture(700, 300) | {"path": "photos/a.png"}, "What?"), ANSWER]},
    ],
)
def test_filter_does_not_part_rows_from_their_pictures(model, expected, row):
    def refusal(output):
        with pytest.raises(TokplayError, match=r"line 2 names the picture photos/a\.png") as raised:
            tokplay.filter(model, "set/a.jsonl", output, rejected="rest.jsonl")
        assert not Path("rest.jsonl").exists()
        return str(raised.value)

    Path("set/photos").mkdir(parents=True)
    Path("set/photos/a.png").write_bytes(png())
    write_rows("set/a.jsonl", [{"messages": [*ASKED, ANSWER]}, row])
    assert "out/photos/a.png" in refusal("out/clean.jsonl")
    assert "out/photos/a.png" in refusal("out/")
    assert not Path("out").exists()
    Path("out/photos").mkdir(parents=True)
    Image.new("RGB", (9, 9)).save("out/photos/a.png")
    refusal("out/clean.jsonl")

    Path("out/photos/a.png").write_bytes(png())
    for output in "out/clean.jsonl", "set/clean.jsonl":
        tokplay.filter(model, "set/a.jsonl", output)
        assert figures(model, output)["tokens"] == 2 * len(expected)


def test_filter_moves_rows_whose_pictures_are_found_as_before(model, expected):
    Path("set").mkdir()
    Path("a.png").write_bytes(png())
    paths = "a.png", str(Path("a.png").resolve()), URL["url"]
    write_rows("set/a.jsonl", [{"conversations": TURNS, "image": path} for path in paths])
    tokplay.filter(model, "set/a.jsonl", "out/clean.jsonl")
    assert figures(model, "out/clean.jsonl")["tokens"] == 3 * len(expected)


def test_filter_only_warns_of_the_pictures_of_rejected_rows(model):
    Path("a.png").write_bytes(png())
    write_rows("a.jsonl", [{"conversations": TURNS, "image": "a.png"}])
    result = invoke("filter", model, "a.jsonl", "--limit", 9, "-o", "x/a", "--rejected", "y/a")
    assert Path("y/a").read_bytes() == Path("a.jsonl").read_bytes()
    assert "names the picture a.png" in result.stderr
    assert invoke("filter", model, "a.jsonl", "-o", "-").stdout == Path("a.jsonl").read_text()


def test_a_picture_in_an_answer_lies_beside_the_file_too(model):
    Path("set").mkdir()
    Path("set/a.png").write_bytes(png())
    Path("own.jinja").write_text("{% for m in messages %}<image></s>{% endfor %}")

    def tokens(part):
        row = {"prompt": ASKED, "completion": [says("assistant", part)]}
        return figures(model, write_rows("set/a.jsonl", [row]), chat_template="own.jinja")["tokens"]

    assert tokens({"type": "image", "path": "a.png"}) == tokens(picture(700, 300))


def test_bytes_in_a_parquet_cell(model, expected):
    rows = {"messages": [[*SLOTTED, ANSWER]] * 2, "images": [[{"bytes": png(), "path": None}]] * 2}
    rows["images"][1] = [{"bytes": png()[:20], "path": None}]
    table = datasets.Dataset.from_dict(rows).cast_column("images", datasets.List(datasets.Image()))
    table.to_parquet("a.parquet")
    result = invoke("count", model, "a.parquet", "--skip-bad")
    assert result.stdout == f"{len(expected)}\n"
    assert "row 2" in result.stderr
    assert "PNG header is damaged" in result.stderr


def test_a_picture_in_an_answer_is_not_trained_on(model):
    row = {"prompt": ASKED, "completion": [says("assistant", picture(9, 9))]}
    template = "{% for m in messages %}{{ m.content[0].text or '<image>' }}</s>{% endfor %}"
    Path("own.jinja").write_text(template)
    found = figures(model, write_rows("a.jsonl", [row]), chat_template="own.jinja")
    assert found["trained_tokens"] == 1


def test_a_text_model_refuses_pictures_but_not_a_field_that_is_only_named_image():
    messages = [user("Hi"), assistant("Hello, how can I help?")]
    with pytest.raises(TokplayError, match="no rule for pictures"):
        figures("smollm2", write_rows("a.jsonl", [{"messages": messages, "image": "a.JPG"}]))
    found = figures("smollm2", write_rows("a.jsonl", [{"messages": messages, "image": "python:3"}]))
    assert (found["image_tokens"], found["uncounted_fields"]) == (0, ["image"])


def test_openais_requests():
    low = {"type": "image_url", "image_url": {"url": "https://example.com/a", "detail": "low"}}
    body = {"model": "gpt-4o-mini", "messages": [says("user", low)]}
    found = figures("o200k", write_rows("a.jsonl", [{"custom_id": "1", "body": body}]))
    assert (found["tokens"], found["image_tokens"]) == (3 + 1 + 2833 + 3, 2833)
    body["response_format"] = {"type": "json_schema", "json_schema": {"name": "answer"}}
    with pytest.raises(TokplayError, match="response_format"):
        figures("o200k", write_rows("a.jsonl", [{"custom_id": "1", "body": body}]))


@pytest.mark.parametrize("add_eos", [False, True])
def test_special_tokens_in_a_text(add_eos):
    text = "One<|endoftext|>"
    write_rows("a.jsonl", [{"text": text}])
    plain = len(tiktoken.get_encoding("r50k_base").encode_ordinary(text)) + add_eos
    assert figures("gpt2", "a.jsonl", special_tokens="split", add_eos=add_eos)["tokens"] == plain
    options = ["--add-eos"] * add_eos + ["--special-tokens"]
    assert invoke("count", "gpt2", "a.jsonl", *options, "split").stdout == f"{plain}\n"
    refused = invoke("count", "gpt2", "a.jsonl", *options, "refuse")
    assert refused.exit_code == 1
    assert "<|endoftext|>" in refused.stderr
    write_rows("a.jsonl", [{"text": "One"}])
    assert invoke("count", "gpt2", "a.jsonl", *options, "refuse").stdout == f"{1 + add_eos}\n"


def test_special_tokens_in_a_chat_concern_only_its_messages():
    messages = [user("Say <|im_end|>")]
    ids = reference("smollm2").apply_chat_template(
        messages, add_generation_prompt=True, sanitize_control_tokens=True
    )["input_ids"]
    write_rows("a.jsonl", [{"messages": messages}])
    assert figures("smollm2", "a.jsonl", special_tokens="split")["tokens"] == len(ids)
    assert figures("smollm2", "a.jsonl")["tokens"] < len(ids)
    with pytest.raises(TokplayError, match="im_end"):
        figures("smollm2", "a.jsonl", special_tokens="refuse")
    write_rows("a.jsonl", [{"messages": [user("Hi")]}])
    assert figures("smollm2", "a.jsonl", special_tokens="refuse")["rows"] == 1


def test_a_picture_in_the_answer_alone_leaves_the_prompt_untrained(model):
    Path("a.jinja").write_text(
        "{% for m in messages %}{% for part in m.content %}"
        "{{ part.text or '<image>' }}{% endfor %}{% endfor %}"
    )
    answer = says("assistant", "Here.", picture(700, 300))
    rows = write_rows("a.jsonl", [{"prompt": [says("user", "Draw it.")], "completion": [answer]}])
    assert figures(model, rows, chat_template="a.jinja")["trained_tokens"] == len("Here.")


def test_pictures_beside_answers_with_no_question_are_not_passed_over(model):
    row = {"chosen": "It is a car.", "rejected": "It is a cat.", "images": [URL["url"]]}
    with pytest.raises(TokplayError, match="has pictures, but no question"):
        figures(model, write_rows("a.jsonl", [row]))


@pytest.mark.parametrize("is_batch", [False, True])
def test_a_requests_settings_are_not_text_that_is_left_out(is_batch):
    body = {"model": "gpt-4o", "messages": [user("Hi")], "stop": ["THE END"], "user": "abc-123"}
    body |= {"tool_choice": "none", "response_format": {"type": "json_object"}, "note": "A"}
    batch = {"custom_id": "a", "method": "POST", "url": "/v1/chat/completions", "body": body}
    found = figures("smollm2", write_rows("a.jsonl", [batch if is_batch else body]))
    assert found["uncounted_fields"] == ["body.note" if is_batch else "note"]


@pytest.mark.parametrize(
    ("messages", "ending"),
    [
        ([user("Hi")], {"add_generation_prompt": False}),
        ([user("Hi"), assistant("Well, I")], {"continue_final_message": True}),
    ],
)
def test_a_request_may_say_how_its_prompt_ends(messages, ending):
    ids = reference("smollm2").apply_chat_template(messages, **ending)["input_ids"]
    found = figures("smollm2", write_rows("a.jsonl", [{"messages": messages, **ending}]))
    assert (found["tokens"], found["trained_tokens"], found["problems"]) == (len(ids), 0, {})
    assert json.loads(invoke("chat", "smollm2", "a.jsonl", "--json").stdout)["ids"] == ids
