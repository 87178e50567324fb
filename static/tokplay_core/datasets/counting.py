"""Measures one batch. What goes in and what comes out can cross between processes."""

from __future__ import annotations

import re
from array import array
from collections import Counter
from collections.abc import Iterator
from enum import IntEnum
from itertools import chain, repeat
from typing import NamedTuple

from tokplay_core.codec import Codec
from tokplay_core.datasets import problems
from tokplay_core.datasets.corpus import Batch, Coverage
from tokplay_core.datasets.examples import Example, texts_of
from tokplay_core.datasets.feeder import Feeder
from tokplay_core.datasets.feeding import Feeding
from tokplay_core.datasets.sequences import Sequence
from tokplay_core.errors import TokplayError
from tokplay_core.quality import Quality
from tokplay_core.quality.screening import keeps_all_text
from tokplay_core.unicode.text import accept_text
from tokplay_core.work import Work, finish

BAD = -1
"""The length of a bad row."""

# The offsets of a huge row would take hundreds of megabytes, so its quality is measured in parts.
_PASSAGE_LENGTH = 100_000
_PASSAGE = re.compile(rf"(?s).{{1,{_PASSAGE_LENGTH}}}\S{{0,1000}}")


class Depth(IntEnum):
    """How much is worked out. Each takes longer than the one before."""

    LENGTHS = 0
    MASKS = 1
    QUALITY = 2


class Rows:
    """The numbers that are kept of each row, for one tokenizer."""

    def __init__(self) -> None:
        self.lengths = array("i")
        """Of its longest sequence."""
        self.problems = bytearray()
        """Those that it has at any limit."""
        self.first_trained = array("i")
        """A limit of this or less leaves nothing to train on. Empty without masks."""

    def extend(self, other: Rows) -> None:
        self.lengths += other.lengths
        self.problems += other.problems
        self.first_trained += other.first_trained

    def append(self, length: int, bits: int, first_trained: int | None) -> None:
        self.lengths.append(length)
        self.problems.append(bits)
        if first_trained is not None:
            self.first_trained.append(first_trained)


class Sums:
    """What is added up over rows, for one tokenizer."""

    def __init__(self) -> None:
        self.lengths: Counter[int] = Counter()
        """How many sequences have each."""
        self.in_order = array("i")
        """The same lengths, for packing. Empty without masks."""
        self.trained_edges: Counter[int] = Counter()
        """At each position, the trained spans that end there less those that start there."""
        self.totals: Counter[str] = Counter()
        self.quality = Quality()
        self.left_out = ""
        """What the template drops from the first row that loses anything."""

    def merge(self, other: Sums) -> None:
        self.lengths.update(other.lengths)
        self.in_order += other.in_order
        self.trained_edges.update(other.trained_edges)
        self.totals.update(other.totals)
        self.quality.merge(other.quality)
        self.left_out = self.left_out or other.left_out


class Counted(NamedTuple):
    measures: list[tuple[Rows, Sums]]
    """For each tokenizer."""
    causes: dict[int, str]
    """Of the bad rows, by their index in the batch."""
    coverage: list[Coverage]
    """For each part of the batch."""


