"""One chat as a model is fed it. Each fact about it is worked out when first asked for."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import compress, count
from typing import Literal, NamedTuple

from tokplay_core.chat.content import Passage, find_passages
from tokplay_core.chat.frames import Frame, learn_frame
from tokplay_core.chat.losses import describe_escaped_arguments, describe_losses, find_losses
from tokplay_core.chat.mask import NoMaskError, derive_replies
from tokplay_core.chat.messages import (
    Conversation,
    Objects,
    check_conversation,
    from_sharegpt,
    is_request,
    is_trained,
    role_of,
)
from tokplay_core.chat.pictures import Pictures
from tokplay_core.chat.render import Rendering, choose_template, compiled, render, token_variables
from tokplay_core.chat.sanitize import sanitized_encoding
from tokplay_core.chat.turns import Span, Turn
from tokplay_core.chat.variables import unread_variables
from tokplay_core.codec import Codec
from tokplay_core.encoding import IGNORED_LABEL, Encoding
from tokplay_core.errors import TokplayError
from tokplay_core.lazy import lazy
from tokplay_core.pipeline.added_tokens import SpecialTokens
from tokplay_core.unicode.text import accept_text
from tokplay_core.vision.layout import Layout

_READS_SHAREGPT = re.compile(r"""[\[(]\s*['"]from['"]\s*[\])]|\w\.from\b""")
_NOT_SPACE = re.compile(r"\S")
_SURROGATE_PAIR = re.compile("[\ud800-\udbff][\udc00-\udfff]")


class EndOfTurn(NamedTuple):
    """`position` is that of the token which ends the assistant's turn, if an added token does."""

    message: int
    position: int | None
    state: Literal["trained", "masked", "missing"]


class Prompt:
    def __init__(
        self,
        tokenizer: Codec,
        chat: Conversation,
        *,
        chat_template: str | None = None,
        add_generation_prompt: bool | None = None,
        continued: str | None = None,
        sanitize: bool | None = None,
    ) -> None:
        """Unless they are given, the generation prompt ends a request, and the config sanitizes."""
        settings = tokenizer.settings
        check_conversation(chat)
        self.source = choose_template(tokenizer, chat_template, chat)
        messages = chat.messages
        if any("from" in m for m in messages) and not _READS_SHAREGPT.search(self.source):
            messages = list(map(from_sharegpt, messages))
        variables = {**token_variables(settings), **chat.variables}
        self._pictures = Pictures(tokenizer, chat._replace(messages=messages))
        self.chat = chat._replace(messages=self._pictures.messages, variables=variables)
        self._tokenizer = tokenizer
        self._sanitizes = settings.get("sanitize_control_tokens") if sanitize is None else sanitize
        self._given_variables = chat.variables
        if add_generation_prompt is None:
            add_generation_prompt = is_request(messages) and not continued
        self._add_generation_prompt, self.continued = add_generation_prompt, continued
        self._rendering = self._render(self.chat)
        self.text = self._rendering.text

    @lazy
    def encoding(self) -> Encoding:
        # Unlike a tokenizer, a processor adds the special tokens unless the template has begun to.
        bos = self.chat.variables.get("bos_token")
        adds = bool(self._rendering.pictures) and not (bos and self.text.startswith(str(bos)))
        if self._sanitizes:
            encoding = sanitized_encoding(
                self._tokenizer, self.source, self.chat, lambda chat: self._render(chat).text
            )
            return self._tokenizer.join([encoding]) if adds else encoding
        mode = _special_tokens(self._tokenizer)
        return self._tokenizer.encoding(self.text, add_special_tokens=adds, special_tokens=mode)

    @lazy
    def pictures(self) -> list[Layout]:
        return self._pictures.layouts(self.chat.messages)

    @property
    def image_tokens(self) -> list[int]:
        """For each picture, its tokens without the markers around them."""
        return [layout.tokens for layout in self.pictures]

    @property
    def picture_token(self) -> str:
        return self._pictures.rule.token if self._pictures.rule else ""

    @lazy
    def picture_positions(self) -> list[int]:
        """Those of all the pictures' tokens, without the markers."""
        ids, wanted = self.encoding.ids, self._tokenizer.token_to_id(self.picture_token)
        return [at for at in self._in_pictures if ids[at] == wanted]

    @lazy
    def _in_pictures(self) -> list[int]:
        """The positions of all that the processor wrote."""
        spans = self._rendering.pictures
        return list(compress(count(), self._mask(spans))) if spans else []

    @property
    def is_only_text(self) -> bool:
        """Whether `encoding` follows from `text` alone."""
        return not self._sanitizes and not self._rendering.pictures

    def token(self, position: int) -> str:
        return self._tokenizer.id_to_token(self.encoding.ids[position]) or ""

    def text_with(self, **changes: object) -> str | None:
        """The prompt with other messages, tools, documents or variables; None if that fails."""
        try:
            return self._render(self.chat._replace(**changes)).text  # type: ignore[arg-type]
        except TokplayError:
            return None

    @lazy
    def content_mask(self) -> list[int]:
        """1 for each token that holds any character of a message's text or reasoning."""
        passages, _ = self._passages
        return self._mask(span for passage in passages for span in passage.spans)

    @property
    def content_is_exact(self) -> bool:
        return self._passages[1]

    @lazy
    def losses(self) -> dict[str, list[int]]:
        return find_losses(self.text, self.chat.messages, self._passages[0], self._extents)

    @property
    def warnings(self) -> list[str]:
        """All that was given, and that the model does not get as it was meant."""
        unread = (f'This template does not read "{name}".' for name in self.unread_variables)
        escaped = describe_escaped_arguments(self.text, self.chat.messages)
        return [*describe_losses(self.losses), *escaped, *self.unused_extras, *unread]

    @property
    def unused_extras(self) -> list[str]:
        return [
            f"This template does not use {key}: the prompt is the same without them."
            for key in ("tools", "documents")
            if getattr(self.chat, key) and self.text_with(**{key: None}) == self.text
        ]

    @property
    def unread_variables(self) -> list[str]:
        unread, rule = unread_variables(self.source, self._given_variables), self._pictures.rule
        return [name for name in unread if not (rule and name in rule.options_read)]

    @property
    def mask_is_derived(self) -> bool:
        return not compiled(self.source).marks_generation

    @lazy
    def loss_mask(self) -> list[int]:
        """1 for each token that is trained on. Raises NoMaskError if that cannot be known."""
        return self.without_pictures(self._mask_of_replies())

    def without_pictures(self, mask: list[int]) -> list[int]:
        mask = mask.copy()
        for at in self._in_pictures:
            mask[at] = 0
        return mask

    def _mask_of_replies(self) -> list[int]:
        if self.mask_is_derived:
            return self._mask((start, end) for _, start, end in self._trained_replies)
        mask = self._mask(self._rendering.generated)
        if untrained := {n for n, it in enumerate(self.chat.messages) if not is_trained(it)}:
            roles = list(map(role_of, self.chat.messages))
            if any(roles[n] == "assistant" and n not in self._extents for n in untrained):
                raise NoMaskError(
                    "a turn is not to be trained on, but cannot be told from the others",
                    "Make the template write each message in a loop over them.",
                )
            owned = zip(mask, self.owners, strict=True)
            return [int(bit and owner not in untrained) for bit, owner in owned]
        return mask

    @property
    def labels(self) -> list[int]:
        """The loss mask as a trainer takes it."""
        masked = zip(self.encoding.ids, self.loss_mask, strict=True)
        return [token_id if bit else IGNORED_LABEL for token_id, bit in masked]

    @lazy
    def ends_of_turns(self) -> list[EndOfTurn]:
        """One for each trained turn; none if the template's turns cannot be told apart."""
        try:
            last_tokens = {
                number: self._token_at(end - 1) for number, _, end in self._trained_replies
            }
        except NoMaskError:
            return []
        return [
            EndOfTurn(number, at, "trained" if self.loss_mask[at] else "masked")
            if self._is_added(at)
            else EndOfTurn(number, None, "missing")
            for number, at in last_tokens.items()
        ]

    @lazy
    def owners(self) -> list[int | None]:
        """For each token, the message whose turn holds it."""
        owners: list[int | None] = [None] * len(self.encoding)
        passages, _ = self._passages
        spoken = [Turn(passage.message, *span) for passage in passages for span in passage.spans]
        # A text wins over the turn, since a system prompt may be folded into the user's.
        for number, start, end in (*self._own_turns(spoken), *spoken):
            first, last = self._token_at(start), self._token_at(end - 1) + 1
            owners[first:last] = [number] * len(owners[first:last])
        return owners

    def _own_turns(self, spoken: list[Turn]) -> list[Turn]:
        """The turns, with a system prompt's frame, and without a default one or a last header."""
        turns, frame = self._rendering.turns.copy(), self._frame
        if not turns or frame is None:
            return turns
        header, last = frame.header.strip(), turns[-1]
        if header and self.text[last.start : last.end].rstrip().endswith(header):
            turns[-1] = last._replace(end=self.text.rindex(header, last.start, last.end))
        first = turns[0]
        words = min((turn for turn in spoken if turn.message == 0), default=None)
        if words and words.end <= first.start:
            return [Turn(0, 0, first.start), *turns]
        if words and first.message == 0 and role_of(self.chat.messages[0]) == "user":
            at = self.text.rfind(frame.user_header, first.start, words.start)
            turns[0] = first._replace(start=max(at, first.start))
        return turns

    def _render(self, chat: Conversation) -> Rendering:
        rendering = render(
            self.source,
            chat,
            add_generation_prompt=self._add_generation_prompt,
            continued=self.continued,
            skipped_tidying=self._tokenizer.settings.get("skipped_tidying", ()),
        )
        rendering = _with_start_token(self._tokenizer, _with_whole_characters(rendering))
        return self._pictures.expand(rendering, chat.messages)

    @lazy
    def _extents(self) -> dict[int, Span]:
        extents: dict[int, Span] = {}
        for number, start, end in self._rendering.turns:
            extents[number] = (extents.get(number, (start,))[0], end)
        return extents

    @lazy
    def _passages(self) -> tuple[list[Passage], bool]:
        def attempt(messages: Objects) -> str | None:
            return self.text_with(messages=messages)

        return find_passages(self.text, self.chat.messages, self._extents, attempt)

    @lazy
    def _frame(self) -> Frame | None:
        return learn_frame(self.source, self.chat)

    @lazy
    def _replies(self) -> list[Turn]:
        replies = derive_replies(self._rendering, self.chat.messages, self._frame)
        if self._frame is None or self._frame.closer:
            return replies
        return [self._through_next_token(reply, self._frame.header.strip()) for reply in replies]

    @property
    def _trained_replies(self) -> list[Turn]:
        return [reply for reply in self._replies if is_trained(self.chat.messages[reply.message])]

    def _through_next_token(self, reply: Turn, header: str) -> Turn:
        """With no closer, as in GLM, the model ends its turn by writing the next one's opener."""
        after = _NOT_SPACE.search(self.text, reply.end)
        if not after or (header and self.text.startswith(header, after.start())):
            return reply
        at = self._token_at(after.start())
        return reply._replace(end=self.encoding.ends[at]) if self._is_added(at) else reply

    def _token_at(self, character: int) -> int:
        return max(bisect_right(self.encoding.starts, character) - 1, 0)

    def _is_added(self, position: int) -> bool:
        ids, kind = self.encoding.ids, self._tokenizer.vocabulary.kind
        return position < len(ids) and kind(ids[position]) in ("special", "added")

    def _mask(self, spans: Iterable[Span]) -> list[int]:
        """1 for each token that overlaps one of the spans."""
        starts, ends = self.encoding.starts, self.encoding.ends
        mask, written = [0] * len(starts), len(starts)
        while written and not ends[written - 1]:  # An end token that was added has no place.
            written -= 1
        for start, end in spans:
            first = bisect_right(ends, start, hi=written)
            last = bisect_left(starts, end, first, written)
            mask[first:last] = [1] * (last - first)
        return mask


def encode_prompts(tokenizer: Codec, prompts: list[Prompt]) -> None:
    """Give each its `encoding`, sooner than one by one."""
    plain = [prompt for prompt in prompts if prompt.is_only_text]
    texts = (prompt.text for prompt in plain)
    bodies = tokenizer.body_each(texts, special_tokens=_special_tokens(tokenizer))
    for prompt, body in zip(plain, bodies, strict=True):
        vars(prompt)["encoding"] = tokenizer.join([body], add_special_tokens=False)


def count_prompts(tokenizer: Codec, prompts: list[Prompt]) -> list[int]:
    """The length of each one's `encoding`, sooner than one by one."""
    texts = (prompt.text for prompt in prompts if prompt.is_only_text)
    mode = _special_tokens(tokenizer)
    counts = iter(tokenizer.count_each(texts, add_special_tokens=False, special_tokens=mode))
    return [next(counts) if prompt.is_only_text else len(prompt.encoding) for prompt in prompts]


def _special_tokens(tokenizer: Codec) -> SpecialTokens:
    return "allow" if tokenizer.settings.get("chats_allow_special_tokens") else None


def _with_start_token(tokenizer: Codec, rendering: Rendering) -> Rendering:
    """llama.cpp's server gives a prompt the file's start token, if the template has not."""
    if not tokenizer.settings.get("follows_llama_cpp"):
        return rendering
    start, start_id = tokenizer.roles().get("bos", ("", None))
    if tokenizer.encoding("").ids[:1].tolist() != [start_id] or rendering.text.startswith(start):
        return rendering
    return rendering.rewritten(start + rendering.text, lambda at: at + len(start))


def _with_whole_characters(rendering: Rendering) -> Rendering:
    text = accept_text(rendering.text)
    if len(text) == len(rendering.text):
        return rendering._replace(text=text)
    joined = [pair.end() for pair in _SURROGATE_PAIR.finditer(rendering.text)]
    return rendering.rewritten(text, lambda at: at - bisect_right(joined, at))
