"""The rows of the tables, and the way in which their numbers are taken."""

from dataclasses import dataclass
from statistics import median
from typing import ClassVar, NamedTuple

import click


@dataclass
class Figure:
    """`target` bounds the ratio to `theirs`, or `ours` itself where nothing is compared."""

    HEAD: ClassVar = "| Measure | tokplay | Compared with | Ratio | Target |\n|---|--:|---|--:|---|"

    measure: str
    ours: float
    unit: str = "ms"
    theirs: float | None = None
    against: str = ""
    target: float | None = None
    note: str = ""

    def __str__(self):
        measure, ours = _noted(self.measure, self.note), _amount(self.ours, self.unit)
        if self.theirs is None:
            return _row(measure, ours, "", "", _verdict(self.ours, self.target, f" {self.unit}"))
        ratio = self.ours / self.theirs
        theirs = f"{_amount(self.theirs, self.unit)}, {self.against}"
        return _row(measure, ours, theirs, f"{ratio:.2f}", _verdict(ratio, self.target))


class Times(NamedTuple):
    """In milliseconds."""

    load: float
    cold: float
    warm: float


class Run(NamedTuple):
    """One library's turn. `answers` are what it gave for the cold and the warm text."""

    times: Times
    answers: list


@dataclass
class Speed:
    """One library on one job. `target` bounds the ratio of tokplay's cold time to its own."""

    HEAD: ClassVar = (
        "| Job | Library | Load | Cold, MB/s | Warm, MB/s | Cold ratio | Warm ratio | Target |\n"
        "|---|---|--:|--:|--:|--:|--:|---|"
    )

    job: str
    library: str
    sizes: tuple[int, int]
    times: Times
    ours: Times | None = None
    target: float | None = None

    def __str__(self):
        load, cold, warm = self.times
        cold_bytes, warm_bytes = self.sizes
        cells = [self.job, self.library, _amount(load, "ms")]
        cells += [f"{cold_bytes / cold / 1000:.1f}", f"{warm_bytes / warm / 1000:.1f}"]
        if self.ours is None:
            return _row(*cells, "", "", "")
        cold_ratio, warm_ratio = self.ours.cold / cold, self.ours.warm / warm
        verdict = _verdict(cold_ratio, self.target)
        return _row(*cells, f"{cold_ratio:.2f}", f"{warm_ratio:.2f}", verdict)


def speeds(job, texts, expected, runs, targets):
    """A row for each library of `runs` (name: list of Run). The first is the one compared."""
    sizes = tuple(len(text.encode()) for text in texts)
    job = f"{job}, {sizes[0] / 1e6:.1f} MB"
    ours = None
    for library, turns in runs.items():
        times = Times(*map(median, zip(*(turn.times for turn in turns), strict=True)))
        is_exact = all(turn.answers == expected for turn in turns)
        is_peer = not library.startswith("tokplay")
        if not is_exact and not is_peer:
            raise click.ClickException(f"{library} differs from the reference: {job}.")
        name = _noted(library, "" if is_exact else "not exact")
        compared = ours if is_peer else None
        yield Speed("" if ours else job, name, sizes, times, compared, targets.get(library))
        ours = ours or times


def in_turns(repeats, runs):
    """The results of each of `runs` (name: function), which take turns to go first."""
    names = list(runs)
    results = {name: [] for name in names}
    for repeat in range(repeats):
        first = repeat % len(names)
        for name in names[first:] + names[:first]:
            results[name].append(runs[name]())
    return results


def interleaved(repeats, runs):
    """The median of each of `runs`, taken in turns."""
    return {name: median(values) for name, values in in_turns(repeats, runs).items()}


def _row(*cells):
    return f"| {' | '.join(cells)} |"


def _noted(text, note):
    return f"{text} ({note})" if note else text


def _amount(value, unit):
    return f"{value:,.{0 if value >= 100 else 1}f} {unit}"


def _verdict(score, target, unit=""):
    if target is None:
        return ""
    return f"≤ {target:g}{unit}, {'met' if score <= target else '**missed**'}"
