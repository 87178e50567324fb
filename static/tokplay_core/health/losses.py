"""Text that is refused, is dropped, or does not survive encoding and decoding."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple
from unicodedata import category, normalize

from tokplay_core.codec import Codec
from tokplay_core.health import probes
from tokplay_core.health.findings import (
    SEVERITIES,
    Example,
    Finding,
    Severity,
    quote,
    spell_ids,
)
from tokplay_core.health.probes import ids_or_none
from tokplay_core.quality.lost import dropped_spans
from tokplay_core.spelling import plural
from tokplay_core.work import Work

_WORDS_AT_ONCE = 200


class Loss(NamedTuple):
    severity: Severity
    what: str
    fix: str


DECODER = Loss(
    "error",
    "the decoder does not undo the spelling of the tokens",
    "Set the decoder that matches the pre-tokenizer and the model.",
)
UNKNOWN = Loss(
    "warning",
    "some characters become the unknown token",
    "To keep every character, use byte fallback or a byte-level model.",
)
CASE = Loss("warning", "letter case is lost", "To keep case, turn off lower-casing.")
ACCENTS = Loss("warning", "accents are lost", "To keep accents, turn off accent stripping.")
SPACING = Loss(
    "warning",
    "white space changes",
    "To keep white space, use a ByteLevel or Metaspace pre-tokenizer with its own decoder.",
)
REPLACED = Loss("warning", "some text is replaced", "Check the normalizer's replacements.")
NORMALIZED = Loss(
    "note",
    "Unicode normalization changes some characters",
    "Normalization is usually intended; remove it only if the exact code points matter.",
)
_LOSSES = (DECODER, UNKNOWN, CASE, ACCENTS, SPACING, REPLACED, NORMALIZED)

# A loss is of a kind if the text and its decoded form are equal once that kind is folded away.
_FOLDS: dict[Loss, Callable[[str], str]] = {
    CASE: str.casefold,
    ACCENTS: lambda text: "".join(it for it in text if category(it) != "Mn"),
    SPACING: lambda text: "".join(text.split()),
}


def check_losses(tokenizer: Codec, words: Sequence[str], broken: set[int]) -> Work[list[Finding]]:
    """`broken` has the ids of added tokens whose faults are reported apart."""
    texts = [*probes.texts(tokenizer), *words]
    characters = "\n".join(dict.fromkeys("".join(texts)))
    dropped = [characters[start] for start, _ in dropped_spans(tokenizer, characters)]
    smallest: dict[Loss | None, str] = {}
    without_dropped = dict.fromkeys(map(ord, dropped))

    def has_sound_tokens(text: str) -> bool:
        return not broken or broken.isdisjoint(ids_or_none(tokenizer, text) or ())

    for first in range(0, len(texts), _WORDS_AT_ONCE):
        some = [
            text.translate(without_dropped).strip()
            for text in texts[first : first + _WORDS_AT_ONCE]
        ]
        if _losses(tokenizer, " ".join(filter(None, some))):
            for text in filter(has_sound_tokens, some):
                for loss in _losses(tokenizer, text):
                    smallest[loss] = min(smallest.get(loss, text), text, key=_plainness)
        yield first / len(texts)
    for loss, text in smallest.items():
        alone = filter(has_sound_tokens, text)
        smallest[loss] = next((it for it in alone if loss in _losses(tokenizer, it)), text)
    return [
        *_refused(smallest.pop(None, None)),
        *_dropped(tokenizer, dropped),
        *_lossy(tokenizer, smallest),
    ]


def _plainness(text: str) -> tuple[bool, bool, int]:
    """Orders examples: those that anyone can type come first, then the shortest."""
    return not text.isascii(), normalize("NFKC", text) != text, len(text)


def _losses(tokenizer: Codec, text: str) -> Sequence[Loss | None]:
    """How a text differs from its decoded form. None stands for a refusal to encode it."""
    if (ids := ids_or_none(tokenizer, text)) is None:
        return [None]
    # The space that many tokenizers put before a text is no loss.
    decoded = tokenizer.decode(ids).removeprefix(" ")
    if decoded == text or not text.strip():
        return []
    if tokenizer.unknown_id in ids:
        return [UNKNOWN]
    if (folds := _folds_that_equate(text, decoded)) is not None:
        return folds or [NORMALIZED]
    held = b"".join(map(tokenizer.vocabulary.bytes_of, ids)).decode(errors="replace")
    return [REPLACED if _folds_that_equate(text, held) is None else DECODER]


def _folds_that_equate(text: str, other: str) -> Sequence[Loss] | None:
    """The fewest folds, beyond Unicode's own, that make two texts equal."""
    # A spacing accent, such as ¨, normalizes to a space and a mark.
    pair = [normalize("NFKD", it).strip() for it in (text, other)]
    for count in range(len(_FOLDS) + 1):
        for chosen in combinations(_FOLDS, count):
            folded = pair
            for loss in chosen:
                folded = list(map(_FOLDS[loss], folded))
            if folded[0] == folded[1]:
                return chosen
    return None


