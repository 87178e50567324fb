"""Counts batches on every core, in order, with a bounded number under way."""

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import chain

from tokplay_core.datasets.corpus import Batch, record_size
from tokplay_core.datasets.counting import Counted, Counting
from tokplay_core.errors import TokplayError

BATCH_CHARACTERS = 500_000
# Fewer are counted sooner than a process starts.
_CHARACTERS_FOR_WORKERS = 6_000_000
_CHARACTERS_UNDER_WAY = 30_000_000
# The one process that reads cannot feed more.
_MOST_WORKERS = 16

_counting: Counting


def count_batches(counting: Counting, batches: Iterator[Batch]) -> Iterator[tuple[Batch, Counted]]:
    workers = min(_cores(), _MOST_WORKERS)
    first: list[Batch] = []
    for batch in batches if workers > 1 else ():
        first.append(batch)
        if _characters(first) > _CHARACTERS_FOR_WORKERS:
            return _in_workers(counting, chain(first, batches), workers)
    return ((batch, counting.run(batch)) for batch in chain(first, batches))


def _characters(batches: Iterable[Batch]) -> int:
    """At most. Only a batch's last row can take it past the usual size."""
    return sum(BATCH_CHARACTERS + record_size(batch[-1].values[-1]) for batch in batches)


def _in_workers(
    counting: Counting, batches: Iterator[Batch], workers: int
) -> Iterator[tuple[Batch, Counted]]:
    # Forking is unsafe beside the threads of the progress bar and of the WebAssembly runtime.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start, (counting,))
    under_way: deque[tuple[Batch, Future[Counted]]] = deque()
    try:
        for batch in batches:
            under_way.append((batch, pool.submit(_count, batch)))
            while (
                len(under_way) > 2 * workers
                or _characters(each for each, _ in under_way) > _CHARACTERS_UNDER_WAY
            ):
                oldest, future = under_way.popleft()
                yield oldest, future.result()
        for batch, future in under_way:
            yield batch, future.result()
    except BrokenProcessPool:
        raise TokplayError(
            "A counting process was ended, probably for lack of memory. Count with fewer "
            "tokenizers at once."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start(counting: Counting) -> None:
    global _counting
    _counting = counting
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the main process's to handle.


def _count(batch: Batch) -> Counted:
    return _counting.run(batch)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
