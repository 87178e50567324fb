"""From an example to each sequence that a model is fed, with the tokens that it is trained on.

The ids come from the code behind `encode()` and `chat()`. The rest follows TRL's trainers.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from tokplay_core.chat.content import shared_length
from tokplay_core.chat.estimate import estimate
from tokplay_core.chat.messages import (
    REASONING_KEYS,
    Conversation,
    from_sharegpt,
    is_request,
    is_trained,
    role_of,
)
from tokplay_core.chat.parts import has_pictures, with_parts
from tokplay_core.chat.support import has_estimate, template_advice
from tokplay_core.codec import Codec
from tokplay_core.datasets import problems
from tokplay_core.datasets.examples import (
    Chat,
    Completion,
    Example,
    Pair,
    Passages,
    message_texts,
    texts_of,
)
from tokplay_core.datasets.tool_data import with_parsed_arguments
from tokplay_core.encoding import Encoding
from tokplay_core.errors import TokplayError
from tokplay_core.lazy import lazy

if TYPE_CHECKING:
    from tokplay_core.chat.prompt import Prompt

Span = tuple[int, int]
"""Of tokens."""
_SANITIZES: dict[str | None, bool] = {"allow": False, "split": True}
_UNSPOKEN_KEYS = frozenset(("tool_calls", *REASONING_KEYS))


class Feeding(NamedTuple):
    """What the user said about how a model is fed."""

    add_special_tokens: bool = True
    add_eos: bool = False
    chat_template: str | None = None
    special_tokens: str | None = None
    """What their spellings in the rows become. A template's own, and the end token, are tokens."""


class NoTemplate(TokplayError):
    """The rows are chats, and a tokenizer cannot write them out."""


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
        asked = self.question.encoding.ids
        start = min(shared_length(asked, each.encoding.ids) for each in (self, *self.rivals))
        return self._trained_from(start)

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
    def __init__(self, feeder: Feeder, text: str, pair: str | None = None) -> None:
        self._feeder, self.text, self.pair = feeder, text, pair

    @lazy
    def encoding(self) -> Encoding:
        codec, feeding = self._feeder.codec, self._feeder.feeding
        return codec.encoding(
            self.text,
            text_pair=self.pair,
            add_special_tokens=feeding.add_special_tokens,
            special_tokens=feeding.special_tokens,
        )

    def _trained_without_question(self) -> list[Span] | None:
        return super()._trained_without_question() if self.pair is None else None

    def text_problems(self) -> int:
        return problems.DOUBLE_BOS * self.text.startswith(self._feeder.doubling_starts)


class EndedSequence(TextSequence):
    """A text and then the end token, where a special token cannot be written as text."""

    def __init__(self, feeder: Feeder, text: str) -> None:
        super().__init__(feeder, text + feeder.end_token)
        self._body = text

    @lazy
    def encoding(self) -> Encoding:
        codec, feeding = self._feeder.codec, self._feeder.feeding
        body = codec.body(self._body, special_tokens=feeding.special_tokens)
        body.append(codec.roles()["eos"][1], len(self._body), len(self.text))
        return codec.join([body], add_special_tokens=feeding.add_special_tokens)


