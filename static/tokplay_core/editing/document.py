"""A text under edit. It is held as blocks, and only those that an edit touches are redone.

A block's tokens are handed over once, as it is made. The caller keeps them by its number.
"""

from __future__ import annotations

from functools import cache
from itertools import count
from typing import NamedTuple

from tokplay_core.codec import Codec
from tokplay_core.editing.cuts import Cutter
from tokplay_core.encoding import Encoding
from tokplay_core.pipeline import Options
from tokplay_core.pipeline.added_tokens import RefusedTokenError
from tokplay_core.pipeline.processors import Body, Fixed

BLOCK_SIZE = 8000
GROWTH = 8


class Block(NamedTuple):
    """Some text, with the characters on either side (none at an end), on which its cuts rest."""

    number: int
    before: str
    text: str
    after: str

    @property
    def length(self) -> int:
        """Its offsets count from the character before it, as the next block's do from its last."""
        return len(self.before) + len(self.text) - len(self.after)

    def stands_at(self, text: str, start: int) -> bool:
        end = start + len(self.text)
        return (
            start >= 0
            and text[max(start - 1, 0) : start] == self.before
            and text[end : end + 1] == self.after
            and text.startswith(self.text, start)
        )


class Document:
    def __init__(self, tokenizer: Codec, options: Options, *, block_size: int = BLOCK_SIZE) -> None:
        self._pipeline = pipeline = tokenizer.pipeline
        self._options = options
        self._block_size = block_size
        self._cutter = Cutter(pipeline)
        layout = pipeline.layout(options.add_special_tokens).items
        bodies = [(at, item) for at, item in enumerate(layout) if isinstance(item, Body)]
        # A template that repeats or omits the text is left to the pipeline, in one block.
        at, body = bodies[0] if len(bodies) == 1 else (0, None)
        self._body: Body | None = body
        around = layout if self._body else []
        self.prefix_ids = [item.id for item in around[:at] if isinstance(item, Fixed)]
        self.suffix_ids = [item.id for item in around[at:] if isinstance(item, Fixed)]
        self._tokens_in = cache(lambda text: len(pipeline.encode_body(text, options)))
        self._head: list[Block] = []
        self._tail: list[Block] = []
        self._numbers = count()
        self.set_text("")

    @property
    def blocks(self) -> list[Block]:
        return self._head + self._tail

    @property
    def is_finished(self) -> bool:
        return self._start == self._end and not self._needs_one_block

    def set_text(self, text: str) -> None:
        """The page has checked its length, and UTF-8 has brought it here without surrogates."""
        self._text = text
        post_step = self._pipeline.post_step
        self._needs_one_block = (
            self._body is None
            or self._pipeline.model.overruns
            or (post_step is not None and post_step.concerns(text))
        )
        known = [] if self._needs_one_block else self.blocks
        self._head, self._tail = [], []
        self._start, self._end = 0, len(text)
        for block in known:
            if not block.stands_at(text, self._start):
                break
            self._head.append(block)
            self._start += len(block.text)
        for block in reversed(known[len(self._head) :]):
            start = self._end - len(block.text)
            if start < self._start or not block.stands_at(text, start):
                break
            self._tail.append(block)
            self._end = start
        self._tail.reverse()
        # A long stretch starts out in large blocks, and the first edit to one divides it.
        least, share = self._block_size, (self._end - self._start) // GROWTH
        self._size = min(max(share, least), least * GROWTH)

    def encode_next_block(self) -> tuple[Block, Encoding]:
        if self._needs_one_block or self._body is None:
            return self._encode_whole()
        pipeline, start = self._pipeline, self._start
        end = self._end
        if end - start > self._size * 3 // 2:
            end = self._cutter.next_cut(self._text, start + self._size, end, self._size // 8)
        before, text = self._text[max(start - 1, 0) : start], self._text[start:end]
        whole = before + text
        try:
            segments = pipeline.feed(whole, pipeline.policy(self._options))
        except RefusedTokenError as error:
            raise RefusedTokenError(error.content, error.position + start - len(before)) from None
        normalizer = pipeline.normalizer
        if normalizer and segments and normalizer.drifts(whole[segments[-1].base :]):
            return self._encode_whole()  # Its offsets would shift those of the next blocks too.
        columns, _ = pipeline.encoder.encode(segments, spelt=bool(self._body.trims))
        context = self._tokens_in(before)
        columns = pipeline.trim(
            columns.slice(context, len(columns)), self._body, continued=start > 0
        )
        self._head.append(Block(next(self._numbers), before, text, self._text[end : end + 1]))
        self._start = end
        return self._head[-1], columns

    def _encode_whole(self) -> tuple[Block, Encoding]:
        pipeline, text = self._pipeline, self._text
        body = pipeline.encode_body(text, self._options)
        columns = (
            pipeline.trim(body, self._body) if self._body else pipeline.join([body], self._options)
        )
        self._head, self._tail = [Block(next(self._numbers), "", text, "")], []
        self._start, self._end, self._needs_one_block = len(text), len(text), False
        return self._head[0], columns
