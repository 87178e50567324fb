"""Text to tokens, stage by stage, in the order of `tokenizers`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from tokplay_core.encoding import NONE, Encoding, check_token_count, repeated
from tokplay_core.formats.export import Export
from tokplay_core.pipeline.added_tokens import AddedTokens, SpecialTokens
from tokplay_core.pipeline.models import build_model
from tokplay_core.pipeline.normalizers import build_normalizer
from tokplay_core.pipeline.post_step import PostStep
from tokplay_core.pipeline.pre_tokenizers import build_pre_tokenizers
from tokplay_core.pipeline.pre_tokenizers.steps import Piece, apply_steps
from tokplay_core.pipeline.processors import Body, Fixed, build_post_processor
from tokplay_core.pipeline.processors.trimming import trim_offsets
from tokplay_core.pipeline.records import after_gap
from tokplay_core.pipeline.segments import Segment, split_segments
from tokplay_core.pipeline.word_encoder import WordEncoder
from tokplay_core.unicode.text import accept_text
from tokplay_core.unicode.utf8 import byte_owners


class Options(NamedTuple):
    add_special_tokens: bool = True
    special_tokens: SpecialTokens = None
    details: bool = False


class Pipeline:
    def __init__(self, export: Export, post_step: PostStep | None = None) -> None:
        normalizer = export["normalizer"]
        self.normalizer = None if normalizer is None else build_normalizer(normalizer)
        self.added = AddedTokens(export["added_tokens"], self.normalizer)
        self.pre_tokenizers = build_pre_tokenizers(export["pre_tokenizer"])
        self.model = build_model(export["model"])
        self.post_processor = build_post_processor(export["post_processor"])
        self.layout = cache(self.post_processor.arrange)
        self.post_step = post_step
        self.steps = [step for part in self.pre_tokenizers for step in part.steps]
        self.steps += self.model.safe_cuts()
        self._words = WordEncoder(self.steps, self.model)
        self._default_mode = "split" if export["settings"].get("split_special_tokens") else "allow"

    def encode(self, text: str, options: Options) -> Encoding:
        return self.join([self.encode_body(text, options)], options)

    def encode_body(self, text: str, options: Options) -> Encoding:
        """The text's own tokens, before the post-processor."""
        text = accept_text(text)
        segments = self.segments(text, options)
        body = self.encode_plainly(segments) if options.details else self.encode_segments(segments)
        if self.model.overruns:
            _place_overruns(body, text)
        return self.post_step.apply(body, text) if self.post_step else body

    def encode_words(self, words: Sequence[str], options: Options) -> Encoding:
        """Each word is a text of its own, in which its offsets count."""
        body = Encoding()
        for number, word in enumerate(words):
            part = self.encode_body(word, options)
            part.words = repeated(number, len(part.words))
            body.extend(part)
        return body

    def encode_plainly(self, segments: Iterable[Segment]) -> Encoding:
        body, number = Encoding(), 0
        for segment in segments:
            if segment.token:
                body.append(segment.token.id, *segment.span(0, len(segment.text)), segment.text)
                body.words.append(number)
                number += 1
                continue
            whole = Piece(segment.text, range(len(segment.text)))
            steps = [step for part in self.pre_tokenizers for step in part.steps]
            for word, origins in apply_steps(steps, [whole], segment.opening()):
                for token_id, start, end in self.model.tokenize(word):
                    spelt = self.model.spells_unknowns and token_id == self.model.unknown_id
                    spelling = word[start:end] if spelt else None
                    if start >= 0:
                        start, end = segment.span(origins[start], origins[end - 1] + 1)
                    body.append(token_id, start, end, spelling)
                    body.words.append(number)
                number += 1
        return body

    def segments(self, text: str, options: Options) -> Iterator[Segment]:
        policy = self.added.policy(options.special_tokens, self._default_mode)
        return split_segments(text, self.added, self.normalizer, policy)

    def encode_segments(self, segments: Iterable[Segment]) -> Encoding:
        words = self._words
        body = Encoding()
        # Records of neighbouring segments become columns together; `position` is where they end.
        pending: list[bytes] = []
        position = 0
        for segment in segments:
            text, token, stretch, start = segment
            if token:
                start, end = segment.span(0, len(text))
                pending.append(words.encode_added(token.id, end - position, end - start, text))
                position = end
                continue
            opening = segment.opening() > 0
            if self.model.overruns or (opening and not words.handles_opening):
                columns = self.encode_stepwise(segment)
            elif stretch.origins is not None:
                columns = words.to_columns([words.encode(text, opening=opening)], start)
                stretch.realign(columns)
            else:
                start += stretch.start
                pending.append(after_gap(words.encode(text, opening=opening), start - position))
                position = start + len(text)
                continue
            if pending:
                body.extend(words.to_columns(pending))
            body.extend(columns)
            pending, position = [], 0
        if pending:
            body.extend(words.to_columns(pending))
        words.tidy()
        return body

    def encode_stepwise(self, segment: Segment) -> Encoding:
        """The plain way, without caches: what the word encoder is a shortcut for."""
        model = self.model
        whole = Piece(segment.text, range(len(segment.text)))
        columns = Encoding()
        for word, origins in apply_steps(self.steps, [whole], segment.opening()):
            for token_id, start, end in model.tokenize(word):
                spelt = model.spells_unknowns and token_id == model.unknown_id
                spelling = word[start:end] if spelt else None
                if start >= 0:
                    start, end = segment.span(origins[start], origins[end - 1] + 1)
                columns.append(token_id, start, end, spelling)
        return columns

    def post_process(self, body: Encoding, add_special_tokens: bool) -> Encoding:
        return self.join([body], Options(add_special_tokens))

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
        entries, known, added = self.model.tokens, len(self.model.tokens), self.added.by_id
        tokens = [
            (entries[n] if n < known else None) or (added[n].content if n in added else "")
            for n in columns.ids
        ]
        for position, spelling in columns.spellings.items():
            tokens[position] = spelling
        return tokens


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
