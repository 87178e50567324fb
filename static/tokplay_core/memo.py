"""A dictionary that fills itself, so that `map(memo.__getitem__, keys)` stays inside C on a hit."""

from collections.abc import Callable
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")

_LONGEST_KEY = 100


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


class TextMemo(Memo[str, V]):
    """Keeps short texts only, so that its size is bounded in bytes too."""

    __slots__ = ()

    def __missing__(self, key: str) -> V:
        value = self._compute(key)
        if len(key) <= _LONGEST_KEY:
            if len(self) >= self._capacity:
                self.clear()
            self[key] = value
        return value
