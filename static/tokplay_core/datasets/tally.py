"""The one counting loop, and what it has found."""

from __future__ import annotations

from array import array
from bisect import bisect_right
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from typing import NamedTuple

from tokplay_core.datasets import problems
from tokplay_core.datasets.corpus import Batch, Corpus, Place
from tokplay_core.datasets.counting import BAD, Counted, Counting, Rows, Sums
from tokplay_core.datasets.inputs import Input
from tokplay_core.work import Work

Results = Generator[tuple[Batch, Counted] | None, None, None]
"""Each batch with its counts, in order. None is a pause, in which other work may run."""
BadRows = list[tuple[Place, str]]


class CountedFile(NamedTuple):
    input: Input
    format: str
    rows: range
    """Numbered through all files, bad ones included."""


def count_here(counting: Counting, batches: Iterator[Batch]) -> Results:
    for batch in batches:
        steps = counting.steps(batch)
        try:
            while True:
                next(steps)
                yield None
        except StopIteration as done:
            yield batch, done.value


class Tally:
    def __init__(self, corpus: Corpus, counting: Counting) -> None:
        self.corpus, self.counting = corpus, counting
        self.files: list[CountedFile] = []
        self.lines = array("q")
        self.bad_rows = 0
        self.columns = [Rows() for _ in counting.tokenizers]
        self.sums: dict[str, list[Sums]] = {}
        """By split, and then for each tokenizer."""

    @property
    def rows(self) -> int:
        return len(self.lines) - self.bad_rows

    def count(
        self,
        batch_characters: int,
        on_bad_rows: Callable[[BadRows], None],
        count_batches: Callable[[Counting, Iterator[Batch]], Results] = count_here,
    ) -> Work[None]:
        batches = self.corpus.batches(batch_characters)
        with closing(count_batches(self.counting, batches)) as results:
            progress = 0.0
            for result in results:
                if result and (bad_rows := self._add(*result)):
                    on_bad_rows(bad_rows)
                progress = self.corpus.progress() if result else progress
                yield progress
        self.corpus.check(len(self.lines))
        for file in self.files:
            self._excuse_requests(file.rows)

    def place(self, number: int) -> Place:
        file = self.files[bisect_right(self.files, number, key=lambda it: it.rows.start) - 1]
        return Place(file.input.name, number - file.rows.start + 1, self.lines[number], file.format)

    def limit_of(self, tokenizer: int, limit: int | None) -> int | None:
        """With none given, the model's own, if its files state one."""
        return limit or self.counting.tokenizers[tokenizer][1].settings.get("model_max_length")

    def problems_of(self, tokenizer: int, limit: int | None) -> bytes:
        """The bits of each row."""
        column = self.columns[tokenizer]
        found = column.problems.translate(bytes(n & problems.ANY_PROBLEM for n in range(256)))
        limit = self.limit_of(tokenizer, limit)
        if limit and max(column.lengths, default=0) > limit:
            for at in [at for at, length in enumerate(column.lengths) if length > limit]:
                is_all_cut = bool(column.first_trained) and column.first_trained[at] >= limit
                found[at] |= problems.TOO_LONG | problems.NO_TRAINED_TOKENS * is_all_cut
        return bytes(found)

    def any_problems(self, limit: int | None) -> bytes:
        """The bits that each row has with any tokenizer."""
        joined = 0
        for tokenizer in range(len(self.columns)):
            joined |= int.from_bytes(self.problems_of(tokenizer, limit))
        return joined.to_bytes(len(self.lines))

    def clean_rows(self, limit: int | None) -> bytes:
        """1 for each row that can be read and has no problem."""
        found = zip(self.any_problems(limit), self.columns[0].lengths, strict=True)
        return bytes(not bits and length != BAD for bits, length in found)

    def _add(self, batch: Batch, counted: Counted) -> BadRows:
        first = len(self.lines)
        for part, coverage in zip(batch, counted.coverage, strict=True):
            start = len(self.lines) if part.first_row == 1 else self.files.pop().rows.start
            self.lines.extend(part.lines)
            file = self.corpus.inputs[part.input]
            self.files.append(CountedFile(file, part.format, range(start, len(self.lines))))
            self.corpus.contents.cover(part, coverage)
        sums = self.sums.setdefault(self.files[-1].input.split, [Sums() for _ in self.columns])
        for at, (rows, own) in enumerate(counted.measures):
            self.columns[at].extend(rows)
            sums[at].merge(own)
        self.bad_rows += len(counted.causes)
        return [(self.place(first + at), cause) for at, cause in counted.causes.items()]

    def _excuse_requests(self, rows: range) -> None:
        """A file of nothing but requests is not meant for training."""
        for column in self.columns:
            good = (at for at in rows if column.lengths[at] != BAD)
            if all(column.problems[at] & problems.REQUEST for at in good):
                for at in rows if column.first_trained else ():
                    column.problems[at] &= ~(problems.NO_TRAINED_TOKENS | problems.END_NOT_TRAINED)
                    column.first_trained[at] = 0
