"""One chat as a model is fed it. Each fact about it is worked out when first asked for."""

from __future__ import annotations

import re
from itertools import compress, count
from typing import Literal, NamedTuple

from tokplay_core.chat.content import Passage, find_passages
from tokplay_core.chat.finishing import finished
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
from tokplay_core.chat.owners import find_owners
from tokplay_core.chat.pictures import Pictures
from tokplay_core.chat.positions import mask_of, token_at
from tokplay_core.chat.render import Rendering, choose_template, compiled, render, token_variables
from tokplay_core.chat.sanitize import sanitized_encoding
from tokplay_core.chat.support import special_tokens_in_chats
from tokplay_core.chat.turns import Span, Turn
from tokplay_core.chat.variables import unread_variables
from tokplay_core.codec import Codec
from tokplay_core.encoding import IGNORED_LABEL, Encoding
from tokplay_core.errors import TokplayError
from tokplay_core.lazy import lazy
from tokplay_core.vision.layout import Layout

_READS_SHAREGPT = re.compile(r"""[\[(]\s*['"]from['"]\s*[\])]|\w\.from\b""")
_NOT_SPACE = re.compile(r"\S")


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
        mode = special_tokens_in_chats(self._tokenizer)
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
        return list(compress(count(), mask_of(self.encoding, spans))) if spans else []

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
    def content_mask(self) -> bytearray:
        """1 for each token that holds any character of a message's text or reasoning."""
        passages, _ = self._passages
        return mask_of(self.encoding, [span for passage in passages for span in passage.spans])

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
    def loss_mask(self) -> bytearray:
        """1 for each token that is trained on. Raises NoMaskError if that cannot be known."""
        return self.without_pictures(self._mask_of_replies())

    def without_pictures(self, mask: bytearray) -> bytearray:
        mask = mask.copy()
        for at in self._in_pictures:
            mask[at] = 0
        return mask

    def _mask_of_replies(self) -> bytearray:
        if self.mask_is_derived:
            return mask_of(self.encoding, [(start, end) for _, start, end in self._trained_replies])
        mask = mask_of(self.encoding, self._rendering.generated)
        if untrained := {n for n, it in enumerate(self.chat.messages) if not is_trained(it)}:
            roles = list(map(role_of, self.chat.messages))
            if any(roles[n] == "assistant" and n not in self._extents for n in untrained):
                raise NoMaskError(
                    "a turn is not to be trained on, but cannot be told from the others",
                    "Make the template write each message in a loop over them.",
                )
            owned = zip(mask, self.owners, strict=True)
            return bytearray(bit and owner not in untrained for bit, owner in owned)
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
                number: token_at(self.encoding, end - 1) for number, _, end in self._trained_replies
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
        first_role = role_of(self.chat.messages[0])
        passages, _ = self._passages
        return find_owners(self._rendering, self.encoding, passages, self._frame, first_role)

    def _render(self, chat: Conversation) -> Rendering:
        rendering = render(
            self.source,
            chat,
            add_generation_prompt=self._add_generation_prompt,
            continued=self.continued,
            skipped_tidying=self._tokenizer.settings.get("skipped_tidying", ()),
        )
        return self._pictures.expand(finished(self._tokenizer, rendering), chat.messages)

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
    def _trained_replies(self) -> list[Turn]:
        messages, frame = self.chat.messages, self._frame
        replies = derive_replies(self._rendering, messages, frame)
        trained = [reply for reply in replies if is_trained(messages[reply.message])]
        if frame is None or frame.closer:
            return trained
        return [self._through_next_token(reply, frame.header.strip()) for reply in trained]

    def _through_next_token(self, reply: Turn, header: str) -> Turn:
        """With no closer, as in GLM, the model ends its turn by writing the next one's opener."""
        after = _NOT_SPACE.search(self.text, reply.end)
        if not after or (header and self.text.startswith(header, after.start())):
            return reply
        at = token_at(self.encoding, after.start())
        return reply._replace(end=self.encoding.ends[at]) if self._is_added(at) else reply

    def _is_added(self, position: int) -> bool:
        ids, kind = self.encoding.ids, self._tokenizer.vocabulary.kind
        return position < len(ids) and kind(ids[position]) in ("special", "added")
