"""The normalizer stage: rewrites text, and tells where each new character came from."""

from __future__ import annotations

from array import array

# The new text and, for each of its characters, the index of the input character whose span it
# takes. None stands for 0, 1, 2, ... and -1 for the library's empty span at the start.
Normalized = tuple[str, "array[int] | None"]


class Normalizer:
    # Whether the library can run it on characters to which an earlier step gave the empty span.
    takes_empty_spans = False
    # The one character that it writes for each space, if that is all it does.
    space_marker = ""

    @property
    def name(self) -> str:
        """The type in tokenizer.json."""
        return type(self).__name__

    def normalize(self, text: str) -> Normalized:
        raise NotImplementedError

    def steps(self) -> list[Normalizer]:
        """Itself, or the parts of a sequence, flattened."""
        return [self]

    def across(self, left: str, right: str) -> tuple[str, str] | None:
        """The characters either side of a cut in the output, if a text can be cut between these.

        That is so when, for every A ending in `left` and B starting with `right`, A + B normalizes
        to what A does, followed by what `left + B` adds to `left` alone. Any doubt gives None.
        """
        raise NotImplementedError

    def drifts(self, text: str) -> bool:
        """Whether the start of this text shifts all later offsets, so that it cannot be cut."""
        return False
