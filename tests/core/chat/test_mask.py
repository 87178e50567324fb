"""The loss mask: transformers' where a template marks it, and else checked against TRL's marks."""

import re

import pytest

from tests.support.chats import (
    CALL,
    MARKED,
    TWO_ROUNDS,
    WEATHER_TOOL,
    byte_pair,
    check_chats,
    expected_chat,
    trained_texts,
    trl_templates,
)
from tests.support.codecs import public
from tokplay import TokplayError
from tokplay_core.chat.messages import Conversation
from tokplay_core.chat.prompt import Prompt

MASK = {"add_generation_prompt": False, "return_assistant_tokens_mask": True}
TOOL_ROUND = [
    {"role": "user", "content": "Is it warm?"},
    {"role": "assistant", "content": "", "tool_calls": [CALL], "reasoning_content": "Look."},
    {"role": "tool", "name": "weather", "content": "24 degrees"},
    {"role": "assistant", "content": "Yes.", "reasoning_content": "That is warm."},
]
CHATS = [
    (TWO_ROUNDS, {}),
    (TWO_ROUNDS[:2], {"enable_thinking": False}),
    (TWO_ROUNDS[:3], {"add_generation_prompt": True}),
    ([{"role": "system", "content": "Be brief."}, *TWO_ROUNDS], {}),
    (TOOL_ROUND, {"tools": [WEATHER_TOOL]}),
    ([*TOOL_ROUND, *TWO_ROUNDS[:2]], {"tools": [WEATHER_TOOL]}),
    ([{**m, "content": [{"type": "text", "text": m["content"]}]} for m in TWO_ROUNDS], {}),
]
# TRL's marks differ from the rule in these: some hold a header, and Phi's the text's own end token.
TRL_HEADER = re.compile(r"^(<｜Assistant｜>|<｜tool▁outputs▁end｜>|<\|start\|>assistant)")
TRL_END = re.compile(r"(?<=<\|end\|>)\n</s>$")
TEMPLATES = trl_templates()
MARKED_NAMES = [name for name, source in TEMPLATES.items() if "endgeneration" in source]


def unmarked(source):
    source = re.sub(r"(\{%-?\s*)generation\b", r"\1with", source)
    return re.sub(r"(\{%-?\s*)endgeneration\b", r"\1endwith", source)


def text_of(core, messages, **options):
    try:
        return public(core).chat(messages, **options | {"return_assistant_tokens_mask": False})[
            "text"
        ]
    except TokplayError:
        return None


@pytest.mark.parametrize("name", MARKED_NAMES)
def test_marked_and_derived_masks_of_real_templates(name):
    """The stock template is compared wherever it writes the same prompt as TRL's copy."""
    marked = TEMPLATES[name]
    reference, core = byte_pair(marked)
    compared = 0
    for messages, options in CHATS:
        options = {**MASK, **options}
        try:
            expected = expected_chat(reference, messages, **options)
        except Exception:
            continue  # The template does not take such a chat.
        assert (
            public(core).chat(messages, **options)["assistant_masks"] == expected["assistant_masks"]
        )
        wanted = [
            TRL_END.sub("", TRL_HEADER.sub("", text)).strip()
            for text in trained_texts(core, expected)
        ]
        for source in {unmarked(marked), unmarked(TEMPLATES[name.removesuffix("_training")])}:
            if text_of(core, messages, chat_template=source, **options) == expected["text"]:
                chat = public(core).chat(messages, chat_template=source, **options)
                assert [text.strip() for text in trained_texts(core, chat)] == wanted
                compared += 1
    assert compared


def loop(turn, after=""):
    return "{% for m in messages %}" + turn + "{% endfor %}" + after


TURN = "<|{{ m.role }}|>\n{{ m.content }}<|end|>\n"