class ChatSequence(Sequence):
    def __init__(self, feeder: Feeder, prompt: Prompt) -> None:
        self._feeder, self.prompt, self.text = feeder, prompt, prompt.text

    @lazy
    def encoding(self) -> Encoding:
        return self.prompt.encoding

    def _trained_without_question(self) -> list[Span] | None:
        from tokplay_core.chat.mask import NoMaskError

        try:
            return _spans_of(self.prompt.loss_mask)
        except NoMaskError:
            return None

    def _trained_from(self, start: int) -> list[Span]:
        if not self.prompt.pictures:
            return super()._trained_from(start)
        return _spans_of(self.prompt.without_pictures([0] * start + [1] * (self.length - start)))

    def image_tokens(self) -> int:
        return sum(self.prompt.image_tokens)

    @lazy
    def left_out(self) -> list[str]:
        from tokplay_core.chat.losses import describe_losses

        found = [] if self._is_plainly_whole() else describe_losses(self.prompt.losses)
        return found + self.prompt.unused_extras

    def _is_plainly_whole(self) -> bool:
        """Most chats are, and this spares them a second rendering."""
        at = 0
        for message in self.prompt.chat.messages:
            content = message.get("content")
            if not isinstance(content, str) or not _UNSPOKEN_KEYS.isdisjoint(message):
                return False
            if (at := self.text.find(words := content.strip(), at)) < 0:
                return False
            at += len(words)
        return True

    def text_problems(self) -> int:
        start = self._feeder.start_token
        return (
            problems.TEXT_LEFT_OUT * bool(self.left_out)
            | problems.DOUBLE_BOS * bool(start and self.text.startswith(2 * start))
            | problems.REQUEST * is_request(self.prompt.chat.messages)
        )

    def mask_problems(self) -> int:
        if not self.trained:
            return super().mask_problems()
        ends = self.prompt.ends_of_turns
        if self.question:
            return problems.END_NOT_TRAINED * any(end.state == "missing" for end in ends[-1:])
        return problems.END_NOT_TRAINED * any(end.state != "trained" for end in ends)

    def template_tokens(self) -> int:
        return self.length - sum(self.prompt.content_mask) - self.image_tokens()


class EstimatedSequence(Sequence):
    """OpenAI's template is not public, so there is a count but there are no ids."""

    def __init__(self, feeder: Feeder, chat: Conversation) -> None:
        self._messages, self.estimate = chat.messages, estimate(feeder.codec, chat, feeder.name)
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


