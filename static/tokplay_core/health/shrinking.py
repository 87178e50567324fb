"""Makes a text that shows something as short as it can be."""

from collections.abc import Callable

_MOST_CHARACTERS_TRIED = 5_000_000


def shrink(text: str, fails: Callable[[str], bool]) -> str:
    """Delete ever smaller parts while the text still fails, until no character can go."""
    budget = _MOST_CHARACTERS_TRIED
    size = len(text)
    while size and budget > 0:
        before, start = text, 0
        while start < len(text) and budget > 0:
            candidate = text[:start] + text[start + size :]
            budget -= len(candidate) + 100
            if fails(candidate):
                text = candidate
            else:
                start += size
        if size > 1 or text == before:
            size //= 2
    return text
