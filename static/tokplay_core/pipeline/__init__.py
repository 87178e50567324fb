"""Text to tokens, stage by stage, in the order of `tokenizers`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

from tokplay_core.encoding import NONE, Encoding, check_token_count, repeated
from tokplay_core.errors import UnsupportedError
from tokplay_core.export.schema import Export
from tokplay_core.pipeline.added_tokens import (
    ALLOW_ALL,
    AddedTokens,
    LongestFirstMatcher,
    Matcher,
    Policy,
    SpecialTokens,
)
from tokplay_core.pipeline.compiled import best_encoder, raw_steps
from tokplay_core.pipeline.models import Model, build_model
from tokplay_core.pipeline.normalizers import Normalizer
from tokplay_core.pipeline.post_step import PostStep
from tokplay_core.pipeline.pre_tokenizers import build_pre_tokenizers
from tokplay_core.pipeline.pre_tokenizers.steps import SpellBytes
from tokplay_core.pipeline.processors import Body, Fixed, build_post_processor
from tokplay_core.pipeline.processors.trimming import trim_offsets
from tokplay_core.pipeline.segments import RawText, Segment, split_segments
from tokplay_core.unicode.text import accept_text, byte_owners

_CHARACTERS_PER_CALL = 1 << 18
_MOST_BYTE_LEVELS = 3
_STRINGS_KEPT = 1 << 15


class Options(NamedTuple):
    add_special_tokens: bool = True
    special_tokens: SpecialTokens = None
    details: bool = False


class Pipeline:
    def __init__(self, export: Export, post_step: PostStep | None = None) -> None:
        self.normalizer: Normalizer | None = None
        if export["normalizer"] is not None:  # Many have none, and so start sooner.
            from tokplay_core.pipeline.normalizers.registry import build_normalizer

            self.normalizer = build_normalizer(export["normalizer"])
        matcher = LongestFirstMatcher if export["settings"].get("follows_llama_cpp") else Matcher
        self.added = AddedTokens(export["added_tokens"], self.normalizer, matcher)
        self.pre_tokenizers = build_pre_tokenizers(export["pre_tokenizer"])
        self.model = build_model(export["model"])
        self.post_processor = build_post_processor(export["post_processor"])
        self.layout = cache(self.post_processor.layout)
        self.string_of = lru_cache(_STRINGS_KEPT)(partial(_string_of, self.model, self.added))
        self.post_step = post_step
        self.steps = [step for part in self.pre_tokenizers for step in part.steps]
        if sum(isinstance(step, SpellBytes) for step in self.steps) > _MOST_BYTE_LEVELS:
            raise UnsupportedError(
                f"The pre-tokenizer has more than {_MOST_BYTE_LEVELS} ByteLevel steps, and each "
                "can double a text. Keep one."
            )
        self.encoder = best_encoder(self.steps, self.model, raw_steps(self.added, self.normalizer))
        self.default_mode = "split" if export["settings"].get("split_special_tokens") else "allow"

    def encode_body(self, text: str, options: Options) -> Encoding:
        """The text's own tokens, before the post-processor."""
        text = accept_text(text)
        body, _ = self.encoder.encode(
            self.feed(text, self.policy(options)), with_words=options.details
        )
        if self.model.overruns:
            _place_overruns(body, text)
        return self.post_step.apply(body, text) if self.post_step else body

    def encode_words(self, words: Sequence[str], options: Options) -> Encoding:
        """Each word is a text of its own, in which its offsets count."""
        accept_text("".join(map(accept_text, words)))  # The limit is on all of them together.
        body = Encoding()
        for number, part in enumerate(self.encode_bodies(words, options)):
            part.words = repeated(number, len(part) * options.details)
            body.extend(part)
        return body

    def encode_bodies(self, texts: Iterable[str], options: Options) -> Iterator[Encoding]:
        """What `encode_body` gives for each text, without words."""
        for segments, bounds, apart in self._batches(texts, options):
            whole, totals = self.encoder.encode(segments)
            yield from whole.split([totals[bound] for bound in bounds])
            yield from (self.encode_body(text, options) for text in apart)

    def count_each(self, texts: Iterable[str], options: Options) -> list[int]:
        counts = []
        for segments, bounds, apart in self._batches(texts, options):
            totals = self.encoder.count(segments)
            counts += [totals[end] - totals[start] for start, end in pairwise(bounds)]
            counts += [len(self.encode_body(text, options)) for text in apart]
        items = self.layout(options.add_special_tokens).items
        fixed = sum(isinstance(item, Fixed) for item in items)
        return [fixed + (len(items) - fixed) * count for count in counts]

    def _batches(
        self, texts: Iterable[str], options: Options
    ) -> Iterator[tuple[list[Segment], list[int], list[str]]]:
        """A call to the kernel costs as much as a kilobyte of text, so many texts share one.

        A batch is segments, where each text's begin and end, and perhaps a text to do apart.
        """
        policy = self.policy(options)
        segments: list[Segment] = []
        bounds, size = [0], 0
        for text in map(accept_text, texts):
            is_apart = self.model.overruns or (self.post_step and self.post_step.concerns(text))
            if not is_apart:
                segments += self.feed(text, policy)
                bounds.append(len(segments))
                size += len(text)
            if is_apart or size > _CHARACTERS_PER_CALL:
                yield segments, bounds, [text] if is_apart else []
                segments, bounds, size = [], [0], 0
        yield segments, bounds, []

    def policy(self, options: Options) -> Policy:
        return self.added.policy(options.special_tokens, self.default_mode)

    def segments(self, text: str, options: Options) -> list[Segment]:
        return split_segments(text, self.added, self.normalizer, self.policy(options))

    def feed(self, text: str, policy: Policy) -> list[Segment]:
        """What the encoder is given for a text: its segments, unless it can find them itself."""
        if not text:
            return []
        if not (self.normalizer or self.added.may_be_in(text)):  # Most rows of most datasets.
            return [Segment(text, None, 0)]
        if self.encoder.takes_raw_text and policy == ALLOW_ALL:
            return [RawText(text, None, 0)]
        return split_segments(text, self.added, self.normalizer, policy)

    def join(
        self, bodies: Sequence[Encoding], options: Options, overflowed: Sequence[bool] = ()
    ) -> Encoding:
        """Post-process one text or a pair: fill in the layout."""
        layout = self.layout(options.add_special_tokens, (*overflowed,) or (False,) * len(bodies))
        parts = [
            Encoding([item.id], [0], [0]) if isinstance(item, Fixed) else bodies[item.text]
            for item in layout.items
        ]
        check_token_count(sum(map(len, parts)))
        result = Encoding()
        for item, part, sequence in zip(layout.items, parts, layout.sequence_ids(), strict=True):
            if isinstance(item, Fixed):
                part.spellings[0] = item.token
                part.words = repeated(NONE, options.details)
            result.extend(part if isinstance(item, Fixed) else self.trim(part, item))
            if options.details:
                result.types += repeated(item.type_id, len(part))
                result.sequences += repeated(sequence, len(part))
                result.special += repeated(isinstance(item, Fixed) and item.special, len(part))
        return result

    def trim(self, body: Encoding, place: Body, *, continued: bool = False) -> Encoding:
        if place.trims:
            body = body.slice(0, len(body))
        for trim in place.trims:
            trim_offsets(body, self.spell(body), trim, continued=continued)
        return body

    def spell(self, columns: Encoding) -> list[str]:
        """The tokens' strings."""
        tokens = list(map(self.string_of, columns.ids))
        for position, spelling in columns.spellings.items():
            tokens[position] = spelling
        return tokens


def _string_of(model: Model, added: AddedTokens, token_id: int) -> str:
    token = added.by_id.get(token_id)
    return model.tokens[token_id] or (token.content if token else "")


def _place_overruns(body: Encoding, text: str) -> None:
    """The library reads a span that left its word as byte offsets into the whole input."""
    owners = byte_owners(text)
    for index, marked in enumerate(body.starts):
        if marked >= 0:
            continue
        start, end = ~marked, ~body.ends[index]
        if end < len(owners):
            start, end = owners[start], owners[end]
        elif start < len(owners):
            start, end = owners[start], len(text) if end == len(owners) else owners[start] + 2
        body.starts[index], body.ends[index] = start, end
