"""From an example to the sequences that a model is fed, as TRL's trainers make them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from tokplay_core.chat.messages import (
    Conversation,
    from_sharegpt,
    requested_ending,
)
from tokplay_core.chat.parts import has_pictures, with_parts
from tokplay_core.chat.support import special_tokens_in_chats
from tokplay_core.datasets.examples import (
    Chat,
    Completion,
    Example,
    Pair,
    Passages,
    message_texts,
    texts_of,
)
from tokplay_core.datasets.feeding import FedModel
from tokplay_core.datasets.sequences import (
    ChatSequence,
    EndedSequence,
    EstimatedSequence,
    Sequence,
    TextSequence,
)
from tokplay_core.datasets.tool_data import with_parsed_arguments
from tokplay_core.encoding import Encoding
from tokplay_core.errors import TokplayError
from tokplay_core.lazy import lazy

if TYPE_CHECKING:
    from tokplay_core.chat.prompt import Prompt

_SANITIZES: dict[str | None, bool] = {"allow": False, "split": True}


class Feeder(FedModel):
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

    def encode_together(self, sequences: list[Sequence]) -> None:
        """Spare the chats among them a call to the kernel each."""
        prompts = [chat.prompt for chat in _plain_chats(sequences)]
        mode = special_tokens_in_chats(self.codec)
        bodies = self.codec.body_each([prompt.text for prompt in prompts], special_tokens=mode)
        for prompt, body in zip(prompts, bodies, strict=True):
            vars(prompt)["encoding"] = self.codec.join([body], add_special_tokens=False)

    def count_together(self, sequences: list[Sequence]) -> None:
        """Give the plain ones their lengths, sooner than their encodings would."""
        texts = [it for it in sequences if type(it) is TextSequence and it.pair is None]
        chats, mode = _plain_chats(sequences), special_tokens_in_chats(self.codec)
        lengths = self.count_texts(each.text for each in texts)
        lengths += self.codec.count_each(
            [chat.text for chat in chats], add_special_tokens=False, special_tokens=mode
        )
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
            return [ChatSequence(self, self._prompt(asked, **requested_ending(asked)))]
        answers = [ChatSequence(self, self._prompt(chat, False)) for chat in chats]
        return _answering(_Question(self, asked) if asked.messages else None, answers)

    def _as_lines(self, chats: list[Conversation]) -> list[Sequence]:
        lines = [[text for it in chat.messages for text in message_texts(it)] for chat in chats]
        answers = self._of_texts(list(map("\n".join, lines)), ends=self.feeding.add_eos)
        return _answering(TextSequence(self, "\n".join([*lines[0][:-1], ""])), answers)

    def _prompt(
        self,
        chat: Conversation,
        add_generation_prompt: bool | None = None,
        continue_final_message: bool = False,
    ) -> Prompt:
        from tokplay_core.chat.prompt import Prompt  # It imports jinja2.

        def render(chat: Conversation) -> Prompt:
            return Prompt(
                self.codec,
                chat,
                chat_template=self.feeding.chat_template,
                add_generation_prompt=False if continue_final_message else add_generation_prompt,
                continued="content" if continue_final_message else None,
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


def _plain_chats(sequences: list[Sequence]) -> list[ChatSequence]:
    return [it for it in sequences if isinstance(it, ChatSequence) and it.prompt.is_only_text]


def _answering(question: Sequence | None, answers: Iterable[Sequence]) -> list[Sequence]:
    found = list(answers)
    for answer in found:
        answer.question = question
        answer.rivals = [other for other in found if other is not answer]
    return found
