import json
import re

import pytest
import tiktoken

from tests.support.chats import DOCUMENTS, TWO_ROUNDS, byte_pair, trl_templates
from tests.support.codecs import load_codec
from tests.support.screen import reference
from tests.support.vocabularies import family_folder
from tokplay_core.chat.support import has_estimate
from tokplay_core.errors import TokplayError
from tokplay_core.page.chat import describe_template, outline, render

# Each text is also a word of the template's own.
MESSAGES = [{"role": "user", "content": "user"}, {"role": "assistant", "content": " assistant\n"}]
TOOLS = '[{"z": 1.0, "10": 1e3, "2": 12345678901234567890123, "a": "é"}]'
EACH = "{% for m in messages %}<{{ m.role }}>BODY\n{% endfor %}"


@pytest.fixture(scope="module")
def smollm2():
    return load_codec("smollm2")


@pytest.fixture
def with_template(smollm2, monkeypatch):
    def use(template):
        monkeypatch.setitem(smollm2.settings, "chat_template", template)
        return smollm2

    return use


def content_of(answer):
    tokens, content = answer["prompt"]["tokens"], answer["prompt"]["content"]
    runs = re.finditer(b"\1+", bytes(content))
    spans = [(tokens["starts"][run.start()], tokens["ends"][run.end() - 1]) for run in runs]
    return [(start, tokens["text"][start:end]) for start, end in spans]


def text_of(answer):
    return answer["prompt"]["tokens"]["text"]


def test_the_prompt_is_the_references_and_headers_are_not_content(smollm2):
    answer = render(smollm2, json.dumps(MESSAGES))
    apply = reference("smollm2").apply_chat_template
    text = apply(MESSAGES, tokenize=False)
    ids = apply(MESSAGES)["input_ids"]
    assert (text_of(answer), answer["prompt"]["tokens"]["ids"]) == (text, ids)
    assert content_of(answer) == [
        (text.index("user<|im_end|>"), "user"),
        (text.index(" assistant\n<|im_end|>"), " assistant\n"),
    ]
    assert answer["notes"] == []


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
def test_content_is_found_however_a_template_writes_it(body, content, expected):
    tokenizer = byte_pair(EACH.replace("BODY", body))[1]
    answer = render(tokenizer, json.dumps([{"role": "user", "content": content}]))
    text = text_of(answer)
    for start, found in reversed(content_of(answer)):
        text = f"{text[:start]}[{found}]{text[start + len(found) :]}"
    assert text == expected
    assert "estimate" not in str(answer["notes"])


def test_a_template_that_measures_the_content_gets_an_estimate(with_template):
    tokenizer = with_template(EACH.replace("BODY", "{{ m.content | length }}:{{ m.content }}"))
    answer = render(tokenizer, '[{"role": "user", "content": "Hello"}]')
    assert [text for _, text in content_of(answer)] == ["Hello"]
    assert "estimate" in answer["notes"][0]


@pytest.mark.parametrize("family", ["qwen2", "qwen3", "llama3", "gemma3", "deepseek-v3"])
def test_real_templates_are_split_exactly(with_template, family):
    config = json.loads((family_folder(family) / "tokenizer_config.json").read_bytes())
    messages = [*MESSAGES, {"role": "user", "content": "Thanks"}]
    answer = render(with_template(config["chat_template"]), json.dumps(messages))
    assert [text.strip() for _, text in content_of(answer)] == ["user", "assistant", "Thanks"]
    assert answer["notes"] == []


@pytest.mark.parametrize("system", [[], [{"role": "system", "content": "Be brief."}]])
@pytest.mark.parametrize("name", ["smollm2", "qwen2_5"])
def test_tokens_per_message(smollm2, name, system):
    """SmolLM2 writes a default system prompt in its loop, and Qwen any system prompt before it."""
    template, library = trl_templates().get(name, ""), reference("smollm2")
    messages = [*system, *TWO_ROUNDS]
    answer = render(smollm2, json.dumps(messages), template=template)
    turns = [f"<|im_start|>{m['role']}\n{m['content']}<|im_end|>\n" for m in messages]
    assert answer["rows"][:-1] == [
        {
            "role": m["role"],
            "tokens": len(library.encode(turn)),
            "content": len(library.encode(m["content"])),
            "trained": len(library.encode(m["content"] + "<|im_end|>"))
            * (m["role"] == "assistant"),
        }
        for m, turn in zip(messages, turns, strict=True)
    ]
    assert sum(row["tokens"] for row in answer["rows"]) == len(library.encode(text_of(answer)))


