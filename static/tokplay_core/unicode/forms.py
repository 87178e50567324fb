"""Normal forms as of Unicode 9, with the input position that the library gives each character.

The host's `unicodedata` is asked only about characters that the library knows. Unicode's
stability policy makes those answers the same in every version.
"""

from itertools import groupby
from operator import itemgetter
from unicodedata import combining, normalize

from tokplay_core.unicode.tables import table

# A character, its combining class, and how many input characters it stands for.
_Part = tuple[str, int, int]


def normal_form(form: str, text: str) -> tuple[str, tuple[int, ...]]:
    """Normalize in plain Python, which suits a character or a cluster."""
    parts = _reorder(_decompose("NFKD" if "K" in form else "NFD", text))
    if form.endswith("C"):
        parts = _compose(parts)
    origins = []
    position = 0
    for _, _, consumed in parts:
        origins.append(position if consumed else position - 1)
        position += consumed
    return "".join(map(itemgetter(0), parts)), tuple(origins)


def _decompose(form: str, text: str) -> list[_Part]:
    decomposable, nonstarter = table("decomposable"), table("nonstarter")
    return [
        (part, combining(part) if part in nonstarter else 0, 0 if index else 1)
        for character in text
        for index, part in enumerate(
            normalize(form, character) if character in decomposable else character
        )
    ]


def _reorder(parts: list[_Part]) -> list[_Part]:
    runs = groupby(parts, key=lambda part: part[1] > 0)
    return [part for _, run in runs for part in sorted(run, key=itemgetter(1))]


def _compose(parts: list[_Part]) -> list[_Part]:
    composed: list[_Part] = []
    starter = None
    for part in parts:
        character, combining_class, consumed = part
        if starter is not None and (
            starter == len(composed) - 1 or composed[-1][1] < combining_class
        ):
            base, _, consumed_before = composed[starter]
            pair = normalize("NFC", base + character)
            if len(pair) == 1 and pair in table("decomposable"):
                composed[starter] = (pair, 0, consumed_before + consumed)
                continue
        if not combining_class:
            starter = len(composed)
        composed.append(part)
    return composed
