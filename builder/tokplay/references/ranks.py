"""An encoding or a ranks file equals tiktoken, with all special tokens allowed.

tiktoken has no token strings or offsets, so these follow `tokenizers`: a token is spelt in GPT-2's
byte alphabet, and spans every character that it has a byte of.
"""

from bisect import bisect_right
from functools import cached_property
from itertools import accumulate, combinations, pairwise
from typing import Any

import tiktoken

from tokplay.references.base import Encoding, Reference, Span, Text, library_errors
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

    def details(self, text: Text, pair: Text | None, *, add_special_tokens: bool) -> dict[str, Any]:
        """tiktoken has no template, so a pair is one text after the other."""
        ids, words, types = [], [], []
        for number, given in enumerate([text] if pair is None else [text, pair]):
            for place, part in enumerate([given] if isinstance(given, str) else given):
                found = self.encode(part, add_special_tokens=False).ids
                ids += found
                words += self._words(part) if isinstance(given, str) else [place] * len(found)
                types += [number] * len(found)
        columns = {"ids": ids, "type_ids": types, "sequence_ids": types}
        # A preset may have changed the tokens, whose words tiktoken then cannot tell.
        return columns | ({"word_ids": words} if len(words) == len(ids) else {})

    def _words(self, text: str) -> list[int]:
        """The number of each token's match. The work is quadratic, so the text must be short.

        tiktoken keeps its matches to itself, but takes one whole if it is an entry. So ask a copy
        in which every run of this text's tokens is one.
        """
        pieces = self.encoding.decode_tokens_bytes(
            self.encoding.encode(text, allowed_special="all")
        )
        data, cuts = b"".join(pieces), list(accumulate(map(len, pieces), initial=0))
        runs = dict.fromkeys(data[start:end] for start, end in combinations(cuts, 2))
        first = max(self._special_ids, default=0) + 1
        probe = tiktoken.Encoding(
            self._name,
            pat_str=self._pattern,
            mergeable_ranks={run: rank for rank, run in enumerate(runs, first)} or {b"?": first},
            special_tokens={token: n for token, n in self._special_tokens.items() if token in text},
        )
        matches = probe.decode_tokens_bytes(probe.encode(text, allowed_special="all"))
        ends = list(accumulate(map(len, matches)))
        return [bisect_right(ends, start) for start in cuts[:-1]]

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
