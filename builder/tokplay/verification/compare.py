"""Compare the core with a reference, and cut a differing text down to its smallest form."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from tokplay.references.base import LibraryError, Reference, Text, library_errors
from tokplay_core.api.tokenizer import Tokenizer
from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError
from tokplay_core.health.shrinking import shrink

_DETAILED_CHARACTERS = 50
_SHOWN_ITEMS = 12
_SHOWN_CHARACTERS = 200


class MismatchError(TokplayError):
    """The core and the reference disagree."""


def check_texts(tokenizer: Codec, reference: Reference, texts: Iterable[str]) -> int:
    """Return how many texts were compared. One that the reference refuses has no right answer."""
    compared = 0
    for text in texts:
        try:
            differs = difference(tokenizer, reference, text) is not None
        except LibraryError:
            continue
        if differs:
            raise _mismatch(tokenizer, reference, text)
        compared += 1
    return compared


def check_details(tokenizer: Codec, reference: Reference, texts: Sequence[str]) -> int:
    """Compare word ids, type ids and the rest: on each text's start, in a pair, and split."""
    starts = [text[:_DETAILED_CHARACTERS] for text in texts]
    compared = 0
    for number, (first, second) in enumerate(zip(starts, [*starts[1:], "second"], strict=False)):
        forms: list[tuple[Text, Text | None]] = [(first, None), (first, second or " ")]
        forms.append((first.split(" "), second.split(" ") if number % 2 else None))
        add = number % 3 < 2
        for text, pair in forms:
            try:
                with library_errors(f"{reference.library} cannot encode this"):
                    expected = reference.details(text, pair, add_special_tokens=add)
            except LibraryError:
                continue
            found: Any = Tokenizer(tokenizer).encode(
                text,
                text_pair=pair,
                is_split_into_words=isinstance(text, list),
                add_special_tokens=add,
                details=True,
            )
            for name, column in expected.items():
                if found[name] != column:
                    given = repr(text) if pair is None else f"the pair {text!r} and {pair!r}"
                    raise MismatchError(
                        f"tokplay differs from {reference.library} on {given}.\n"
                        + describe(name, found[name], column, reference.library)
                    )
            compared += 1
    return compared


def difference(tokenizer: Codec, reference: Reference, text: str) -> str | None:
    """How the two first disagree on `text`. Raises LibraryError if the reference refuses it."""
    try:
        for what, ours, theirs in _results(tokenizer, reference, text):
            if ours != theirs:
                return describe(what, ours, theirs, reference.library)
    except LibraryError:
        raise
    except TokplayError as error:
        return f"  tokplay refuses it: {error}"
    return None


def _results(tokenizer: Codec, reference: Reference, text: str) -> Iterator[tuple[str, Any, Any]]:
    decoded_ids = None
    for add, how in ((True, ""), (False, ", without special tokens")):
        with library_errors(f"{reference.library} cannot encode this"):
            expected = reference.encode(text, add_special_tokens=add)
        found = Tokenizer(tokenizer).encode(text, add_special_tokens=add)
        yield f"ids{how}", found["ids"], expected.ids
        yield f"tokens{how}", found["tokens"], expected.tokens
        if expected.offsets is not None:
            yield f"offsets{how}", found["offsets"], expected.offsets
        if expected.ids == decoded_ids:
            continue
        decoded_ids = expected.ids
        for skip, manner in ((False, ""), (True, ", skipping special tokens")):
            with library_errors(f"{reference.library} cannot decode this"):
                decoded = reference.decode(expected.ids, skip_special_tokens=skip)
            ours = tokenizer.decode(expected.ids, skip_special_tokens=skip)
            yield f"decoded text{how}{manner}", ours, decoded


def describe(what: str, ours: Sequence[Any], theirs: Sequence[Any], library: str) -> str:
    size = _SHOWN_CHARACTERS if isinstance(ours, str) else _SHOWN_ITEMS
    pairs = enumerate(zip(ours, theirs, strict=False))
    first = next((index for index, (a, b) in pairs if a != b), min(len(ours), len(theirs)))
    start = max(0, first - size // 2)
    window = slice(start, start + size)
    return (
        f"  {what}{f' (from number {start})' if start else ''}:\n"
        f"    {'tokplay':<14}{ours[window]!r}\n"
        f"    {library:<14}{theirs[window]!r}"
    )


def _mismatch(tokenizer: Codec, reference: Reference, text: str) -> MismatchError:
    def differs(candidate: str) -> bool:
        try:
            return difference(tokenizer, reference, candidate) is not None
        except LibraryError:
            return False

    smallest = shrink(text, differs)
    shown = smallest[:_SHOWN_CHARACTERS]
    spelling = "" if shown.isascii() else f" ({shown!a})"
    rest = f", and {len(smallest) - len(shown):,} more characters" if shown != smallest else ""
    return MismatchError(
        f"tokplay differs from {reference.library}. "
        f"The smallest differing input is {shown!r}{spelling}{rest}.\n"
        f"{difference(tokenizer, reference, smallest)}"
    )
