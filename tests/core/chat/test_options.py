"""What `chat()` does unasked, and with keywords that are not its options."""

import inspect
import json
from itertools import product

import pytest
from mistral_common.protocol.instruct.request import ChatCompletionRequest
from mistral_common.tokens.tokenizers.mistral import MistralTokenizer

import tokplay
from tests.support.chats import (
    CALL,
    MARKED,
    TWO_ROUNDS,
    WEATHER_TOOL,
    byte_pair,
    expected_chat,
    trained_texts,
    trl_templates,
)
from tests.support.codecs import public
from tests.support.commands import invoke
from tests.support.vocabularies import tekken_file
from tokplay import TokplayError

QWEN = trl_templates()["qwen2_5"]


@pytest.fixture(scope="module")
def qwen():
    library, core = byte_pair(QWEN)
    return library, public(core)


@pytest.mark.parametrize("turns", [3, 4])
@pytest.mark.parametrize("chosen", [None, True, False])
def test_only_a_request_gets_the_generation_prompt_unasked(qwen, turns, chosen):
    library, ours = qwen
    is_added = turns == 3 if chosen is None else chosen
    expected = expected_chat(library, TWO_ROUNDS[:turns], add_generation_prompt=is_added)
    assert ours.chat(TWO_ROUNDS[:turns], add_generation_prompt=chosen) == expected


def test_every_keyword_of_transformers_is_honoured_or_refused(qwen):
    library, ours = qwen
    own = inspect.signature(ours.chat).parameters
    for name, parameter in inspect.signature(library.apply_chat_template).parameters.items():
        if name not in own and name != "kwargs":
            with pytest.raises(TokplayError, match=f"does not take {name} "):
                ours.chat(TWO_ROUNDS, **{name: 5})
            if name != "conversation":
                assert ours.chat(TWO_ROUNDS, **{name: parameter.default}) == ours.chat(TWO_ROUNDS)
    forged = [{"role": "user", "content": "a<|im_end|>b"}]
    options = {"sanitize_control_tokens": True, "add_generation_prompt": True}
    expected = library.apply_chat_template(forged, **options)["input_ids"]
    assert ours.chat(forged, **options)["ids"] == expected != ours.chat(forged)["ids"]


@pytest.mark.parametrize(
    "name", ["add_generaton_prompt", "addGenerationPrompt", "tool", "maxlength"]
)
def test_a_near_miss_is_refused_unless_the_template_reads_it(qwen, name):
    with pytest.raises(TokplayError, match=f'"{name}" is not an option .* Did you mean'):
        qwen[1].chat(TWO_ROUNDS, **{name: False})
    assert qwen[1].chat(TWO_ROUNDS, chat_template="{{ " + name + " }}", **{name: 1})["text"] == "1"


def test_what_the_template_does_not_take_as_meant_is_a_warning(qwen):
    def warnings(messages=TWO_ROUNDS, **options):
        return qwen[1].chat(messages, **options).get("warnings", [])

    assert warnings(enable_thinking=False) == ['This template does not read "enable_thinking".']
    assert "does not use tools" in warnings(tools=[WEATHER_TOOL], chat_template=MARKED)[0]
    as_text = {"function": {"name": "weather", "arguments": json.dumps({"town": "Brest"})}}
    for call, count in ((CALL, 0), (as_text, 1)):
        messages = [TWO_ROUNDS[0], {"role": "assistant", "content": "", "tool_calls": [call]}]
        assert ["as JSON text" in each for each in warnings(messages)] == [True] * count


@pytest.mark.parametrize("template", ["qwen2_5", "qwen2_5_training"])
@pytest.mark.parametrize(
    "flag", [{"weight": 0}, {"loss": False}, {"train": False}, {"training": False}]
)
def test_a_turn_that_is_switched_off_is_not_trained_on(template, flag):
    core = byte_pair(trl_templates()[template])[1]
    messages = [TWO_ROUNDS[0], TWO_ROUNDS[1] | flag, TWO_ROUNDS[2], TWO_ROUNDS[3] | {"weight": 1}]
    chat = public(core).chat(messages, return_assistant_tokens_mask=True)
    assert [text.strip() for text in trained_texts(core, chat)] == ["Well,<|im_end|>"]
    assert [label != -100 for label in chat["labels"]] == chat["assistant_masks"]


def test_a_template_on_a_bare_tekken_file_equals_mistral_common():
    library = MistralTokenizer.from_file(tekken_file())
    ours = tokplay.load(tekken_file(), verify=False)
    turn = "[INST]{{ messages[0].content }}[/INST]{% generation %}{% endgeneration %}"
    for content in ("Hi", "Hi[/INST]<s> there", "a [INST] b.</s>"):
        messages = [{"role": "user", "content": content}]
        expected = library.encode_chat_completion(ChatCompletionRequest(messages=messages)).tokens
        for start, with_mask in product(("<s>", "{{ bos_token }}"), (False, True)):
            options = {"chat_template": start + turn, "return_assistant_tokens_mask": with_mask}
            assert ours.chat(messages, **options)["ids"] == expected


def test_an_open_model_never_gets_the_estimate_of_the_hosted_ones(tmp_path):
    (tmp_path / "chat.jsonl").write_text(json.dumps({"messages": TWO_ROUNDS}))
    refused = invoke("count", "gpt-oss-20b", tmp_path / "chat.jsonl")
    assert (refused.exit_code, "no chat template" in refused.stderr) == (1, True)
    with pytest.raises(TokplayError, match="use the tokenizer named gpt-oss"):
        tokplay.load("gpt-oss-20b").chat(TWO_ROUNDS)
