"""Checks on arguments that batches and chunks share."""

from tokplay_core.errors import TokplayError


def check_count(name: str, value: object, least: int) -> None:
    if type(value) is not int or value < least:
        raise TokplayError(f"{name} must be a whole number from {least}, not {value!r}.")
