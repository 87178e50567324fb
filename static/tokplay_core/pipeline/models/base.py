"""What every model has: a vocabulary, and a way to cut one word."""

from __future__ import annotations

from abc import ABC, abstractmethod
from array import array
from typing import Any, NamedTuple

from tokplay_core.errors import UnspellableError
from tokplay_core.export.components import Spec, field
from tokplay_core.export.entries import Entries
from tokplay_core.lazy import lazy
from tokplay_core.pipeline.pre_tokenizers.steps import Step

BYTE_TOKENS = [f"<0x{byte:02X}>" for byte in range(256)]
SPACE_MARKER = "▁"


class Token(NamedTuple):
    """The span counts the word's characters."""

    id: int
    start: int
    end: int


def as_array(kind: str, numbers: Any) -> array[Any]:
    return numbers if isinstance(numbers, array) else array(kind, numbers)


class Model(ABC):
    spells_unknowns = False
    """Whether an unknown token's string is the text it stands for."""
    overruns = False
    """Whether spans can leave the word. Those are given as `~start, ~end`, in bytes."""

    def __init__(self, spec: Spec) -> None:
        self.spec = dict(spec)
        """Its part of the export, with the long lists in their compact forms."""
        self.name: str = spec["type"]
        self.tokens = self.spec["tokens"] = Entries.of(spec["tokens"])
        self.aliases: dict[str, int] = field(spec, "aliases", dict, {})
        self.unknown_token = unknown = spec.get("unk_token")
        self.unknown_id = (
            None if unknown is None else self.aliases.get(unknown, self.tokens.find(unknown))
        )
        self.byte_fallback = field(spec, "byte_fallback", bool, False)
        self.prefix = field(spec, "continuing_subword_prefix", str, "")
        self.suffix = field(spec, "end_of_word_suffix", str, "")

    @lazy
    def ids(self) -> dict[str, int]:
        """Made on first use: it is large, and the kernel has its own."""
        listed = {token: number for number, token in enumerate(self.tokens) if token is not None}
        return listed | self.aliases

    @lazy
    def longest(self) -> int:
        """The length of the longest entry."""
        return max(map(len, self.ids), default=0) or 1

    @property
    def size(self) -> int:
        return self.tokens.size + len(self.aliases)

    @abstractmethod
    def tokenize(self, word: str) -> list[Token]: ...

    def safe_cuts(self) -> list[Step]:
        """Cuts inside a word that change no token, and so make short work of a long one."""
        return []

    def require_unknown_id(self, text: str) -> int:
        if self.unknown_id is None:
            raise UnspellableError(text)
        return self.unknown_id

    def fallback_ids(self, text: str) -> list[int]:
        """The byte tokens for a text, if byte fallback is on and has them all."""
        names = [BYTE_TOKENS[byte] for byte in text.encode()] if self.byte_fallback else []
        return [self.ids[name] for name in names] if all(n in self.ids for n in names) else []
