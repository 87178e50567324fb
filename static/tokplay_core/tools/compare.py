"""The Compare tab: where several tokenizers cut one text differently."""

from array import array
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, compress, repeat
from operator import add, mul, not_


def disagreements(text: str, counts: list[int], offsets: bytes) -> dict[str, list[int]]:
    """The places, in order, where some token has no match in every other tokenizer.

    `offsets` holds 32-bit integers: each tokenizer's starts and then its ends, `counts` of each.
    Two tokens match if they cover the same characters apart from white space, so " cat" matches
    "cat", and a run of white space is disputed only if it takes more tokens from one than another.
    """
    numbers = array("i", offsets)
    # Some tokenizers' offsets run past the text, as the library's do.
    if max(numbers, default=0) > len(text):
        numbers = array("i", map(min, numbers, repeat(len(text))))
    bounds = accumulate(counts, lambda at, count: at + 2 * count, initial=0)
    columns = [
        (numbers[at : at + count], numbers[at + count : at + 2 * count])
        for at, count in zip(bounds, counts, strict=False)
    ]
    visible_before = array("i", accumulate(map(not_, map(str.isspace, text)), initial=0))
    keys = [_keys(starts, ends, visible_before) for starts, ends in columns]
    # A token from no text ends at 0, and is no cut.
    tallies = [Counter(compress(own, ends)) for own, (_, ends) in zip(keys, columns, strict=True)]
    disputed = {key for tally in tallies[1:] for key, _ in tally.items() ^ tallies[0].items()}

    spans: set[tuple[int, int]] = set()
    for own, (starts, ends) in zip(keys, columns, strict=True):
        spans.update(compress(zip(starts, ends, strict=True), map(disputed.__contains__, own)))
    return _join(sorted(_tighten(text, *span) for span in spans if span[1]))


def _keys(starts: Sequence[int], ends: Sequence[int], visible_before: Sequence[int]) -> list[int]:
    """Each span as one number, counted in the characters that are not white space."""
    firsts, lasts = (map(visible_before.__getitem__, column) for column in (starts, ends))
    return list(map(add, map(mul, firsts, repeat(len(visible_before))), lasts))


def _tighten(text: str, start: int, end: int) -> tuple[int, int]:
    """A span less its outer white space, unless that is all it has."""
    covered = text[start:end]
    if not covered.strip():
        return min(start, end - 1), end
    return end - len(covered.lstrip()), start + len(covered.rstrip())


def _join(spans: list[tuple[int, int]]) -> dict[str, list[int]]:
    starts: list[int] = []
    ends: list[int] = []
    for start, end in spans:
        if ends and start < ends[-1]:
            ends[-1] = max(ends[-1], end)
        else:
            starts.append(start)
            ends.append(end)
    return {"starts": starts, "ends": ends}
