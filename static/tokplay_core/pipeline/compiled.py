"""Segments to tokens in the kernel: the same answers as `plain`, far sooner."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

from tokplay_core import kernel
from tokplay_core.encoding import Encoding
from tokplay_core.errors import UnspellableError
from tokplay_core.export.entries import Entries
from tokplay_core.pipeline.added_tokens import AddedTokens, Matcher
from tokplay_core.pipeline.models import Model
from tokplay_core.pipeline.models.bpe import BPE
from tokplay_core.pipeline.models.merging import MergingModel
from tokplay_core.pipeline.models.unigram import Unigram
from tokplay_core.pipeline.models.wordpiece import WordPiece
from tokplay_core.pipeline.normalizers import Normalizer
from tokplay_core.pipeline.plain import PlainEncoder
from tokplay_core.pipeline.pre_tokenizers.splitters import BEHAVIORS, ByPattern
from tokplay_core.pipeline.pre_tokenizers.steps import MarkSpaces, Prefix, SpellBytes, Step
from tokplay_core.pipeline.segments import Segment
from tokplay_core.unicode.byte_alphabet import ALPHABET

_SPLIT, _PREFIX, _MARK_SPACES, _SPELL_BYTES, _COUNT_WORD, _SPELL_FOR_MODEL, _CUT_ADDED = range(7)
_MODELS = ("BPE", "Ranks", "Unigram", "WordLevel", "WordPiece")
_MOST_STEPS = 56
_NONE = -1

RawStep = Matcher | MarkSpaces


def best_encoder(
    steps: Sequence[Step], model: Model, raw: Sequence[RawStep] | None = None
) -> PlainEncoder:
    covered = model.name in _MODELS and not model.overruns
    covered = covered and len(steps) <= _MOST_STEPS and all(map(_is_covered, steps))
    if covered and kernel.is_available():
        return KernelEncoder(steps, model, raw)
    return PlainEncoder(steps, model)


def raw_steps(added: AddedTokens, normalizer: Normalizer | None) -> list[RawStep] | None:
    """What `split_segments` does when all tokens are allowed, if the kernel can do it.

    That spares Python its work on each line, where line breaks are added tokens as in Gemma.
    """
    early, late = added.before_normalizer, added.after_normalizer
    markers = [step.space_marker for step in normalizer.steps()] if normalizer else []
    if not (early.is_plain and late.is_plain and all(markers) and len(markers) <= 1):
        return None
    steps: list[RawStep] = [early, *map(MarkSpaces, markers), late]
    return [step for step in steps if not isinstance(step, Matcher) or step.has_tokens]


def _is_covered(step: Step) -> bool:
    if isinstance(step, ByPattern):
        return step.pattern.program is not None
    return isinstance(step, Prefix | MarkSpaces | SpellBytes)


class KernelEncoder(PlainEncoder):
    def __init__(self, steps: Sequence[Step], model: Model, raw: Sequence[RawStep] | None) -> None:
        super().__init__(steps, model)
        self.takes_raw_text = raw is not None
        self._raw_steps = raw or ()
        self._kernel = kernel.Kernel()
        self.count([])  # A damaged tokenizer fails now, and not on its first text.

    def encode(
        self, segments: Sequence[Segment], *, with_words: bool = False, spelt: bool = True
    ) -> tuple[Encoding, list[int]]:
        counts, places, ends, spellings, *columns = self._run(segments, 3 + with_words)
        encoding = Encoding()
        for name, column in zip(Encoding.COLUMNS, columns, strict=False):
            setattr(encoding, name, kernel.as_column(column))
        if not spelt:
            return encoding, [0, *counts]
        text = kernel.as_text(spellings)
        strings = (text[start:end] for start, end in pairwise([0, *ends]))
        encoding.spellings = dict(zip(places, strings, strict=True))
        return encoding, [0, *counts]

    def count(self, segments: Sequence[Segment]) -> list[int]:
        return [0, *self._run(segments, 0)[0]]

    def _run(self, segments: Sequence[Segment], column_count: int) -> list[memoryview]:
        table: list[int] = []
        moved = array("i")
        for segment in segments:
            token_id, origins = segment.token.id if segment.token else _NONE, segment.origins
            table += (token_id, len(segment.text), segment.base, bool(origins), segment.is_raw)
            if origins:
                moved += origins
        texts = "".join([segment.text for segment in segments])
        try:
            with self._kernel as running:
                running.handle("the tokenizer", self._load)
                return running.ask(kernel.ENCODE, [column_count], table, texts, moved)
        except UnspellableError as error:
            self.model.require_unknown_id(error.text)  # The model may know better words for it.
            raise

    def _load(self, _handle: int) -> None:
        steps = [*map(self._describe, [*self._raw_steps, *self.steps]), (_COUNT_WORD, [()])]
        steps += map(self._describe, self.model.safe_cuts())
        is_unigram = isinstance(self.model, Unigram)  # Its unknowns are read from the spelt word.
        if [kind for kind, _ in steps[-2:]] == [_SPELL_BYTES, _COUNT_WORD] and not is_unigram:
            steps[-2:] = steps[-1], (_SPELL_FOR_MODEL, [ALPHABET])
        parts = [[kind for kind, _ in steps], [len(self._raw_steps)]]
        parts += [argument for _, arguments in steps for argument in arguments]
        self._kernel.ask(kernel.LOAD_TOKENIZER, *parts, *_describe_model(self.model))

    def _describe(self, step: Step | Matcher) -> tuple[int, list[Any]]:
        if isinstance(step, Matcher):
            forms = sorted(step.by_form)
            ids = [step.by_form[form].id for form in forms]
            return _CUT_ADDED, [ids, accumulate(map(len, forms), initial=0), "".join(forms)]
        if isinstance(step, ByPattern):
            handle = step.pattern.handle_in(self._kernel)
            return _SPLIT, [(handle, BEHAVIORS.index(step.behavior), step.invert)]
        if isinstance(step, Prefix):
            return _PREFIX, [(ord(step.character), step.only_first)]
        if isinstance(step, MarkSpaces):
            return _MARK_SPACES, [step.marker]
        return _SPELL_BYTES, [ALPHABET]


def _describe_model(model: Model) -> list[Any]:
    """In the order in which options.c, vocabulary.c, and then merges.c or unigram.c take them."""
    options = (
        _MODELS.index(model.name),
        len(model.tokens),
        _NONE if model.unknown_id is None else model.unknown_id,
        min(model.max_word_length, 1 << 30) if isinstance(model, WordPiece) else 0,
        model.unknown_token is None,
        isinstance(model, BPE) and model.fuses_unknowns,
        isinstance(model, MergingModel) and model.ignore_merges,
        model.byte_fallback,
    )
    aliases = Entries.of(model.aliases)
    spellings, lengths = model.tokens.data + aliases.data, model.tokens.lengths + aliases.lengths
    parts = [options, model.prefix, model.suffix, spellings, model.aliases.values(), lengths]
    if isinstance(model, Unigram):
        return [*parts, model.scores + array("d", [model.unknown_score])]
    return [*parts, *(model.merges.values() if isinstance(model, BPE) else [()] * 3)]
