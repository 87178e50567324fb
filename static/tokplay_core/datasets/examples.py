"""What a row holds, once its shape is known. No tokenizer has a say in it."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import chain
from typing import Any, NamedTuple

from tokplay_core.chat.messages import Conversation, Objects, from_sharegpt


class Passages(NamedTuple):
    """Texts that are fed one by one."""

    texts: list[str]


class Pair(NamedTuple):
    first: str
    second: str


class Completion(NamedTuple):
    """Each answer follows the prompt in a sequence of its own, and only it is trained on."""

    prompt: str
    answers: tuple[str, ...]


class Chat(NamedTuple):
    conversation: Conversation
    answers: tuple[Objects, ...] = ()
    """As those of a `Completion`. With none, the assistant's turns are trained on."""
    needs_template: bool = True
    """If not, its texts may be joined by line breaks instead."""

    @property
    def all_messages(self) -> Objects:
        return list(chain(self.conversation.messages, *self.answers))


Example = str | Passages | Pair | Completion | Chat


def texts_of(example: Example) -> list[str]:
    if isinstance(example, str):
        return [example]
    if isinstance(example, Chat):
        return [text for each in example.all_messages for text in message_texts(each)]
    if isinstance(example, Completion):
        return [example.prompt, *example.answers]
    return example.texts if isinstance(example, Passages) else list(example)


def message_texts(message: Mapping[str, Any]) -> list[str]:
    content = from_sharegpt(message).get("content")
    if isinstance(content, str):
        return [content]
    parts = content if isinstance(content, list) else []
    texts = (it.get("text", it.get("value")) if isinstance(it, dict) else it for it in parts)
    return [text for text in texts if isinstance(text, str)]