@pytest.mark.parametrize(
    ("template", "closer"),
    [
        (loop(TURN, "<|assistant|>\n\n"), "<|end|>"),  # It always ends with a header.
        (loop(TURN + "{% if loop.last %}<|assistant|>\n{% endif %}"), "<|end|>"),
        (loop("### {{ m.role }}:\n{{ m.content }}</s><s>"), "</s>"),
        (
            loop(
                "{% if m.role == 'user' %}[INST]{{ m.content }}[/INST]"
                "{% else %}{{ m.content }} </s>{% endif %}"
            ),
            " </s>",
        ),
        (
            "{% for i in range(messages | length) %}{% set m = messages[i] %}"
            + TURN
            + "{% endfor %}",
            "<|end|>",
        ),
        ("{% macro turn(m) %}" + TURN + "{% endmacro %}" + loop("{{ turn(m) }}"), "<|end|>"),
        (loop("{{ m.role }}: {{ m.content }}\n\n"), ""),
    ],
)
@pytest.mark.parametrize("add_generation_prompt", [False, True])
def test_other_shapes_of_template(template, closer, add_generation_prompt):
    core = byte_pair(template)[1]
    chat = public(core).chat(TWO_ROUNDS, **MASK | {"add_generation_prompt": add_generation_prompt})
    assert trained_texts(core, chat) == [m["content"] + closer for m in TWO_ROUNDS[1::2]]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("qwen3", ["Old.<|im_end|>", "<think>\nNow.\n</think>\n\nNew.<|im_end|>"]),
        ("deepseek_r1_distill", ["Old.<｜end▁of▁sentence｜>", "New.<｜end▁of▁sentence｜>"]),
        ("glm4moe", ["\n<think></think>\nOld.<|user|>", "\n<think>Now.</think>\nNew."]),
    ],
)
def test_a_template_that_rewrites_earlier_turns(name, expected):
    core = byte_pair(TEMPLATES[name])[1]
    messages = [
        TWO_ROUNDS[0],
        {"role": "assistant", "content": "<think>Then.</think>Old."},
        TWO_ROUNDS[2],
        {"role": "assistant", "content": "<think>Now.</think>New."},
    ]
    assert trained_texts(core, public(core).chat(messages, **MASK)) == expected


@pytest.mark.parametrize(("ending", "trained"), [("</s>", "\n</s>"), ("<|assistant|>", "")])
def test_a_turn_with_no_closer_ends_with_the_next_token_but_not_its_own_header(ending, trained):
    template = "{# <|user|> <|assistant|> #}" + loop("<|{{ m.role }}|>{{ m.content }}\n", ending)
    core = byte_pair(template)[1]
    first, last = (message["content"] for message in TWO_ROUNDS[1::2])
    assert trained_texts(core, public(core).chat(TWO_ROUNDS, **MASK)) == [
        first + "\n<|user|>",
        last + trained,
    ]


@pytest.mark.parametrize(
    ("template", "messages", "reason"),
    [
        ("{{ messages | tojson }}", TWO_ROUNDS, "each message as a turn"),
        (
            loop(
                "{% if m.role == 'assistant' %}{{ messages[loop.index0 - 1].content }}"
                "{{ m.content }}{% endif %}"
            ),
            TWO_ROUNDS,
            "each message as a turn",
        ),
        (
            loop("{% if m.content != 'Well,' %}" + TURN + "{% endif %}"),
            TWO_ROUNDS,
            "no turn for message 4",
        ),
        (
            loop("{{ m.name or m.role }}: {{ m.content }}"),
            [TWO_ROUNDS[0], {**TWO_ROUNDS[1], "name": "Bo"}],
            "message 2 does not open",
        ),
        (
            loop(
                "{% if m.role != 'tool' %}"
                + TURN
                + "{{ loop.nextitem.content if m.tool_calls }}{% endif %}"
            ),
            TOOL_ROUND,
            "what tools answer",
        ),
    ],
)
def test_a_mask_that_cannot_be_derived_is_refused(template, messages, reason):
    with pytest.raises(TokplayError, match=f"cannot be derived: .*{reason}.*generation"):
        public(byte_pair(template)[1]).chat(messages, **MASK)


@pytest.mark.parametrize(
    ("template", "state"),
    [
        (MARKED, "trained"),
        (MARKED.replace("{{ eos_token }}{% endgeneration %}", "{% endgeneration %}</s>"), "masked"),
        (MARKED.replace("{{ eos_token }}", ""), "missing"),
        (unmarked(MARKED), "trained"),
    ],
)
def test_whether_the_end_of_turn_is_trained_on(template, state):
    prompt = Prompt(byte_pair(template)[1], Conversation(TWO_ROUNDS))
    assert [(end.message, end.state) for end in prompt.ends_of_turns] == [(1, state), (3, state)]


def test_marks_are_placed_as_transformers_places_them():
    """Inside a macro, it counts from the macro's start. Surrogates are one character to both."""
    template = "{% macro f() %}ab{% generation %}c{% endgeneration %}{% endmacro %}x{{ f() }}"
    reference, core = byte_pair(template)
    check_chats(core, reference, [TWO_ROUNDS], [MASK])
    core = byte_pair(MARKED)[1]
    split, whole = (
        [{"role": "user", "content": text}, TWO_ROUNDS[1]] for text in ("\ud83d\ude42", "🙂")
    )
    assert public(core).chat(split, **MASK) == public(core).chat(whole, **MASK)
