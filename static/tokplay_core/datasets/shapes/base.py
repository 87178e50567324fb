"""What every shape has."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from tokplay_core.datasets.examples import Example
from tokplay_core.datasets.fields import Row

Fields = tuple[str, ...]


class Shape(NamedTuple):
    find: Callable[[Row], Fields | None]
    """The fields by which a row is known to have this shape."""
    read: Callable[[Row, Fields], Example]
    roles: tuple[str, ...]
    """What the fields that a user chooses stand for, in order. With none, any number will do."""
    description: str
    """Before the names of the fields."""
    loss: str
    """What is trained on, as the trainers' settings call it."""
