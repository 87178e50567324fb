"""`tokplay chat`"""

import json

import pytest
from PIL import Image
from transformers import AutoTokenizer

from tests.support.chats import WEATHER_TOOL
from tests.support.commands import invoke
from tests.support.processors import FAMILIES, open_processor, picture, says, write_model

MESSAGES = [{"role": "user", "content": "ನಮಸ್ಕಾರ \x1b[31m\r\n"}]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return write_model(tmp_path_factory.mktemp("model"), "qwen3-vl")


@pytest.mark.parametrize("wrap", [lambda body: body, lambda body: {"custom_id": "a", "body": body}])
def test_a_request_from_a_pipe_gives_the_exact_prompt(model, wrap):
    request = wrap({"model": "any", "messages": MESSAGES, "tools": [WEATHER_TOOL]})
    expected = AutoTokenizer.from_pretrained(model).apply_chat_template(
        MESSAGES, tools=[WEATHER_TOOL], add_generation_prompt=True, tokenize=False
    )
    assert invoke("chat", model, input=json.dumps(request)).stdout_bytes == expected.encode()


def test_a_picture_beside_the_file(model, tmp_path):
    Image.new("RGB", (700, 300)).save(tmp_path / "photo.jpg")
    row = {"messages": [{"role": "user", "content": "<image>Hi"}], "images": ["photo.jpg"]}
    (tmp_path / "row.json").write_text(json.dumps(row))
    found = json.loads(invoke("chat", model, tmp_path / "row.json", "--json").stdout)
    processor = open_processor(model, FAMILIES["qwen3-vl"]["class"])
    assert found["ids"] == processor.chat_ids([says("user", picture(700, 300), "Hi")])
    assert found["image_tokens"] == [22 * 9]


def test_with_no_chat_it_prints_the_template(model):
    assert invoke("chat", model).stdout_bytes == (model / "chat_template.jinja").read_bytes()


def test_a_template_of_ones_own_and_its_warnings(model, tmp_path):
    (tmp_path / "own.jinja").write_text("{{ messages[0].role }}!")
    arguments = ["chat", model, "-", "--chat-template", tmp_path / "own.jinja"]
    result = invoke(*arguments, input=json.dumps(MESSAGES))
    assert result.stdout == "user!"
    assert "text of message 1 is not in the prompt" in result.stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Hello", "not valid JSON"),
        ("[]\n[]\n", "one chat on each line"),
        ("{}", "no list of"),
        (
            json.dumps([{"messages": MESSAGES}] * 2),
            "list of 2 chats, and only one can be shown. Give",
        ),
        (json.dumps([{"id": 1, "conversations": []}] * 3, indent=1), "list of 3 chats"),
        (json.dumps([{"body": {"messages": MESSAGES}}] * 2), "list of 2 chats"),
        (json.dumps([MESSAGES] * 2), "list of 2 chats"),
        ('[{"content": "Hi"}, {"content": "Hello"}]', 'Message 1 has no "role"'),
        ("\n", "is empty. Give a chat"),
    ],
)
def test_what_is_no_chat(model, text, message):
    result = invoke("chat", model, input=text)
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr


def test_a_variable_cannot_replace_the_messages(model):
    request = {"messages": MESSAGES, "chat_template_kwargs": {"messages": []}}
    plain = invoke("chat", model, input=json.dumps(MESSAGES))
    assert invoke("chat", model, input=json.dumps(request)).stdout == plain.stdout


def test_a_dataset_of_one_row_is_its_chat(model):
    expected = AutoTokenizer.from_pretrained(model).apply_chat_template(
        MESSAGES, add_generation_prompt=True, tokenize=False
    )
    shown = invoke("chat", model, input=json.dumps([{"messages": MESSAGES}]))
    assert shown.stdout_bytes == expected.encode()
