"""An encoding or a ranks file equals tiktoken, with all special tokens allowed.

tiktoken has no token strings or offsets, so these follow `tokenizers`: a token is spelt in GPT-2's
byte alphabet, and spans every character that it has a byte of.
"""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate, combinations, pairwise
from typing import Any

import tiktoken

from tokplay.references.base import Encoding, Reference, Span, Text, library_errors
from tokplay_core.export.schema import Export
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
    allows_special_tokens = True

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
        special_tokens = self._special_tokens
        if len(self._special_ids) < len(special_tokens):
            # Of several tokens with one id, the core decodes the last, and tiktoken any one.
            pairs = sorted(special_tokens.items(), key=lambda pair: self.token(pair[1]) == pair[0])
            special_tokens = dict(pairs)
        return ranks_export(self._ranks, pattern=self._pattern, special_tokens=special_tokens)

    def added_tokens(self) -> list[str]:
        self.encoding  # noqa: B018  (A file that tiktoken refuses must fail here, not text by text.)
        return list(self._special_tokens)

    def encode(self, text: str, *, add_special_tokens: bool) -> Encoding:
        ids = self._ids(self.encoding, text)
        pieces = self._pieces(ids, text)
        tokens = [
            piece.decode() if number in self._special_ids else spell(piece)
            for number, piece in zip(ids, pieces, strict=True)
        ]
        return Encoding(ids, tokens, character_spans(text, pieces))

    def _ids(self, encoding: tiktoken.Encoding, text: str) -> list[int]:
        if self.allows_special_tokens:
            return encoding.encode(text, allowed_special="all")
        return encoding.encode_ordinary(text)

    def _pieces(self, ids: list[int], text: str) -> list[bytes]:
        """Each token's bytes. Of special tokens that share an id, that which the text has."""
        pieces = self.encoding.decode_tokens_bytes(ids)
        if len(self._special_ids) < len(self._special_tokens):
            typed = iter(re.findall("|".join(map(re.escape, self._special_tokens)), text))
            for place, number in enumerate(ids):
                if number in self._special_ids:
                    pieces[place] = next(typed).encode()
        return pieces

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
        pieces = self._pieces(self._ids(self.encoding, text), text)
        data, cuts = b"".join(pieces), list(accumulate(map(len, pieces), initial=0))
        runs = dict.fromkeys(data[start:end] for start, end in combinations(cuts, 2))
        typed = [token for token in self._special_tokens if token in text]
        first = len(typed)
        probe = tiktoken.Encoding(
            self._name,
            pat_str=self._pattern,
            mergeable_ranks={run: rank for rank, run in enumerate(runs, first)} or {b"?": first},
            special_tokens={token: number for number, token in enumerate(typed)},
        )
        matches = probe.decode_tokens_bytes(self._ids(probe, text))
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
        id_of = encoding.encode_single_token
        ranks = {token: id_of(token) for token in encoding.token_byte_values()}

        def special_id(token: str) -> int:
            if token.encode() not in ranks:
                return id_of(token)
            return encoding.encode(token, allowed_special={token}, disallowed_special=())[0]

        numbered = sorted((special_id(token), token) for token in encoding.special_tokens_set)
        # The pattern has no public name. tiktoken's README reads this one to extend an encoding.
        super().__init__(encoding.name, ranks, encoding._pat_str, {it: n for n, it in numbered})
        self.encoding = encoding
