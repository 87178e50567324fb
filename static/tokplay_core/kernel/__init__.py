"""The compiled kernel (static/kernel/), which speeds up what the plain Python can do alone.

A request is an operation and a row of arrays of 32-bit words, and so is a reply, but for the
operation. A text is its code points.
"""

from __future__ import annotations

from _thread import RLock  # `threading` would cost every visitor its import.
from array import array
from codecs import utf_32_le_decode, utf_32_le_encode
from collections.abc import Callable, Iterable

from tokplay_core.errors import SlowPatternError, TokplayError, UnspellableError
from tokplay_core.kernel import forking, hosts

LOAD_PATTERN, FIND_SPANS, MAP_CHARACTERS, LOAD_TOKENIZER, ENCODE = range(5)
_TRAPPED, _NO_MEMORY, _DAMAGED, _UNSPELLABLE, _TOO_SLOW = range(5)

# An instance never gives memory back, so past either of these it is dropped.
_MOST_HANDLES = 128
_MOST_ROOM = 1 << 22
# Past this, copying the parts of a request together takes longer than writing each.
_MOST_JOINED = 1 << 18


def is_available() -> bool:
    return hosts.find_host() is not None


def as_text(words: memoryview) -> str:
    return utf_32_le_decode(words)[0]


def as_column(words: memoryview) -> array[int]:
    column = array("i")
    column.frombytes(words.cast("B"))
    return column


class Kernel:
    """One instance at a time. Use it in a `with` block, between which it may start afresh."""

    def __init__(self) -> None:
        self._lock = RLock()
        self._start_afresh()
        forking.guard(self._lock)

    def _start_afresh(self) -> None:
        self._instance: hosts.Instance | None = None
        self._handles: dict[object, int] = {}
        self._outcome_address = self._address = self._room = 0

    def __enter__(self) -> Kernel:
        self._lock.acquire()
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if failure or self._room > _MOST_ROOM or len(self._handles) > _MOST_HANDLES:
            self._start_afresh()
        self._lock.release()

    def handle(self, owner: object, load: Callable[[int], object] | None = None) -> int:
        """The number by which this instance knows `owner`. A new one is first given to `load`."""
        if owner not in self._handles:
            number = self._handles[owner] = len(self._handles)
            if load:
                load(number)
        return self._handles[owner]

    def ask(self, operation: int, *parts: str | Iterable[int] | array[float]) -> list[memoryview]:
        pieces = [operation.to_bytes(4, "little"), *pack(parts)]
        length = sum(map(len, pieces)) // 4
        try:
            instance = self._instance or self._start()
            if length > self._room:
                self._address, self._room = instance.call("open", length), length
            address = self._address
            for piece in pieces if length > _MOST_JOINED else [b"".join(pieces)]:
                instance.write(address, piece)
                address += len(piece)
            del pieces
            words = self._outcome_of(instance, "answer")
        except Exception as trap:  # Each host has an exception of its own.
            raise self._failure() from trap
        if operation == LOAD_TOKENIZER:
            self._room = 0  # The kernel keeps that request.
        arrays, end = [], 0
        while end < len(words):
            start, end = end + 1, end + 1 + words[end]
            arrays.append(words[start:end])
        return arrays

    def _start(self) -> hosts.Instance:
        host = hosts.find_host()
        assert host, "Callers ask is_available() first."
        instance = host()
        self._outcome_address = instance.call("outcome")
        self._instance = instance
        return instance

    def _outcome_of(self, instance: hosts.Instance, export: str) -> memoryview:
        instance.call(export)
        address, length = memoryview(instance.read(self._outcome_address, 8)).cast("i")
        return memoryview(instance.read(address, 4 * length)).cast("i")

    def _failure(self) -> TokplayError:
        words = self._outcome_of(self._instance, "failure") if self._instance else None
        kind = words[0] if words else _NO_MEMORY
        if words and kind == _UNSPELLABLE:
            return UnspellableError(as_text(words[1:]))
        if words and kind == _TOO_SLOW:
            return SlowPatternError(str(list(self._handles)[words[1]]))
        if kind == _NO_MEMORY:
            return TokplayError("There is not enough memory for this text. Split it into parts.")
        if kind == _DAMAGED:
            return TokplayError("The tokenizer's data is damaged. Export it again.")
        return TokplayError("tokplay's kernel stopped on a fault. Please report it.")


def pack(parts: Iterable[str | Iterable[int] | array[float]]) -> list[hosts.Data]:
    """Each part as its length and its words. Bytes are padded to a whole word."""
    pieces: list[hosts.Data] = []
    for part in parts:
        if isinstance(part, str):
            data: hosts.Data = utf_32_le_encode(part, "surrogatepass")[0]
        elif isinstance(part, bytes):
            data = part + bytes(-len(part) % 4)
        else:
            data = memoryview(part if isinstance(part, array) else array("i", part)).cast("B")
        pieces += ((len(data) // 4).to_bytes(4, "little"), data)
    return pieces


shared = Kernel()
"""For patterns and character maps. Each tokenizer has its own, whose memory goes with it."""
