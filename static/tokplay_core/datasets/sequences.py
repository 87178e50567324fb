"""A sequence that a model is fed, with the tokens that it is trained on.

The ids come from the code behind `encode()` and `chat()`.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterable
from typing import TYPE_CHECKING

from tokplay_core.chat.content import are_certain, find_plainly, shared_length
from tokplay_core.chat.estimate import estimate
from tokplay_core.chat.messages import (
    Conversation,
    is_request,
    is_trained,
    role_of,
)
from tokplay_core.chat.positions import mask_of
from tokplay_core.datasets import problems
from tokplay_core.datasets.examples import (
    message_texts,
)
from tokplay_core.datasets.feeding import FedModel
from tokplay_core.encoding import Encoding
from tokplay_core.lazy import lazy

if TYPE_CHECKING:
    from tokplay_core.chat.prompt import Prompt

Span = tuple[int, int]
"""Of tokens."""


class Sequence:
    """Each fact is worked out when first asked for, so that a bare count pays for no other."""

    text = ""
    pair: str | None = None
    """The second text, if there is one."""
    question: Sequence | None = None
    """If there is one, all that follows it is trained on."""
    rivals: Iterable[Sequence] = ()
    """The other answers to it."""

    @lazy
    def left_out(self) -> list[str]:
        """What a template drops, as sentences."""
        return []

    @lazy
    def encoding(self) -> Encoding:
        raise NotImplementedError

    @lazy
    def length(self) -> int:
        return len(self.encoding)

    @lazy
    def trained(self) -> list[Span] | None:
        """None if that cannot be known."""
        if self.question is None:
            return self._trained_without_question()
        # Tokens may join across the seam, so the answer starts where the ids first differ.
        asked = self.question._own_ids
        shared = min(shared_length(asked, each._own_ids) for each in (self, *self.rivals))
        return self._trained_from(self.length - len(self._own_ids) + shared)

    @lazy
    def _own_ids(self) -> array[int]:
        """Without the start tokens, which a processor adds only where there is a picture."""
        ends = self.encoding.ends
        return self.encoding.ids[next((at for at, end in enumerate(ends) if end), len(ends)) :]

    def _trained_from(self, start: int) -> list[Span]:
        return [(start, self.length)] if start < self.length else []

    @property
    def needs_ids_for_mask(self) -> bool:
        return self.question is not None or isinstance(self, ChatSequence)

    def _trained_without_question(self) -> list[Span] | None:
        return [(0, self.length)] if self.length else []

    def image_tokens(self) -> int:
        return 0

    def text_problems(self) -> int:
        """Those that show without tokenizing."""
        return 0

    def mask_problems(self) -> int:
        return problems.NO_TRAINED_TOKENS if self.trained == [] else 0

    def template_tokens(self) -> int | None:
        """For a chat, the tokens that hold none of a message's text."""
        return None


class TextSequence(Sequence):
    def __init__(self, model: FedModel, text: str, pair: str | None = None) -> None:
        self._model, self.text, self.pair = model, text, pair

    @lazy
    def encoding(self) -> Encoding:
        codec, feeding = self._model.codec, self._model.feeding
        return codec.encoding(
            self.text,
            text_pair=self.pair,
            add_special_tokens=feeding.add_special_tokens,
            special_tokens=feeding.special_tokens,
        )

    def _trained_without_question(self) -> list[Span] | None:
        return super()._trained_without_question() if self.pair is None else None

    def text_problems(self) -> int:
        return problems.DOUBLE_BOS * self.text.startswith(self._model.doubling_starts)


class EndedSequence(TextSequence):
    """A text and then the end token, where a special token cannot be written as text."""

    def __init__(self, model: FedModel, text: str) -> None:
        super().__init__(model, text + model.end_token)
        self._body = text

    @lazy
    def encoding(self) -> Encoding:
        codec, feeding = self._model.codec, self._model.feeding
        body = codec.body(self._body, special_tokens=feeding.special_tokens)
        body.append(codec.roles()["eos"][1], len(self._body), len(self.text))
        return codec.join([body], add_special_tokens=feeding.add_special_tokens)


class ChatSequence(Sequence):
    def __init__(self, model: FedModel, prompt: Prompt) -> None:
        self._model, self.prompt, self.text = model, prompt, prompt.text

    @lazy
    def encoding(self) -> Encoding:
        return self.prompt.encoding

    def _trained_without_question(self) -> list[Span] | None:
        from tokplay_core.chat.mask import NoMaskError

        try:
            return [] if self.prompt.continued else _spans_of(self.prompt.loss_mask)
        except NoMaskError:
            return None

    def _trained_from(self, start: int) -> list[Span]:
        if not self.prompt.pictures:
            return super()._trained_from(start)
        return _spans_of(self.prompt.without_pictures(bytearray(start).ljust(self.length, b"\1")))

    def image_tokens(self) -> int:
        return sum(self.prompt.image_tokens)

    @lazy
    def left_out(self) -> list[str]:
        from tokplay_core.chat.losses import describe_losses

        found = [] if self._plain_spans is not None else describe_losses(self.prompt.losses)
        return found + self.prompt.unused_extras

    @lazy
    def _plain_spans(self) -> list[Span] | None:
        """Most chats have them, and are spared a second rendering."""
        return find_plainly(self.text, self.prompt.chat.messages)

    def text_problems(self) -> int:
        start = self._model.start_token
        return (
            problems.TEXT_LEFT_OUT * bool(self.left_out)
            | problems.DOUBLE_BOS * bool(start and self.text.startswith(2 * start))
            | problems.REQUEST
            * bool(self.prompt.continued or is_request(self.prompt.chat.messages))
        )

    def mask_problems(self) -> int:
        if not self.trained:
            return super().mask_problems()
        ends = self.prompt.ends_of_turns
        if self.question:
            return problems.END_NOT_TRAINED * any(end.state == "missing" for end in ends[-1:])
        return problems.END_NOT_TRAINED * any(end.state != "trained" for end in ends)

    def template_tokens(self) -> int:
        spans = self._plain_spans
        if spans is not None and are_certain(self.text, self.prompt.chat.messages, spans):
            content = mask_of(self.encoding, spans)
        else:
            content = self.prompt.content_mask
        return self.length - content.count(1) - self.image_tokens()


class EstimatedSequence(Sequence):
    """OpenAI's template is not public, so there is a count but there are no ids."""

    def __init__(self, model: FedModel, chat: Conversation) -> None:
        self._messages, self.estimate = chat.messages, estimate(model.codec, chat, model.name)
        self.text = "\n\n".join(text for each in chat.messages for text in message_texts(each))

    @lazy
    def length(self) -> int:
        return self.estimate.tokens

    @lazy
    def trained(self) -> None:
        return None

    def text_problems(self) -> int:
        return problems.REQUEST * is_request(self._messages)

    def mask_problems(self) -> int:
        has_answer = any(role_of(it) == "assistant" and is_trained(it) for it in self._messages)
        return 0 if has_answer else problems.NO_TRAINED_TOKENS

    def template_tokens(self) -> int:
        content = sum(each.content for each in self.estimate.messages)
        return self.length - content - self.image_tokens()

    def image_tokens(self) -> int:
        return sum(self.estimate.image_tokens)


def _spans_of(mask: bytearray) -> list[Span]:
    bits, spans, end = mask + b"\0", [], 0
    while (start := bits.find(1, end)) >= 0:
        spans.append((start, end := bits.find(0, start)))
    return spans
