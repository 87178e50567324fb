"""The template environment, feature by feature, against transformers."""

import tracemalloc

import pytest

from tests.support.chats import (
    CONVERSATIONS,
    DOCUMENTS,
    OPTIONS,
    TWO_ROUNDS,
    byte_pair,
    check_chats,
    trl_templates,
)
from tests.support.codecs import public
from tokplay_core.chat.variables import find_variables
from tokplay_core.errors import TokplayError

TEMPLATES = trl_templates()
STOCK = [name for name in TEMPLATES if not name.endswith("_training")]
MESSAGES = [
    {"role": "user", "content": "ಕ <b>", "name": None},
    {"role": "assistant", "content": None, "reasoning": "hm"},
]
TOOLS = [{"name": "z", "about": "é<"}]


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
        "{{ [1, 2] | map('string') | join('-') }}{{ '%3d' % 7 ~ '{:>3}'.format(2 ** 5) * 2 }}",
        "{% for m in messages if m.role %}{{ loop.last }}{% continue %}{% else %}-{% endfor %}",
        "{% macro f(m) %}{{ m.role[1:] | indent(2, true) }}{% endmacro %}{{ f(messages[0]) }}",
        "{% for x in [[1, [2]], 3] recursive %}{{ loop(x) if x is iterable else x }}{% endfor %}",
        {"default": "plain", "tool_use": "with tools"},
    ],
)
def test_templates_render_as_in_transformers(template, tools):
    reference, core = byte_pair(template)
    check_chats(core, reference, [MESSAGES], [{"tools": tools, "add_generation_prompt": True}])


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=pytest.mark.exhaustive if number % 4 else ())
        for number, name in enumerate(STOCK)
    ],
)
def test_real_templates(name):
    reference, core = byte_pair(TEMPLATES[name])
    parts = [{**m, "content": [{"type": "text", "text": m["content"]}]} for m in TWO_ROUNDS]
    check_chats(core, reference, [*CONVERSATIONS, parts], OPTIONS[:-1])


def test_a_named_template_documents_and_variables():
    templates = {"default": "plain", "rag": "{{ documents }}{{ eos_token }}{{ isLoud }}"}
    reference, core = byte_pair(templates)
    options = {"chat_template": "rag", "documents": DOCUMENTS, "isLoud": 1.0, "eos_token": "!"}
    check_chats(core, reference, [TWO_ROUNDS], [options])
    with pytest.raises(TokplayError, match='default, rag, and none named "rug"'):
        public(core).chat(TWO_ROUNDS, chat_template="rug")


@pytest.mark.parametrize("name", ["qwen3", "llama3", "gemma3"])
@pytest.mark.parametrize("key", [True, "reasoning_content", "thinking"])
def test_the_last_message_is_continued(name, key):
    reference, core = byte_pair(TEMPLATES[name])
    chats = [[TWO_ROUNDS[0], {"role": "assistant", "content": "Well, ", "thinking": "So "}]]
    check_chats(core, reference, chats, [{"continue_final_message": k} for k in (True, key)])


@pytest.mark.parametrize("other", ["add_generation_prompt", "return_assistant_tokens_mask"])
def test_what_cannot_go_with_continuing(other):
    with pytest.raises(TokplayError, match=f"continue_final_message and {other}"):
        public(byte_pair("a")[1]).chat(TWO_ROUNDS, continue_final_message=True, **{other: True})


