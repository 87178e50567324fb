"""The count that OpenAI publishes for its chat models, whose template is not public.

The figures are those of "How to count tokens with tiktoken" in the OpenAI Cookbook.
"""

from __future__ import annotations

from typing import NamedTuple

from tokplay_core.chat.messages import Conversation, check_conversation, from_sharegpt, tidy
from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError

PER_MESSAGE, PER_NAME, PER_REPLY = 3, 1, 3

_PLAIN_KEYS = ("role", "content", "name")


class MessageCount(NamedTuple):
    role: str
    content: int
    tokens: int


def estimate_messages(tokenizer: Codec, chat: Conversation) -> list[MessageCount]:
    """A request costs the sum of these, and PER_REPLY."""
    check_conversation(chat)
    if chat.tools or chat.documents:
        raise _not_plain(f"this chat has {'tools' if chat.tools else 'documents'}")
    counts = []
    for number, given in enumerate(chat.messages, 1):
        message = tidy(from_sharegpt(given))
        for key, value in message.items():
            if key not in _PLAIN_KEYS:
                raise _not_plain(f'message {number} has "{key}"')
            if not isinstance(value, str):
                raise _not_plain(f'the "{key}" of message {number} is not a string')
        texts = [message.get(key, "") for key in _PLAIN_KEYS]
        role, content, name = tokenizer.count_each(texts, special_tokens="split")
        frame = PER_MESSAGE + PER_NAME * ("name" in message)
        counts.append(MessageCount(texts[0], content, frame + role + content + name))
    return counts


def _not_plain(reason: str) -> TokplayError:
    return TokplayError(
        f"OpenAI's estimate covers plain messages only, and {reason}. Remove that, or choose a "
        "tokenizer with a chat template."
    )
