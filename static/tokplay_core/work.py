"""Long work, as a generator: the page can then show its progress, and cancel it."""

from collections.abc import Generator
from typing import TypeVar

Result = TypeVar("Result")
Work = Generator[float, None, Result]
"""Yields its progress, from 0 to 1, and returns its result."""


def finish(work: Work[Result]) -> Result:
    try:
        while True:
            next(work)
    except StopIteration as done:
        result: Result = done.value
        return result


def scaled(work: Work[Result], start: float, end: float) -> Work[Result]:
    """`work` as one part of a larger job."""
    try:
        while True:
            yield start + (end - start) * next(work)
    except StopIteration as done:
        result: Result = done.value
        return result
