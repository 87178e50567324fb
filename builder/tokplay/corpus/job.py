"""One run of `tokplay count`, from the first batch to the totals."""

import csv
import heapq
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TimeRemainingColumn

from tokplay.corpus.workers import BATCH_CHARACTERS, count_batches
from tokplay.support.cache import write_error
from tokplay.support.console import console, warn
from tokplay_core.datasets.corpus import Batch, Corpus, Place, place_in
from tokplay_core.datasets.counting import BAD, Counted, Counting
from tokplay_core.datasets.summary import Totals
from tokplay_core.errors import TokplayError

_LISTED_BAD_ROWS = 10
_LISTED_LONG_ROWS = 5


class Job:
    def __init__(self, counting: Counting, reader: Corpus, *, skip_bad: bool) -> None:
        self.totals = {name: Totals(tokenizer) for name, tokenizer in counting.tokenizers}
        self.contents = reader.contents
        self.rows = self.bad_rows = 0
        self.longest: list[tuple[int, Place]] = []
        """By the first tokenizer."""
        self.counting = counting
        self._reader, self._skip_bad = reader, skip_bad

    def run(self, rows_file: Path | None) -> None:
        reader = self._reader
        positions: deque[int] = deque()  # Reading runs ahead of counting.

        def read() -> Iterator[Batch]:
            for batch in reader.batches(BATCH_CHARACTERS):
                positions.append(int(reader.progress() * (reader.total_bytes or 0)))
                yield batch

        with _rows_writer(rows_file, list(self.totals)) as write, _progress() as progress:
            task = progress.add_task("", total=reader.total_bytes, rows=0)
            for batch, counted in count_batches(self.counting, read()):
                self._add(batch, counted)
                write(batch, counted)
                progress.update(task, completed=positions.popleft(), rows=self.rows)
            self.contents.check(self.rows, self.bad_rows, chose_fields=bool(reader.choices.fields))
            if not self.rows:
                raise TokplayError("Every row is bad, so nothing was counted.")

    def _add(self, batch: Batch, counted: Counted) -> None:
        if counted.causes:
            self._report_bad_rows(batch, counted.causes)
        for at, totals in enumerate(self.totals.values()):
            totals.add(counted.counts[at], counted.details[at])
        counts = counted.counts[0]
        self.rows += len(counts) - len(counted.causes)
        self.bad_rows += len(counted.causes)
        top = heapq.nlargest(_LISTED_LONG_ROWS, range(len(counts)), key=counts.__getitem__)
        self.longest += [(counts[at], place_in(batch, at)) for at in top if counts[at] != BAD]
        self.longest = heapq.nlargest(_LISTED_LONG_ROWS, self.longest, key=lambda row: row[0])

    def _report_bad_rows(self, batch: Batch, causes: dict[int, str]) -> None:
        named = (f"{place_in(batch, at)}: {cause}" for at, cause in causes.items())
        if not self._skip_bad:
            fix = "Fix the bad rows, or leave them out with --skip-bad."
            raise TokplayError("\n".join([*islice(named, _LISTED_BAD_ROWS), fix]))
        warn("\n".join(f"Skipped {row}" for row in named))


def _progress() -> Progress:
    return Progress(
        TextColumn("Counting: {task.fields[rows]:,} rows"),
        BarColumn(),
        DownloadColumn(),
        TimeRemainingColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    )


@contextmanager
def _rows_writer(
    path: Path | None, names: Sequence[str]
) -> Iterator[Callable[[Batch, Counted], None]]:
    """The file takes its place only once it is complete."""
    if path is None:
        yield lambda *_: None
        return
    try:
        folder = TemporaryDirectory(prefix=".tokplay-", dir=path.parent)
    except OSError as error:
        raise write_error(path, error) from error
    with folder:
        draft = Path(folder.name, path.name)
        with draft.open("w", encoding="utf-8", errors="surrogateescape", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["file", "row", "line", *names])
            yield lambda batch, counted: writer.writerows(_csv_rows(batch, counted))
        draft.replace(path)


def _csv_rows(batch: Batch, counted: Counted) -> Iterator[tuple[object, ...]]:
    counts = zip(*counted.counts, strict=True)
    for part in batch:
        # A spreadsheet would run such a name as a formula.
        name = f"./{part.file}" if part.file.lstrip()[:1] in "=+-@" else part.file
        for row, (line, own) in enumerate(zip(part.lines, counts, strict=False), part.first_row):
            if own[0] != BAD:
                yield name, row, line, *own
