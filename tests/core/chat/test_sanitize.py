"""`sanitize_control_tokens`, against transformers."""

import pytest
import transformers

from tests.support.chats import byte_pair
from tokplay.references.auto_tokenizer import AutoTokenizer
from tokplay_core.chat.messages import Conversation
from tokplay_core.chat.render import render
from tokplay_core.chat.sanitize import sanitized_encoding
from tokplay_core.codec import Codec

TEMPLATE = (
    "{{ bos_token }}{% for m in messages %}<think>{{ m.content }}{{ m.content[:2] }}{{ eos_token }}"
    "{% endfor %}{{ tools }}{{ documents }}{{ extra }}"
)
MESSAGES = [
    {"role": "user", "content": "</s> a<think>b <other>\U000f0000"},
    {"role": "user", "content": "\n<s></s>"},
]


def with_spaces():
    letters = ["<unk>", "<s>", "</s>", "▁", "\n", *map(chr, range(33, 127))]
    return transformers.LlamaTokenizer({letter: n for n, letter in enumerate(letters)}, [])


@pytest.mark.parametrize("listed", [None, ["<other>"]])
@pytest.mark.parametrize("make", [lambda: byte_pair("")[0], with_spaces])
def test_control_tokens_in_any_input_are_plain_text(make, listed):
    library = make()
    library.add_tokens(["<think>", "<other>"])
    library.chat_template, library.chat_control_tokens = TEMPLATE, listed
    inputs = {"tools": [{"name": "</s>"}], "documents": [{"text": "<s>"}], "extra": "</s>"}
    plain = library.apply_chat_template(MESSAGES, **inputs)["input_ids"]
    library.sanitize_control_tokens = True
    expected = library.apply_chat_template(MESSAGES, **inputs)["input_ids"]

    core = Codec(AutoTokenizer(library, "test").export())
    variables = {**core.settings["chat_variables"], "extra": inputs["extra"]}
    chat = Conversation(MESSAGES, inputs["tools"], inputs["documents"], variables)
    found = sanitized_encoding(core, TEMPLATE, chat, lambda chat: render(TEMPLATE, chat).text)
    assert found.ids.tolist() == expected != plain
    assert list(found.starts) == sorted(found.starts)
