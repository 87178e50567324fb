"""A search finds a plain chat's texts only where marks in a second rendering would."""

from random import Random

import pytest

from tests.support.chats import byte_pair, trl_templates
from tokplay import TokplayError
from tokplay_core.chat.content import are_certain, find_plainly
from tokplay_core.chat.messages import Conversation
from tokplay_core.chat.positions import mask_of
from tokplay_core.chat.prompt import Prompt

TEXTS = ["Hi", "Hi there", "ಪಠ್ಯ", "Two\n\nlines", "<think>\nhm\n</think>\n\nSo", "Why?", "Well,"]
TRAPS = ["user", "assistant", "user\nuser", "|", " Hi", "Hi\n", ""]
REPEATING = (
    "{% for m in messages %}<{{ m.role }}>{{ m.content }}{% endfor %}{{ messages[0].content }}"
)


@pytest.mark.parametrize("source", [REPEATING, *trl_templates().values()], ids=len)
def test_certain_places_are_those_of_the_marks(source):
    random, (_, core) = Random(0), byte_pair(source)
    for _ in range(12):
        roles = ["system"] * random.randint(0, 1) + ["user", "assistant"] * random.randint(1, 2)
        texts = random.sample(TEXTS, len(roles))
        if random.random() < 0.5:
            texts[random.randrange(len(texts))] = random.choice(TRAPS)
        messages = [{"role": r, "content": t} for r, t in zip(roles, texts, strict=True)]
        try:
            prompt = Prompt(core, Conversation(messages))
        except TokplayError:
            continue
        spans = find_plainly(prompt.text, messages)
        if spans and are_certain(prompt.text, messages, spans):
            assert mask_of(prompt.encoding, spans) == prompt.content_mask, prompt.text


@pytest.mark.parametrize(
    ("text", "prompt", "is_certain"),
    [
        ("Hi", "<user>Hi<end>", True),
        ("user", "<user>user<end>", False),
        ("user\nuser", "user\nuser\nuser<end>", False),
        ("Hi", "<user>Hi<title>Hi", False),
        (" Hi", "<user> Hi<end>", False),
    ],
)
def test_a_text_with_another_possible_place_is_not_certain(text, prompt, is_certain):
    messages = [{"role": "user", "content": text}]
    assert are_certain(prompt, messages, find_plainly(prompt, messages)) is is_certain
