"""One line of the table, and the way in which its numbers are taken."""

from dataclasses import dataclass
from statistics import median


@dataclass
class Figure:
    """`target` bounds the ratio to `theirs`, or `ours` itself where nothing is compared."""

    measure: str
    ours: float
    unit: str = "ms"
    theirs: float | None = None
    against: str = ""
    target: float | None = None
    note: str = ""

    def __str__(self):
        compared = self.theirs is not None
        score = self.ours / self.theirs if compared else self.ours
        target = verdict = ""
        if self.target is not None:
            target = f"≤ {self.target:g}" + ("" if compared else f" {self.unit}")
            verdict = "met" if score <= self.target else "**missed**"
        cells = [
            self.measure,
            self._amount(self.ours),
            f"{self._amount(self.theirs)}, {self.against}" if compared else "",
            f"{score:.2f}" if compared else "",
            target,
            "; ".join(filter(None, [verdict, self.note])),
        ]
        return f"| {' | '.join(cells)} |"

    def _amount(self, value):
        return f"{value:,.{0 if value >= 100 else 1}f} {self.unit}"


def table(figures):
    head = "| Measure | tokplay | Compared with | Ratio | Target | |\n|---|--:|---|--:|---|---|"
    return "\n".join([head, *map(str, figures)])


def interleaved(repeats, runs):
    """The median of each of `runs` (name: function), which take turns to go first."""
    samples = {name: [] for name in runs}
    for repeat in range(repeats):
        for name in rotated(list(runs), repeat):
            samples[name].append(runs[name]())
    return {name: median(values) for name, values in samples.items()}


def rotated(items, by):
    by %= len(items)
    return items[by:] + items[:by]
