"""The template environment, feature by feature, against transformers."""

import pytest
from tokenizers import Tokenizer, models
from transformers import PreTrainedTokenizerFast

from tests.support.pipelines import core_of
from tokplay_core.errors import TokplayError

MESSAGES = [
    {"role": "user", "content": "ಕ <b>", "name": None},
    {"role": "assistant", "content": None, "reasoning": "hm"},
]
TOOLS = [{"name": "z", "about": "é<"}]


def pair(template):
    backend = Tokenizer(models.BPE({"?": 0, "a": 1, "<s>": 2}, [], unk_token="?"))
    reference = PreTrainedTokenizerFast(
        tokenizer_object=backend, bos_token="<s>", chat_template=template
    )
    core = core_of(reference.backend_tokenizer.to_str())
    core.settings.update(chat_template=template, chat_variables=reference.special_tokens_map)
    return reference, core


@pytest.mark.parametrize("tools", [None, [], TOOLS])
@pytest.mark.parametrize(
    "template",
    [
        "{{ bos_token }}{{ messages }} {{ documents }} {{ add_generation_prompt }}",
        "{{ tools | tojson }} {{ tools | tojson(indent=2, sort_keys=true, ensure_ascii=true) }}",
        "  {% for m in messages %}\n  {{ m.role }}\n  {% break %}\n{% endfor %}\n",
        "{% set x = 1 %}{% generation %}{% set x = 2 %}a{{ x }}{% endgeneration %}{{ x }}",
        "{% set n = namespace(self=1) %}{% set n.k = dict(a=1) %}{{ n.k }}{{ n.self }}",
        "{{ dict.fromkeys('ab') }}{{ strftime_now('%C') }}",
        {"default": "plain", "tool_use": "with tools"},
    ],
)
def test_templates_render_as_in_transformers(template, tools):
    reference, core = pair(template)
    options = {"tools": tools, "add_generation_prompt": True}
    assert core.chat(MESSAGES, tools=tools) == {
        "text": reference.apply_chat_template(MESSAGES, tokenize=False, **options),
        "ids": reference.apply_chat_template(MESSAGES, **options)["input_ids"],
    }


@pytest.mark.parametrize(
    "template",
    ["{{ raise_exception('Roles must alternate') }}", "{{ messages.pop() }}", "{{ 'a' + 1 }}"],
)
def test_a_templates_own_error_is_shown_as_it_is(template):
    reference, core = pair(template)
    with pytest.raises(TokplayError) as ours:
        core.chat(MESSAGES)
    with pytest.raises(type(ours.value.__context__)) as theirs:
        reference.apply_chat_template(MESSAGES)
    assert str(ours.value) == str(theirs.value)


@pytest.mark.parametrize(
    ("template", "messages", "message"),
    [
        ("{% for %}", MESSAGES, "line 1"),
        ("{{ namespace(_a=1) }}", MESSAGES, "underscore"),
        ("{% for i in range(99999) %}{{ 'a' * 9999 }}{% endfor %}", MESSAGES, "more than"),
        ({"rag": "a"}, MESSAGES, "no default"),
        ("a", [], "one or more messages"),
        ("a", ["hello"], "one or more messages"),
    ],
)
def test_refusals(template, messages, message):
    with pytest.raises(TokplayError, match=message):
        pair(template)[1].chat(messages)
