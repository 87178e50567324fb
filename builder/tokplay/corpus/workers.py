"""Counts batches on every core, in order, with a bounded number under way.

The workers are plain subprocesses. Those of `multiprocessing` would run a user's script again,
outlive a command that is killed, and keep its standard output open.
"""

import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import chain
from pathlib import Path
from queue import SimpleQueue

from tokplay_core.datasets.corpus import Batch, record_size
from tokplay_core.datasets.counting import Counted, Counting
from tokplay_core.datasets.tally import Results, count_here
from tokplay_core.errors import TokplayError

BATCH_CHARACTERS = 500_000
# Fewer are counted sooner than a process starts.
_CHARACTERS_FOR_WORKERS = 6_000_000
_CHARACTERS_UNDER_WAY = 30_000_000
# The one process that reads cannot feed more.
_MOST_WORKERS = 16


def count_batches(counting: Counting, batches: Iterator[Batch]) -> Results:
    workers = min(_cores(), _MOST_WORKERS)
    first: list[Batch] = []
    for batch in batches if workers > 1 else ():
        first.append(batch)
        if _characters(first) > _CHARACTERS_FOR_WORKERS:
            return _in_workers(counting, chain(first, batches), workers)
    return count_here(counting, chain(first, batches))


def _characters(batches: Iterable[Batch]) -> int:
    """About. Only a batch's last row can take it past the usual size."""
    return sum(BATCH_CHARACTERS + record_size(batch[-1].values[-1]) for batch in batches)


class _Worker:
    def __init__(self, counting: bytes) -> None:
        self._unsent = counting
        self._process = subprocess.Popen(
            [sys.executable, "-P", Path(__file__).with_name("worker.py")],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            start_new_session=True,  # Ctrl+C is the main process's to handle.
        )

    def count(self, batch: Batch) -> Counted:
        requests, answers = self._process.stdin, self._process.stdout
        assert requests is not None
        assert answers is not None
        try:
            requests.write(self._unsent + pickle.dumps(batch))
            requests.flush()
            self._unsent = b""
            result: Counted | Exception = pickle.load(answers)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise TokplayError(
                "A counting process was ended, probably for lack of memory. Count with fewer "
                "tokenizers at once."
            ) from None
        if isinstance(result, Exception):
            raise result
        return result

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        with suppress(OSError), self._process:
            self.kill()


def _in_workers(counting: Counting, batches: Iterator[Batch], number: int) -> Results:
    idle: SimpleQueue[_Worker] = SimpleQueue()

    def count(batch: Batch) -> Counted:
        worker = idle.get()
        try:
            return worker.count(batch)
        finally:
            idle.put(worker)

    pickled = pickle.dumps(counting)
    under_way: deque[tuple[Batch, Future[Counted]]] = deque()
    with ExitStack() as closing, ThreadPoolExecutor(number) as pool, ExitStack() as killing:
        for _ in range(number):
            idle.put(worker := _Worker(pickled))
            closing.callback(worker.close)
            killing.callback(worker.kill)  # So that the pool does not wait for their batches.
        for batch in batches:
            under_way.append((batch, pool.submit(count, batch)))
            while (
                len(under_way) > 2 * number
                or _characters(each for each, _ in under_way) > _CHARACTERS_UNDER_WAY
            ):
                oldest, future = under_way.popleft()
                yield oldest, future.result()
        for batch, future in under_way:
            yield batch, future.result()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