class Counting(NamedTuple):
    tokenizers: list[tuple[str, Codec]]
    """Each with the name that messages call it."""
    feeding: Feeding = Feeding()
    depth: Depth = Depth.LENGTHS

    def feeders(self) -> list[Feeder]:
        return [Feeder(name, codec, self.feeding) for name, codec in self.tokenizers]

    def run(self, batch: Batch) -> Counted:
        return finish(self.steps(batch))

    def steps(self, batch: Batch) -> Work[Counted]:
        """A row that one tokenizer refuses is bad for all, so that their figures compare."""
        feeders = self.feeders()
        if any(part.layout.needs_template for part in batch):
            for feeder in feeders:
                feeder.require_chats()
        read, coverage = zip(*(part.examples() for part in batch), strict=True)
        rows = list(chain.from_iterable(read))
        while True:
            try:
                measures = []
                for feeder in feeders:
                    measures.append((yield from self._measure(feeder, rows)))
                break
            except TokplayError:
                if not self._mark_refused(feeders, rows):
                    raise
        causes = {at: str(row) for at, row in enumerate(rows) if isinstance(row, TokplayError)}
        return Counted(measures, causes, list(coverage))

    def _mark_refused(self, feeders: list[Feeder], rows: list[Example | TokplayError]) -> bool:
        """Put its error in the place of each row that fails on its own. False if none does."""
        found = False
        for at, row in enumerate(rows):
            for feeder in () if isinstance(row, TokplayError) else feeders:
                try:
                    finish(self._measure(feeder, [row]))
                except TokplayError as error:
                    rows[at], found = error, True
                    break
        return found

    def _measure(
        self, feeder: Feeder, read: list[Example | TokplayError]
    ) -> Work[tuple[Rows, Sums]]:
        rows, sums = Rows(), Sums()
        texts = [row for row in read if isinstance(row, str)]
        if len(texts) == len(read) and (feeder.spells_end or not self.feeding.add_eos):
            self._add_texts(feeder, texts, rows, sums)
        else:
            yield from self._add_examples(feeder, read, rows, sums)
        if self.depth >= Depth.QUALITY or not keeps_all_text(feeder.codec):
            yield from self._add_quality(feeder, read, sums)
        return rows, sums

    def _add_quality(
        self, feeder: Feeder, read: list[Example | TokplayError], sums: Sums
    ) -> Work[None]:
        """Lost text is measured at every depth, since it makes a count unsound."""
        good = (row for row in read if not isinstance(row, TokplayError))
        texts = list(chain.from_iterable(map(texts_of, good)))
        short = [text for text in texts if len(text) <= _PASSAGE_LENGTH]
        for some in chain([short], _passages_of_long(texts)):
            if self.depth >= Depth.QUALITY:
                sums.quality.add_each(feeder.codec, some)
            else:
                sums.quality.add_losses(feeder.codec, some)
            yield 0

    def _add_texts(self, feeder: Feeder, texts: list[str], rows: Rows, sums: Sums) -> None:
        """What `_add_examples` would do, without an object for each of millions of rows."""
        rows.lengths = array("i", feeder.count_texts(feeder.fed_texts(texts)))
        is_doubled = map(str.startswith, texts, repeat(feeder.doubling_starts))
        rows.problems = bytearray(is_doubled).replace(b"\1", bytes([problems.DOUBLE_BOS]))
        sums.lengths.update(rows.lengths)
        if self.depth >= Depth.MASKS:
            rows.first_trained = array("i", [0]) * len(texts)
            sums.in_order += rows.lengths
            sums.trained_edges.update(sums.lengths)
            sums.trained_edges[0] -= len(texts)
            sums.totals.update(masked=len(texts))
            for at, length in enumerate(rows.lengths) if 0 in sums.lengths else ():
                rows.problems[at] |= 0 if length else problems.NO_TRAINED_TOKENS

    def _add_examples(
        self, feeder: Feeder, read: list[Example | TokplayError], rows: Rows, sums: Sums
    ) -> Work[None]:
        fed = [None if isinstance(row, TokplayError) else feeder.sequences(row) for row in read]
        has_masks = self.depth >= Depth.MASKS
        every = [each for sequences in fed for each in sequences or ()]
        if has_masks:
            feeder.encode_together(every)
        feeder.count_together([it for it in every if not (has_masks and it.needs_ids_for_mask)])
        for sequences in fed:
            longest, bits, first_trained = BAD if sequences is None else 0, 0, 0
            for sequence in sequences or ():
                longest = max(longest, sequence.length)
                bits |= sequence.text_problems()
                sums.lengths[sequence.length] += 1
                sums.totals["image"] += sequence.image_tokens()
                sums.left_out = sums.left_out or " ".join(sequence.left_out)
                if has_masks:
                    bits |= sequence.mask_problems()
                    first_trained = max(first_trained, self._add_mask(sequence, sums))
                    yield 0
            rows.append(longest, bits, first_trained if has_masks else None)

    def _add_mask(self, sequence: Sequence, sums: Sums) -> int:
        """Gives the position of the first trained token, or 0."""
        spans, totals = sequence.trained, sums.totals
        sums.in_order.append(sequence.length)
        totals["unmasked" if spans is None else "masked"] += 1
        for start, end in spans or ():
            sums.trained_edges[start] -= 1
            sums.trained_edges[end] += 1
        if self.depth >= Depth.QUALITY and (template := sequence.template_tokens()) is not None:
            totals["chat"] += sequence.length
            totals["template"] += template
            if spans is None:
                totals["unmasked_chats"] += 1
            else:
                totals["masked_chat"] += sequence.length
                totals["chat_loss"] += sum(end - start for start, end in spans)
        return spans[0][0] if spans else 0


def _passages_of_long(texts: list[str]) -> Iterator[list[str]]:
    for text in texts:
        if len(text) > _PASSAGE_LENGTH:
            yield from ([passage[0]] for passage in _PASSAGE.finditer(accept_text(text)))
