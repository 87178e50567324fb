"""Normal forms as of Unicode 9, with the input position that the library gives each character.

The host's `unicodedata` is asked only about characters that the library knows. Unicode's
stability policy makes those answers the same in every version.
"""

from itertools import groupby
from operator import itemgetter
from typing import Literal
from unicodedata import combining, normalize

from tokplay_core.unicode.charset import CODE_POINT_COUNT, CharSet
from tokplay_core.unicode.tables import table

Form = Literal["NFC", "NFD", "NFKC", "NFKD"]
DECOMPOSED: dict[Form, Form] = {"NFC": "NFD", "NFD": "NFD", "NFKC": "NFKD", "NFKD": "NFKD"}

# A character, its combining class, and how many input characters it stands for.
_Part = tuple[str, int, int]
_EVERYTHING = CharSet((0, CODE_POINT_COUNT))


def normal_form(form: Form, text: str, *, as_host: bool = False) -> tuple[str, tuple[int, ...]]:
    """Normalize a character or a cluster. `as_host` takes the host's word on every character."""
    decomposable = _EVERYTHING if as_host else table("decomposable")
    nonstarter = _EVERYTHING if as_host else table("nonstarter")
    parts = _reorder(_decompose(DECOMPOSED[form], text, decomposable, nonstarter))
    if form.endswith("C"):
        parts = _compose(parts, decomposable)
    origins = []
    position = 0
    for _, _, consumed in parts:
        origins.append(position if consumed else position - 1)
        position += consumed
    return "".join(map(itemgetter(0), parts)), tuple(origins)


def _decompose(form: Form, text: str, decomposable: CharSet, nonstarter: CharSet) -> list[_Part]:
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


def _compose(parts: list[_Part], decomposable: CharSet) -> list[_Part]:
    composed: list[_Part] = []
    starter = None
    for part in parts:
        character, combining_class, consumed = part
        if starter is not None and (
            starter == len(composed) - 1 or composed[-1][1] < combining_class
        ):
            base, _, consumed_before = composed[starter]
            pair = normalize("NFC", base + character)
            if len(pair) == 1 and pair in decomposable:
                composed[starter] = (pair, 0, consumed_before + consumed)
                continue
        if not combining_class:
            starter = len(composed)
        composed.append(part)
    return composed