class Feeder:
    """Makes the sequences for one tokenizer. `name` is what messages call it."""

    def __init__(self, name: str, codec: Codec, feeding: Feeding) -> None:
        self.name, self.codec, self.feeding = name, codec, feeding
        self.has_template = bool(feeding.chat_template or codec.settings.get("chat_template"))
        roles = codec.roles()
        self.end_token = roles["eos"][0] if "eos" in roles else ""
        self.start_token, start_id = roles.get("bos") or roles.get("cls") or ("", None)
        usual = "split" if codec.settings.get("split_special_tokens") else "allow"
        self.spells_end = not self.end_token or (feeding.special_tokens or usual) == "allow"
        """Whether the end token can be added as text."""
        added = codec.encoding("", add_special_tokens=feeding.add_special_tokens).ids[:1]
        doubling = self.start_token * (1 if start_id in added else 2)
        self.doubling_starts = (doubling,) if doubling else ()
        if feeding.add_eos and not self.end_token:
            raise TokplayError(
                f"{name} has no end token to add. Count without it, or name one in tokplay.toml: "
                'roles = { eos = "..." }.'
            )

    def require_chats(self) -> None:
        if not self.has_template and not has_estimate(self.codec):
            advice = template_advice(self.codec)
            raise NoTemplate(
                f"These rows are chats, and {self.name} has no chat template. {advice}"
            )

    def fed_texts(self, texts: list[str]) -> list[str]:
        return list(map(self._ended, texts)) if self.feeding.add_eos else texts

    def sequences(self, example: Example) -> list[Sequence]:
        if isinstance(example, Chat):
            if self.feeding.special_tokens == "refuse":
                self.count_texts(texts_of(example))
            return self._of_chat(example)
        if isinstance(example, Pair):
            return [TextSequence(self, *example)]
        if isinstance(example, Completion):
            texts = [example.prompt + answer for answer in example.answers]
            ends = self.feeding.add_special_tokens or self.feeding.add_eos
            answers = self._of_texts(texts, ends=ends)
            return _answering(TextSequence(self, example.prompt), answers)
        texts = example.texts if isinstance(example, Passages) else [example]
        return self._of_texts(texts, ends=self.feeding.add_eos)

    def count_texts(self, texts: Iterable[str]) -> list[int]:
        adds, mode = self.feeding.add_special_tokens, self.feeding.special_tokens
        return self.codec.count_each(texts, add_special_tokens=adds, special_tokens=mode)

    def count_together(self, sequences: list[Sequence]) -> None:
        """Give them their lengths, sooner than their encodings would."""
        texts = [it for it in sequences if type(it) is TextSequence and it.pair is None]
        lengths = self.count_texts(each.text for each in texts)
        if chats := [each for each in sequences if isinstance(each, ChatSequence)]:
            from tokplay_core.chat.prompt import count_prompts

            lengths += count_prompts(self.codec, [each.prompt for each in chats])
        for sequence, length in zip([*texts, *chats], lengths, strict=True):
            vars(sequence)["length"] = length

    def _ended(self, text: str) -> str:
        return text if text.endswith(self.end_token) else text + self.end_token

    def _of_texts(self, texts: list[str], *, ends: bool) -> list[Sequence]:
        if ends and not self.spells_end:
            return [EndedSequence(self, text) for text in texts]
        return [TextSequence(self, self._ended(text) if ends else text) for text in texts]

    def _of_chat(self, example: Chat) -> list[Sequence]:
        asked = example.conversation
        replies = example.answers
        if replies and has_pictures(asked.messages):
            replies = tuple([with_parts(from_sharegpt(it)) for it in each] for each in replies)
        chats = [asked._replace(messages=[*asked.messages, *each]) for each in replies]
        if (
            not self.has_template
            and not example.needs_template
            and not has_pictures(asked.messages)
        ):
            return self._as_lines(chats or [asked])
        if not self.has_template:
            self.require_chats()
            return [EstimatedSequence(self, chat) for chat in chats or [asked]]
        if not chats:
            return [ChatSequence(self, self._prompt(asked, None))]
        answers = [ChatSequence(self, self._prompt(chat, False)) for chat in chats]
        return _answering(_Question(self, asked) if asked.messages else None, answers)

    def _as_lines(self, chats: list[Conversation]) -> list[Sequence]:
        lines = [[text for it in chat.messages for text in message_texts(it)] for chat in chats]
        answers = self._of_texts(list(map("\n".join, lines)), ends=self.feeding.add_eos)
        return _answering(TextSequence(self, "\n".join([*lines[0][:-1], ""])), answers)

    def _prompt(self, chat: Conversation, add_generation_prompt: bool | None) -> Prompt:
        from tokplay_core.chat.prompt import Prompt  # It imports jinja2.

        def render(chat: Conversation) -> Prompt:
            return Prompt(
                self.codec,
                chat,
                chat_template=self.feeding.chat_template,
                add_generation_prompt=add_generation_prompt,
                sanitize=_SANITIZES.get(self.feeding.special_tokens),
            )

        parsed = with_parsed_arguments(chat)
        try:
            return render(parsed)
        except TokplayError:
            if parsed is chat:
                raise
            return render(chat)  # DeepSeek's templates, among others, take arguments only as text.


class _Question(Sequence):
    """The start of a chat, with the generation prompt. Only a loss mask needs it rendered."""

    def __init__(self, feeder: Feeder, chat: Conversation) -> None:
        self._feeder, self._chat = feeder, chat

    @lazy
    def encoding(self) -> Encoding:
        return self._feeder._prompt(self._chat, True).encoding


def _spans_of(mask: list[int]) -> list[Span]:
    bits, spans, end = bytes([*mask, 0]), [], 0
    while (start := bits.find(1, end)) >= 0:
        spans.append((start, end := bits.find(0, start)))
    return spans


def _answering(question: Sequence | None, answers: Iterable[Sequence]) -> list[Sequence]:
    found = list(answers)
    for answer in found:
        answer.question = question
        answer.rivals = [other for other in found if other is not answer]
    return found