def test_numbers_and_key_order_are_pythons(with_template):
    template = "{{ tools | tojson }}"
    expected = reference("smollm2").apply_chat_template(
        MESSAGES, tools=json.loads(TOOLS), chat_template=template, tokenize=False
    )
    tokenizer, messages = with_template(template), json.dumps(MESSAGES)
    whole = f'{{"messages": {messages}, "tools": {TOOLS}}}'
    assert text_of(render(tokenizer, whole)) == expected
    for tools in (TOOLS, dict(outline(whole)["others"])["tools"]):
        assert text_of(render(tokenizer, messages, tools=tools)) == expected


def test_what_the_template_never_sees_is_named(smollm2):
    chat = json.dumps({"model": "m", "messages": MESSAGES, "tools": [{"name": "f"}]})
    notes = " ".join(render(smollm2, chat, tools="[]", documents=json.dumps(DOCUMENTS))["notes"])
    assert "Not given to the template: model" in notes
    assert "tools of its own" in notes
    assert "does not use tools" in notes
    assert "does not use documents" in notes


def test_typed_variables_take_the_type_that_the_template_reads(with_template):
    template = "{% if loud %}!{% endif %}{{ date + '' }}{{ items | list }}{{ limit > 1 }}{{ set }}"
    typed = {"loud": "false", "date": "2024", "items": '["a"]', "limit": "2", "set": "b", "x": "y"}
    values = {"loud": False, "date": "2024", "items": ["a"], "limit": 2, "set": "a"}
    template += "{{ budget }}{{ budget * 2 }}{{ code }}{{ code * 2 }}"
    typed |= {"budget": "512", "code": '"7"'}
    values |= {"budget": 512, "code": "7"}
    chat = json.dumps({"messages": MESSAGES, "chat_template_kwargs": {"set": "a"}})
    answer = render(with_template(template), chat, variables=typed)
    apply = reference("smollm2").apply_chat_template
    assert text_of(answer) == apply(MESSAGES, chat_template=template, tokenize=False, **values)
    assert 'The chat\'s JSON sets set to "a".' in answer["notes"]


def test_the_template_shown_is_the_one_in_use(with_template):
    templates = {"default": "{{ a }}", "tool_use": "{{ b }}{{ eos_token }}", "rag": "c"}
    tokenizer, chat = with_template(templates), json.dumps(MESSAGES)
    for tools, name, used in [("", "", "default"), ("[]", "gone", "tool_use"), ("", "rag", "rag")]:
        assert describe_template(tokenizer, chat, tools, "", name)["source"] == templates[used]
    assert [v["name"] for v in describe_template(tokenizer, "{", "[]", "", "")["variables"]] == [
        "a"
    ]
    assert text_of(render(tokenizer, chat, template_name="rag")) == "c"
    assert text_of(render(tokenizer, chat, template="rag")) == "rag"


def test_a_templates_own_error_is_given_as_it_is_with_its_line(smollm2):
    template = "\n{{ raise_exception('Roles must alternate!') }}"
    answer = render(smollm2, json.dumps(MESSAGES), template=template)
    assert answer == {"error": {"message": "Roles must alternate!", "line": 2}}


def test_openais_estimate(smollm2):
    """The rule is the OpenAI Cookbook's: 3 for a message, 1 for a name, and 3 for the reply."""
    tokenizer, encoding = load_codec("cl100k"), tiktoken.get_encoding("cl100k_base")
    messages = [{"role": "system", "name": "example_user", "content": "<|endoftext|>"}, *TWO_ROUNDS]
    expected = [
        3 + ("name" in m) + sum(len(encoding.encode_ordinary(value)) for value in m.values())
        for m in messages
    ]
    answer = render(tokenizer, json.dumps(messages))
    assert [row["tokens"] for row in answer["rows"]] == [*expected, 3]
    assert not has_estimate(smollm2)
    with pytest.raises(TokplayError, match="text of message 1 is not a string"):
        render(tokenizer, '[{"role": "user", "content": 5}]')


def test_the_editor_gets_sharegpt_as_messages():
    row = {"id": 1, "system": "Be brief.", "conversations": [{"from": "gpt", "value": "Hi"}]}
    assert outline(json.dumps(row)) == {
        "messages": [
            [("role", '"system"'), ("content", '"Be brief."')],
            [("role", '"assistant"'), ("content", '"Hi"')],
        ],
        "others": [("id", "1")],
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "chat.json is empty"),
        ('"Hi"', "chat.json holds no list of messages"),
        ('[{"role": "user",}]', "not valid JSON"),
        ('[{"role": "us', "cut off"),
        ('{"messages": []}\n{"messages": []}', "one chat on each line"),
    ],
)
def test_what_is_not_a_chat(text, message):
    with pytest.raises(TokplayError, match=message):
        outline(text, "chat.json")
