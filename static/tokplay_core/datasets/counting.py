"""Counts one batch. What goes in and what comes out can cross between processes."""

from __future__ import annotations

import re
from array import array
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

from tokplay_core.chat.estimate import estimate
from tokplay_core.chat.messages import Conversation
from tokplay_core.chat.support import has_estimate
from tokplay_core.codec import Codec
from tokplay_core.datasets.corpus import Batch, Contents
from tokplay_core.datasets.rows import Row, message_texts, read_row
from tokplay_core.errors import TokplayError
from tokplay_core.quality import Quality, ratio
from tokplay_core.work import Work, finish

if TYPE_CHECKING:
    from tokplay_core.chat.prompt import Prompt

BAD = -1
"""The count of a bad row."""

# The offsets of a huge row would take hundreds of megabytes, so its quality is measured in parts.
_PASSAGE_LENGTH = 100_000
_PASSAGE = re.compile(rf"(?s).{{1,{_PASSAGE_LENGTH}}}\S{{0,1000}}")


class NoTemplate(TokplayError):
    """The rows are chats, and a tokenizer cannot write them out."""


class Details:
    """The figures that take longer than counting, and are worked out only to be shown."""

    def __init__(self) -> None:
        self._quality = Quality()
        self._chats: Counter[str] = Counter()

    def add(self, tokenizer: Codec, rows: Collection[Row]) -> Iterator[None]:
        """It yields often, since one row can take many seconds."""
        of_rows = ([row] if isinstance(row, str) else message_texts(row) for row in rows)
        texts = list(chain.from_iterable(of_rows))
        self._quality.add_each(tokenizer, (text for text in texts if len(text) <= _PASSAGE_LENGTH))
        for text in texts:
            for passage in _PASSAGE.finditer(text) if len(text) > _PASSAGE_LENGTH else ():
                self._quality.add(tokenizer, passage[0])
                yield
        for row in rows:
            if isinstance(row, Conversation):
                self._add_chat(tokenizer, row)
                yield

    def _add_chat(self, tokenizer: Codec, row: Conversation) -> None:
        if _has_template(tokenizer):
            self._add_prompt(_prompt(tokenizer, row))
        else:
            counted = estimate(tokenizer, row)
            content = sum(message.content for message in counted.messages)
            self._chats.update(tokens=counted.tokens, template=counted.tokens - content, unmasked=1)

    def _add_prompt(self, prompt: Prompt) -> None:
        from tokplay_core.chat.mask import NoMaskError

        tokens = len(prompt.encoding)
        template = tokens - sum(prompt.content_mask)
        self._chats.update(tokens=tokens, template=template, incomplete=bool(prompt.losses))
        try:
            self._chats.update(loss=sum(prompt.loss_mask), maskable=tokens)
        except NoMaskError:
            self._chats.update(unmasked=1)

    def merge(self, other: Details) -> None:
        self._quality.merge(other._quality)
        self._chats.update(other._chats)

    def figures(self, tokenizer: Codec) -> dict[str, Any]:
        figures: dict[str, Any] = {"quality": self._quality.figures(tokenizer)}
        if chats := self._chats:
            figures["chat"] = {
                "template_share": ratio(chats["template"], chats["tokens"]),
                "loss_share": chats["loss"] / chats["maskable"] if chats["maskable"] else None,
                "without_loss_mask": chats["unmasked"],
                "with_text_left_out": chats["incomplete"],
            }
        return figures


class Counted(NamedTuple):
    counts: list[array[int]]
    """For each tokenizer, the tokens of each row."""
    causes: dict[int, str]
    """Of the bad rows, by their index in the batch."""
    details: list[Details | None]


class Counting(NamedTuple):
    tokenizers: Sequence[tuple[str, Codec]]
    """Each with the name that messages call it."""
    add_special_tokens: bool = True
    with_details: bool = False

    def run(self, batch: Batch) -> Counted:
        return finish(self.steps(batch))

    def steps(self, batch: Batch, progress: float = 0) -> Work[Counted]:
        """A row that one tokenizer refuses is bad for all, so that their figures compare."""
        rows, causes = _read(batch)
        size = len(rows) + len(causes)
        has_chats = any(part.form.layout.is_chat for part in batch)
        found = []
        for name, tokenizer in self.tokenizers:
            if has_chats:
                _require_template(name, tokenizer)
            found.append(self._count_rows(tokenizer, rows, causes))
        if causes:
            rows = {at: row for at, row in rows.items() if at not in causes}
            found = [{at: each[at] if at in rows else BAD for at in range(size)} for each in found]
        details = [Details() if self.with_details else None for _ in self.tokenizers]
        for own, (_, tokenizer) in zip(details, self.tokenizers, strict=True):
            if own:
                yield from (progress for _ in own.add(tokenizer, rows.values()))
        counts = [array("i", each.values()) for each in found]
        return Counted(counts, dict(sorted(causes.items())), details)

    def notes(self, contents: Contents) -> list[str]:
        estimates = [
            f"{name} has no chat template, so its counts of chats are OpenAI's published estimate."
            for name, tokenizer in self.tokenizers
            if contents.has_chats and not _has_template(tokenizer)
        ]
        return estimates + contents.notes

    def _count_rows(
        self, tokenizer: Codec, rows: dict[int, Row], causes: dict[int, str]
    ) -> dict[int, int]:
        with suppress(TokplayError):
            return dict(zip(rows, self._count_each(tokenizer, rows.values()), strict=True))
        found = {}  # Row by row then, to find which are bad.
        for at, row in rows.items():
            try:
                found[at] = self._count_each(tokenizer, [row])[0]
            except TokplayError as error:
                causes.setdefault(at, str(error))
        return found

    def _count_each(self, tokenizer: Codec, rows: Collection[Row]) -> list[int]:
        texts = [row for row in rows if isinstance(row, str)]
        of_texts = iter(tokenizer.count_each(texts, add_special_tokens=self.add_special_tokens))
        of_chats = iter(_count_chats(tokenizer, [row for row in rows if not isinstance(row, str)]))
        return [next(of_texts if isinstance(row, str) else of_chats) for row in rows]


def _read(batch: Batch) -> tuple[dict[int, Row], dict[int, str]]:
    rows, causes = {}, {}
    at = 0
    for part in batch:
        for record in part.values:
            try:
                rows[at] = read_row(part.form, record)
            except TokplayError as error:
                causes[at] = str(error)
            at += 1
    return rows, causes


def _count_chats(tokenizer: Codec, chats: list[Conversation]) -> list[int]:
    if _has_template(tokenizer):
        prompts = (_prompt(tokenizer, chat).text for chat in chats)
        return tokenizer.count_each(prompts, add_special_tokens=False)
    return [estimate(tokenizer, chat).tokens for chat in chats]


def _prompt(tokenizer: Codec, chat: Conversation) -> Prompt:
    """As in training: the whole chat, and no generation prompt."""
    from tokplay_core.chat.prompt import Prompt  # It imports jinja2.

    return Prompt(tokenizer, chat, add_generation_prompt=False)


def _has_template(tokenizer: Codec) -> bool:
    return bool(tokenizer.settings.get("chat_template"))


def _require_template(name: str, tokenizer: Codec) -> None:
    if not _has_template(tokenizer) and not has_estimate(tokenizer):
        raise NoTemplate(
            f"These rows are chats, and {name} has no chat template. Choose the tokenizer of "
            "an instruction-tuned model."
        )
