"""Suggest what the user may have meant."""

from collections.abc import Iterable
from difflib import get_close_matches


def did_you_mean(word: str, choices: Iterable[str], *, likeness: float = 0.6) -> str:
    """A sentence to append to a message, or nothing when no choice is close."""
    by_folded = {choice.casefold(): choice for choice in choices}
    close = get_close_matches(word.casefold(), by_folded, n=1, cutoff=likeness)
    return f' Did you mean "{by_folded[close[0]]}"?' if close else ""


def not_one_of(word: str, kind: str, choices: Iterable[str]) -> str:
    names = list(choices)
    hint = did_you_mean(word, names) or f" Choose from: {', '.join(names)}."
    return f'"{word}" is not a known {kind}.{hint}'


def plural(count: int, noun: str, several: str = "") -> str:
    return f"{count:,} {noun if count == 1 else several or noun + 's'}"
