import json

import pytest

import tokplay
from tests.support.screen import reference
from tests.support.vocabularies import family_folder
from tokplay_core.chat.messages import Conversation
from tokplay_core.chat.prompt import Prompt
from tokplay_core.errors import TokplayError
from tokplay_core.tools.chat import outline, render

# Each text is also a word of the template's own.
MESSAGES = [{"role": "user", "content": "user"}, {"role": "assistant", "content": " assistant\n"}]
TOOLS = '[{"z": 1.0, "10": 1e3, "2": 12345678901234567890123, "a": "é"}]'
EACH = "{% for m in messages %}<{{ m.role }}>BODY\n{% endfor %}"


@pytest.fixture(scope="module")
def smollm2():
    return tokplay.load("smollm2")


@pytest.fixture
def with_template(smollm2, monkeypatch):
    def use(template):
        monkeypatch.setitem(smollm2.settings, "chat_template", template)
        return smollm2

    return use


def content_of(prompt):
    tokens = prompt["tokens"]
    spans = [(tokens["starts"][first], tokens["ends"][end - 1]) for first, end in prompt["content"]]
    return [(start, tokens["text"][start:end]) for start, end in spans]


def test_the_prompt_is_the_references_and_headers_are_not_content(smollm2):
    prompt = render(smollm2, json.dumps(MESSAGES))
    apply = reference("smollm2").apply_chat_template
    text = apply(MESSAGES, add_generation_prompt=True, tokenize=False)
    assert prompt["tokens"]["text"] == text
    assert prompt["tokens"]["ids"] == apply(MESSAGES, add_generation_prompt=True)["input_ids"]
    assert content_of(prompt) == [
        (text.index("user<|im_end|>"), "user"),
        (text.index(" assistant\n<|im_end|>"), " assistant\n"),
    ]
    assert prompt["notes"] == []


@pytest.mark.parametrize(
    ("body", "content", "expected"),
    [
        ("{{ m.content | trim }}", " user\n", "<user>[user]\n"),
        ("{{ m.content | tojson }}", 'a"b', '<user>"[a\\"b]"\n'),
        ("{{ m.content.split('|')[-1] }}", "thought|answer", "<user>[answer]\n"),
        ("{{ m.content.split('|')[0] }}!", "kept|dropped", "<user>[kept]!\n"),
        ("{{ m.content }}={{ m.content }}", "x", "<user>[x]=[x]\n"),
        ("{{ m.content[0].text }}", [{"type": "text", "text": "part"}], "<user>[part]\n"),
        ("{{ m.content }}", "", "<user>\n"),
    ],
)
def test_content_is_found_however_a_template_writes_it(with_template, body, content, expected):
    tokenizer = with_template(EACH.replace("BODY", body))
    messages = [{"role": "user", "content": content}]
    prompt = Prompt(tokenizer, Conversation(messages))
    text, (passages, exact) = prompt.text, prompt._passages
    spans = sorted(span for passage in passages for span in passage.spans)
    for start, end in reversed(spans):
        text = f"{text[:start]}[{text[start:end]}]{text[end:]}"
    assert (text, exact) == (expected, True)


def test_a_template_that_measures_the_content_gets_an_estimate(with_template):
    tokenizer = with_template(EACH.replace("BODY", "{{ m.content | length }}:{{ m.content }}"))
    prompt = render(tokenizer, '[{"role": "user", "content": "Hello"}]')
    assert [text for _, text in content_of(prompt)] == ["Hello"]
    assert "estimate" in prompt["notes"][0]


@pytest.mark.parametrize("family", ["qwen2", "qwen3", "llama3", "gemma3", "deepseek-v3"])
def test_real_templates_are_split_exactly(with_template, family):
    config = json.loads((family_folder(family) / "tokenizer_config.json").read_bytes())
    messages = [*MESSAGES, {"role": "user", "content": "Thanks"}]
    prompt = render(with_template(config["chat_template"]), json.dumps(messages))
    assert [text.strip() for _, text in content_of(prompt)] == ["user", "assistant", "Thanks"]
    assert prompt["notes"] == []


def test_numbers_and_key_order_are_pythons(with_template):
    template = "{{ tools | tojson }}"
    expected = reference("smollm2").apply_chat_template(
        MESSAGES, tools=json.loads(TOOLS), chat_template=template, tokenize=False
    )
    tokenizer, messages = with_template(template), json.dumps(MESSAGES)
    whole = f'{{"messages": {messages}, "tools": {TOOLS}}}'
    assert render(tokenizer, whole)["tokens"]["text"] == expected
    assert render(tokenizer, messages, tools=TOOLS)["tokens"]["text"] == expected
    assert render(tokenizer, messages, tools=outline(whole)["tools"])["tokens"]["text"] == expected


def test_what_the_template_never_sees_is_named(smollm2):
    chat = json.dumps({"model": "m", "messages": MESSAGES, "tools": [{"name": "f"}]})
    notes = " ".join(render(smollm2, chat, tools="[]")["notes"])
    assert "Not given to the template: model" in notes
    assert "tools of its own" in notes
    assert "does not use tools" in notes


def test_a_templates_own_error_is_given_as_it_is(with_template):
    with pytest.raises(TokplayError, match=r"^Roles must alternate!$"):
        render(
            with_template("{{ raise_exception('Roles must alternate!') }}"), json.dumps(MESSAGES)
        )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"conversations": []}', "holds no list of messages"),
        ("", "chat.json is empty"),
        ('"Hi"', "holds no list of messages"),
        ('[{"role": "user"}, {"from": "gpt"}]', 'Message 2 has no "role"'),
        ('[{"role": "user",}]', "not valid JSON"),
        ('[{"role": "us', "cut off"),
    ],
)
def test_what_is_not_a_chat(text, message):
    with pytest.raises(TokplayError, match=message):
        outline(text, "chat.json")
