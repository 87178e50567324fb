"""Two texts that a classifier or a reranker takes together. No field's name gives it away."""

from tokplay_core.datasets.examples import Pair
from tokplay_core.datasets.fields import Row
from tokplay_core.datasets.shapes.base import Fields, Shape


def _read(row: Row, fields: Fields) -> Pair:
    return Pair(*map(row.text, fields))


PAIR = Shape(lambda _: None, _read, ("first text", "second text"), "the pairs in", "")
