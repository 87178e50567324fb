"""The figures of a whole dataset. Only how many rows have each length is kept, not the rows."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from tokplay_core.codec import Codec
from tokplay_core.datasets.counting import BAD, Details
from tokplay_core.quality import ratio


class Bar(NamedTuple):
    least: int
    most: int
    rows: int


class Totals:
    """One tokenizer's sums over the batches so far."""

    def __init__(self, tokenizer: Codec) -> None:
        self.lengths: Counter[int] = Counter()
        self._tokenizer = tokenizer
        self._details: Details | None = None

    def add(self, counts: Sequence[int], details: Details | None) -> None:
        self.lengths.update(counts)
        del self.lengths[BAD]
        if self._details and details:
            self._details.merge(details)
        else:
            self._details = details

    def summary(self, limit: int | None = None, price: float | None = None) -> dict[str, Any]:
        """With no `limit`, the model's own is taken, if its files state one."""
        lengths, rows = self.lengths, self.lengths.total()
        tokens = sum(length * times for length, times in lengths.items())
        low, high, p90, p95, p99 = self._at_ranks(
            (rows + 1) // 2, rows // 2 + 1, *(_rank(rows, percent) for percent in (90, 95, 99))
        )
        limit = limit or self._tokenizer.settings.get("model_max_length")
        excess = {length - limit: n for length, n in lengths.items() if limit and length > limit}
        return {
            "tokens": tokens,
            "mean": ratio(tokens, rows),
            "min": min(lengths, default=0),
            "median": (low + high) / 2 if (low + high) % 2 else (low + high) // 2,
            "p90": p90,
            "p95": p95,
            "p99": p99,
            "max": max(lengths, default=0),
            "limit": limit,
            "over_limit": sum(excess.values()),
            "truncated_tokens": sum(cut * times for cut, times in excess.items()),
            "cost": None if price is None else tokens * price / 1e6,
            **(self._details.figures(self._tokenizer) if self._details else {}),
        }

    def histogram(self, most_bars: int) -> list[Bar]:
        """Bars of one width, a power of two as limits are. A long tail goes into the last one."""
        longest = max(self.lengths, default=0)
        (p99,) = self._at_ranks(_rank(self.lengths.total(), 99))
        reach = longest if longest <= 2 * p99 else p99
        width = 1 << (max(reach - 1, 0) // most_bars).bit_length()
        regular = max(-(-reach // width), 1)
        rows: Counter[int] = Counter()
        for length, times in self.lengths.items():
            rows[min(max(length - 1, 0) // width, regular)] += times
        bars = [Bar(at * width + bool(at), (at + 1) * width, rows[at]) for at in range(regular)]
        tail = [Bar(regular * width + 1, longest, rows[regular])] if rows[regular] else []
        return bars + tail

    def _at_ranks(self, *ranks: int) -> list[int]:
        """The lengths of those rows, counted from 1 in order of length."""
        lengths = sorted(self.lengths)
        rows_up_to = list(accumulate(map(self.lengths.__getitem__, lengths)))
        return [lengths[bisect_left(rows_up_to, rank)] if lengths else 0 for rank in ranks]


def _rank(rows: int, percent: int) -> int:
    """The nearest rank: at least that share of the rows is no longer than this one."""
    return -(-rows * percent // 100)
