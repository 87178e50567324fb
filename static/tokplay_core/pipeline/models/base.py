"""What every model has: a vocabulary, and a way to cut one word."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from operator import itemgetter

from tokplay_core.errors import TokplayError
from tokplay_core.formats.registry import Spec, field
from tokplay_core.pipeline.pre_tokenizers.steps import Step

Token = tuple[int, int, int]
"""An id, and its start and end in the word's characters."""

BYTE_TOKENS = [f"<0x{byte:02X}>" for byte in range(256)]


def longest_entries(entries: Iterable[str]) -> dict[str, int]:
    """The length of the longest entry that starts with each two characters: a search's bound."""
    by_length = sorted(entries, key=len)
    return dict(zip(map(itemgetter(slice(2)), by_length), map(len, by_length), strict=True))


class Model(ABC):
    spells_unknowns = False
    """Whether an unknown token's string is the text it stands for."""
    overruns = False
    """Whether spans can leave the word. Those are given as `~start, ~end`, in bytes."""

    def __init__(self, spec: Spec) -> None:
        self.name: str = spec["type"]
        self.tokens: list[str | None] = field(spec, "tokens", list)
        self.ids: dict[str | None, int] = dict(
            zip(self.tokens, range(len(self.tokens)), strict=True)
        )
        self.ids.pop(None, None)
        self.aliases: dict[str | None, int] = field(spec, "aliases", dict, {})
        self.ids.update(self.aliases)
        self.unknown_token: str | None = spec.get("unk_token")
        self.unknown_id = self.ids.get(self.unknown_token)
        self.byte_fallback = field(spec, "byte_fallback", bool, False)
        self.prefix = field(spec, "continuing_subword_prefix", str, "")
        self.suffix = field(spec, "end_of_word_suffix", str, "")
        self._byte_ids = list(map(self.ids.get, BYTE_TOKENS))

    @property
    def size(self) -> int:
        return len(self.ids)

    @abstractmethod
    def tokenize(self, word: str) -> list[Token]: ...

    def tile(self, word: str) -> list[int] | None:
        """A shortcut: ids whose strings, joined, are the word. None sends it to `tokenize`."""
        return None

    def safe_cuts(self) -> list[Step]:
        """Further cuts that change no token, and let the word cache work on whole sentences."""
        return []

    def require_unknown_id(self, text: str) -> int:
        if self.unknown_id is None:
            raise TokplayError(
                f"The vocabulary cannot spell {text[:40]!r} and has no unknown token to stand for "
                "it. Remove that text, or add the model's unknown token to the vocabulary."
            )
        return self.unknown_id

    def fallback_ids(self, text: str) -> list[int] | None:
        """The byte tokens for a text, if byte fallback is on and has them all."""
        if not self.byte_fallback:
            return None
        data = text.encode()
        ids = [found for byte in data if (found := self._byte_ids[byte]) is not None]
        return ids if len(ids) == len(data) else None

    def span_tiles(self, ids: list[int]) -> list[Token]:
        tokens = []
        end = 0
        for token_id in ids:
            start, end = end, end + len(self.tokens[token_id] or "")
            tokens.append((token_id, start, end))
        return tokens
