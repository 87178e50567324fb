"""The Compare tab: where tokenizers cut or number one text differently, and how two differ."""

from array import array
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import accumulate, compress, repeat
from operator import add, mul, not_
from typing import Any, NamedTuple, TypeVar

from tokplay_core.codec import Codec
from tokplay_core.health.diff import diff, judge
from tokplay_core.health.usage import Usage, compare_usage
from tokplay_core.unicode.text import accept_text
from tokplay_core.work import Work

_LISTED_ENTRIES = 50

Span = tuple[int, int]
Places = dict[str, list[int]]
Item = TypeVar("Item", bound=Hashable)


class Tokens(NamedTuple):
    starts: Sequence[int]
    ends: Sequence[int]
    ids: Sequence[int]


def disagreements(text: str, counts: list[int], columns: bytes) -> dict[str, Places]:
    """Where some token has no match in every other tokenizer, and where matches differ in id.

    `columns` holds 32-bit integers: each tokenizer's starts, ends and ids, `counts` of each.
    Two tokens match if they cover the same characters apart from white space, so " cat" matches
    "cat", and a run of white space is disputed only if it takes more tokens from one than another.
    """
    lanes = _unpack(array("i", columns), counts, len(text))
    visible_before = array("i", accumulate(map(not_, map(str.isspace, text)), initial=0))
    keys = [_keys(lane, visible_before) for lane in lanes]
    keyed = list(zip(keys, lanes, strict=True))
    # A token from no text ends at 0, and is no cut.
    recut = _not_in_all(compress(own, lane.ends) for own, lane in keyed)
    numbered = (compress(zip(own, lane.ids, strict=True), lane.ends) for own, lane in keyed)
    renumbered = {key for key, _ in _not_in_all(numbered)} - recut
    cuts = _join(_spans(text, keyed, recut))
    others = [span for span in _spans(text, keyed, renumbered) if not _touches(cuts, *span)]
    return {"cuts": cuts, "ids": _join(others)}


def _unpack(numbers: Sequence[int], counts: list[int], length: int) -> list[Tokens]:
    lanes = []
    for at, count in zip(accumulate(counts, initial=0), counts, strict=False):
        own = numbers[3 * at : 3 * (at + count)]
        starts, ends, ids = own[:count], own[count : 2 * count], own[2 * count :]
        # Some tokenizers' offsets run past the text, as the library's do.
        if max(ends, default=0) > length:
            starts, ends = (list(map(min, column, repeat(length))) for column in (starts, ends))
        lanes.append(Tokens(starts, ends, ids))
    return lanes


def _keys(lane: Tokens, visible_before: Sequence[int]) -> list[int]:
    """Each span as one number, counted in the characters that are not white space."""
    firsts, lasts = (map(visible_before.__getitem__, column) for column in lane[:2])
    return list(map(add, map(mul, firsts, repeat(len(visible_before))), lasts))


def _not_in_all(groups: Iterable[Iterable[Item]]) -> set[Item]:
    """The items that some groups have more often than others."""
    first, *others = map(Counter, groups)
    return {item for tally in others for item, _ in tally.items() ^ first.items()}


def _spans(text: str, keyed: list[tuple[list[int], Tokens]], wanted: set[int]) -> list[Span]:
    """Those that have one of these keys, in order."""
    spans: set[Span] = set()
    for keys, (starts, ends, _) in keyed:
        spans.update(compress(zip(starts, ends, strict=True), map(wanted.__contains__, keys)))
    return sorted(_tighten(text, *span) for span in spans if span[1])


def _touches(places: Places, start: int, end: int) -> bool:
    return bisect_right(places["ends"], start) < bisect_left(places["starts"], end)


def _tighten(text: str, start: int, end: int) -> Span:
    """A span less its outer white space, unless that is all it has."""
    covered = text[start:end]
    if not covered.strip():
        return min(start, end - 1), end
    return end - len(covered.lstrip()), start + len(covered.rstrip())


def _join(spans: list[Span]) -> Places:
    starts: list[int] = []
    ends: list[int] = []
    for start, end in spans:
        if ends and start < ends[-1]:
            ends[-1] = max(ends[-1], end)
        else:
            starts.append(start)
            ends.append(end)
    return {"starts": starts, "ends": ends}


def differences(old: Codec, new: Codec) -> Work[dict[str, Any]]:
    difference = yield from diff(old, new)
    lists = {"added": difference.added, "removed": difference.removed, "moved": difference.moved}
    return {
        "verdict": judge(difference, old, new),
        "changed": difference.changed,
        **{name: _excerpt(entries) for name, entries in lists.items()},
    }


def _excerpt(entries: Any) -> dict[str, Any]:
    return {"count": len(entries), "first": entries[:_LISTED_ENTRIES]}


def usage(old: Codec, new: Codec, text: str) -> Work[Usage]:
    return compare_usage(old, new, [[accept_text(text)]])
