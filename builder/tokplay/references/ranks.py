"""An encoding or a ranks file equals tiktoken, with all special tokens allowed.

tiktoken has no token strings or offsets, so these follow `tokenizers`: a token is spelt in GPT-2's
byte alphabet, and spans every character that it has a byte of.
"""

from functools import cached_property
from itertools import accumulate, pairwise

import tiktoken

from tokplay.references.base import Encoding, Reference, Span, library_errors
from tokplay_core.formats.export import Export
from tokplay_core.formats.ranks import ranks_export
from tokplay_core.unicode.byte_alphabet import spell


def character_spans(text: str, pieces: list[bytes]) -> list[Span] | None:
    """The span of each piece; None if the pattern dropped text, as tiktoken won't say which."""
    if b"".join(pieces) != text.encode():
        return None
    owners = [index for index, char in enumerate(text) for _ in char.encode()]
    cuts = accumulate(map(len, pieces), initial=0)
    return [(owners[start], owners[end - 1] + 1) for start, end in pairwise(cuts)]


class Ranks(Reference):
    library = "tiktoken"

    def __init__(
        self, name: str, ranks: dict[bytes, int], pattern: str, special_tokens: dict[str, int]
    ) -> None:
        self._name = name
        self._ranks = ranks
        self._pattern = pattern
        self._special_tokens = special_tokens
        self._special_ids = set(special_tokens.values())

    @cached_property
    def encoding(self) -> tiktoken.Encoding:
        with library_errors(f"tiktoken cannot load {self._name}"):
            return tiktoken.Encoding(
                self._name,
                pat_str=self._pattern,
                mergeable_ranks=self._ranks,
                special_tokens=self._special_tokens,
            )

    def export(self) -> Export:
        return ranks_export(self._ranks, pattern=self._pattern, special_tokens=self._special_tokens)

    def added_tokens(self) -> list[str]:
        self.encoding  # noqa: B018  (A file that tiktoken refuses must fail here, not text by text.)
        return list(self._special_tokens)

    def encode(self, text: str, *, add_special_tokens: bool) -> Encoding:
        ids = self.encoding.encode(text, allowed_special="all")
        offsets = character_spans(text, self.encoding.decode_tokens_bytes(ids))
        return Encoding(ids, [self.token(number) for number in ids], offsets)

    def decode(self, ids: list[int], *, skip_special_tokens: bool) -> str:
        skipped = self._special_ids if skip_special_tokens else set()
        return self.encoding.decode([number for number in ids if number not in skipped])

    def token(self, number: int) -> str:
        piece = self.encoding.decode_single_token_bytes(number)
        return piece.decode() if number in self._special_ids else spell(piece)


class NamedEncoding(Ranks):
    def __init__(self, encoding: tiktoken.Encoding) -> None:
        # tiktoken's README reads the same three attributes to extend an encoding.
        parts = encoding._mergeable_ranks, encoding._pat_str, encoding._special_tokens
        super().__init__(encoding.name, *parts)
        self.encoding = encoding
