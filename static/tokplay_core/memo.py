"""A dictionary that fills itself, so that `map(memo.__getitem__, keys)` stays inside C on a hit."""

from collections.abc import Callable
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")


class Memo(dict[K, V]):
    __slots__ = ("_capacity", "_compute")

    def __init__(self, compute: Callable[[K], V], capacity: int = 100_000) -> None:
        self._compute = compute
        self._capacity = capacity

    def __missing__(self, key: K) -> V:
        if len(self) >= self._capacity:
            self.clear()
        value = self[key] = self._compute(key)
        return value