def _refused(text: str | None) -> Iterator[Finding]:
    if text is not None:
        yield Finding(
            "encoding-fails",
            "error",
            "Some text cannot be encoded, because the model has no unknown token to stand for it.",
            "Training or inference stops at the first such text.",
            "Add the model's unknown token to the vocabulary, or use byte fallback.",
            [{"text": text, "result": "raises an error"}],
        )


def _dropped(tokenizer: Codec, characters: list[str]) -> Iterator[Finding]:
    if not characters:
        return
    characters.sort(key=lambda it: ("LNPSMC" + category(it)[0]).index(category(it)[0]))
    model = tokenizer.export["model"]
    by_model = model["type"] == "BPE" and tokenizer.unknown_id is None
    severity: Severity = "warning"
    if by_model and category(characters[0])[0] in "LNP":
        severity = "error"
    elif all(category(it) == "Cc" for it in characters):
        severity = "note"
    noun = "control character" if severity == "note" else "character"
    yield Finding(
        "dropped-text",
        severity,
        f"Text is dropped: {plural(len(characters), noun)} of those tried gave no token, "
        "or only some bytes.",
        "The model never sees them, no error is raised, and token counts come out too low.",
        "Add all 256 bytes to the vocabulary (byte-level, or byte fallback), or an unknown token."
        if by_model
        else "If they matter in your text, remove the step that strips them, usually a normalizer.",
        [_dropped_example(tokenizer, it) for it in characters],
    )


def _dropped_example(tokenizer: Codec, character: str) -> Example:
    text = character
    if category(character)[0] not in "LNPS":  # It cannot be seen on its own.
        text = next((word for word in probes.WORDS if character in word), f"a{character}b")
    pieces = spell_ids(tokenizer, ids_or_none(tokenizer, text) or [])
    return {"text": text, "result": f"gives {pieces}; U+{ord(character):04X} is dropped"}


def _lossy(tokenizer: Codec, smallest: dict[Loss | None, str]) -> Iterator[Finding]:
    found = [loss for loss in _LOSSES if loss in smallest]
    if not found:
        return
    examples: list[Example] = []
    for text in dict.fromkeys(smallest[loss] for loss in found):
        decoded = tokenizer.decode(ids_or_none(tokenizer, text) or [])
        alike = normalize("NFC", decoded) == normalize("NFC", text)
        result = f"decodes as {quote(decoded)}" + ", in other code points" * alike
        examples.append({"text": text, "result": result})
    yield Finding(
        "lossy-round-trip",
        min((loss.severity for loss in found), key=SEVERITIES.index),
        f"Decoding does not always give the text back: {'; '.join(it.what for it in found)}.",
        "The model cannot write such text as it was typed.",
        " ".join(loss.fix for loss in found if loss is not NORMALIZED) or NORMALIZED.fix,
        examples,
    )