@pytest.mark.parametrize(
    ("template", "line", "message"),
    [
        ("\n{{ raise_exception('Roles must alternate') }}", 2, "^Roles must alternate$"),
        ("\n\n{% for %}", 3, "error on line 3"),
        ("{{ messages.pop() }}", 1, "on line 1: access to attribute 'pop'"),
        ("{% for m in messages %}\n{{ 'a' + m.content }}{% endfor %}", 2, "at message 2 .*null"),
        ("{{ messages[1].content.strip() }}", 1, r"at message 2 \(assistant\).*null"),
        ("{{ messages[0].content[0].text + '' }}", 1, r"at message 1 .*needs .content.: \[\{"),
        ("{{ 'a' + 1 }}", 1, "on line 1: can only concatenate"),
        ("{{ 1 | nothing }}", 1, "No filter named 'nothing'"),
        ("{{ namespace(_a=1) }}", 1, "underscore"),
        ("{% break %}", None, "cannot be compiled"),
        ("a" * 200_001, None, "the limit is 200,000"),
        ("{% for i in range(99999) %}{{ 'a' * 9999 }}{% endfor %}", None, "more than"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_an_error_has_its_line_and_its_message(template, line, message):
    with pytest.raises(TokplayError, match=message) as caught:
        public(byte_pair(template)[1]).chat(MESSAGES)
    assert caught.value.line == line


@pytest.mark.parametrize(
    ("template", "messages", "options", "message"),
    [
        ({"rag": "a"}, MESSAGES, {}, "no default"),
        ("a", [], {}, "one or more messages"),
        ("a", ["hello"], {}, "one or more messages"),
        ("a", [{"messages": TWO_ROUNDS}], {}, "a list of chats"),
        ("a", MESSAGES, {"documents": ["text"]}, "Documents must be a list of objects"),
        ("a", MESSAGES, {"chat_template": 1}, "name or its text"),
        ("content", MESSAGES, {"continue_final_message": True}, "no text under"),
    ],
)
def test_refusals(template, messages, options, message):
    with pytest.raises(TokplayError, match=message):
        public(byte_pair(template)[1]).chat(messages, **options)


BIG = "{% set big = 'a' * 999999 %}{% set n = namespace(v=big) %}"


def again(step, times=9999, use="n"):
    return f"{{% for i in range({times}) %}}{{% set n.v = {step} %}}{{% endfor %}}{{{{ {use} }}}}"


@pytest.mark.parametrize(
    "template",
    [
        *(
            f"{{{{ {expression} }}}}"
            for expression in (
                "'a' * 3000000000",
                "3000000000 * [1]",
                "[big] * 3000",
                "9 ** 3000000000",
                "'a'.ljust(3000000000)",
                "'a' | center(width=3000000000)",
                "'%3000000000s' % 'a'",
                "'%*s' % (3000000000, 'a')",
                "'%.2000000000f' | format(1.0)",
                "'{:x>3000000000}'.format('a')",
                "'{0:{1}}'.format('a', 3000000000)",
                "('{0}' * 3000).format(big)",
                "big.replace('a', big)",
                "big | replace('', big)",
                "big.join(big)",
                "range(3000) | map('string') | join(big)",
                "big.translate({97: big})",
                "big | wordwrap(1, wrapstring=big)",
                "('\\n' * 9999) | indent(999999, blank=true)",
                "('\\t' * 9999).expandtabs(999999)",
                "[[1]] | tojson(indent=3000000000)",
                "[1] | batch(3000000000, 0) | list",
                "(1).to_bytes(3000000000, 'big')",
                "dict.fromkeys(range(3000), big) | string",
                "strftime_now('%3000000000Y')",
            )
        ),
        again("n.v + n.v"),
        again("n.v ~ n.v"),
        again("[n.v, n.v]", 60),
        again("[n.v, big[i:]]"),
        again("[n.v, big.split('a', 1)]"),
        again("[n.v, range(99999) | list]"),
        *(again("[n.v, n.v]", 60, use) for use in ("n.v is lower", "{}[n.v] + 1", "[].index(n.v)")),
        again("[n.v, big.upper()]"),
        "{% set all %}{% for i in range(9999) %}{{ big }}{% endfor %}{% endset %}",
    ],
)
def test_a_template_cannot_take_gigabytes(template, monkeypatch):
    monkeypatch.setattr("tokplay_core.chat.memory.MAX_TEMPLATE_BYTES", 30_000_000)
    core = byte_pair(BIG + template)[1]
    tracemalloc.start()
    try:
        with pytest.raises(TokplayError, match="line 1: it needs too much memory"):
            public(core).chat(TWO_ROUNDS)
        assert tracemalloc.get_traced_memory()[1] < 60_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("qwen2_5", {}),
        ("qwen3", {"enable_thinking": "switch"}),
        ("nemotron_3_nano", {"enable_thinking": "switch", "truncate_history_thinking": "switch"}),
        ("gptoss", {"builtin_tools": "json", "model_identity": "text", "reasoning_effort": "text"}),
        (
            "llama3_2",
            {"custom_tools": "json", "tools_in_user_message": "switch", "date_string": "text"},
        ),
    ],
)
def test_the_variables_of_real_templates(name, expected):
    found = [v for v in find_variables(TEMPLATES[name]) if v["name"] != "bos_token"]
    assert {variable["name"]: variable["kind"] for variable in found} == expected
