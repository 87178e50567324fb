"""The fast path through pre-tokenizer and model: each distinct word is worked out once.

Every step sees one piece at a time, so what follows a splitter depends on the word alone and can
be cached. The steps become a chain of functions from text to records (see `records`).
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from tokplay_core import records
from tokplay_core.byte_alphabet import spell, unspell
from tokplay_core.columns import Columns
from tokplay_core.memo import Memo
from tokplay_core.models.base import Model, Token
from tokplay_core.pre_tokenizers.steps import MarkSpaces, Piece, Prefix, SpellBytes, Splitter, Step

Encoder = Callable[[str], bytes]

_CACHE_CAPACITY = 100_000
_LONGEST_CACHED_WORD = 100
_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))


class _WordCache(dict[str | tuple[int, str], bytes]):
    """Records by word, or by the length of a dropped gap and the word after it."""

    __slots__ = ("_encode",)

    def __init__(self, encode: Encoder) -> None:
        self._encode = encode

    def __missing__(self, key: str | tuple[int, str]) -> bytes:
        if isinstance(key, str):
            word = key
            found = self._encode(word) if word else b""
        else:
            gap, word = key
            found = records.after_gap(self._encode(word) if word else b"", gap)
        if len(word) <= _LONGEST_CACHED_WORD:
            if len(self) >= _CACHE_CAPACITY:
                self.clear()
            self[key] = found
        return found


class WordEncoder:
    def __init__(self, steps: Sequence[Step], model: Model) -> None:
        self._model = model
        self._caches: list[_WordCache] = []
        self._spellings: list[tuple[int, str]] = []
        first_cut = next(
            (at for at, step in enumerate(steps) if isinstance(step, Splitter | SpellBytes)),
            len(steps),
        )
        leading, rest = steps[:first_cut], steps[first_cut:]
        encode_words = self._chain(rest)
        self._encode_opening = self._wrap(leading, encode_words, opening=True)
        self._encode_later = self._wrap(leading, encode_words, opening=False)
        self.handles_opening = not any(isinstance(s, Prefix) and s.only_first for s in rest)
        """False if a word's tokens depend on its being at the input's start, so no cache helps."""

    def encode(self, text: str, base: int, *, opening: bool) -> Columns:
        if len(self._spellings) >= _CACHE_CAPACITY:
            self._spellings.clear()
            for cache in self._caches:
                cache.clear()
        encode = self._encode_opening if opening else self._encode_later
        return records.to_columns(encode(text), base, self._spellings)

    def _chain(self, steps: Sequence[Step]) -> Encoder:
        if steps and isinstance(steps[-1], SpellBytes):
            return self._wrap(steps[:-1], self._byte_leaf(), opening=False)
        return self._wrap(steps, self._leaf(), opening=False)

    def _wrap(self, steps: Sequence[Step], encode: Encoder, *, opening: bool) -> Encoder:
        for step in reversed(steps):
            if isinstance(step, Splitter):
                self._caches.append(_WordCache(encode))
                encode = _split(step, self._caches[-1])
            elif isinstance(step, MarkSpaces):
                encode = _mark_spaces(step.marker, encode)
            elif not isinstance(step, Prefix):
                encode = _rewrite(step, encode)
            elif opening or not step.only_first:
                encode = _prefix(step.character, encode)
        return encode

    def _leaf(self) -> Encoder:
        model = self._model
        tile = model.tile

        def record_of(token_id: int) -> bytes:
            length = len(model.tokens[token_id] or "")
            return records.pack_record(token_id, length, length)

        record = Memo(record_of).__getitem__

        def encode(word: str) -> bytes:
            ids = tile(word)
            return self._tokenize(word) if ids is None else b"".join(map(record, ids))

        return encode

    def _byte_leaf(self) -> Encoder:
        """`SpellBytes` and the model in one, since a byte token's span follows from its bytes."""
        model = self._model
        tile = model.tile
        encode_slowly = _rewrite(SpellBytes(), self._tokenize)
        pack = records.pack_record

        def record_of(token_id: int) -> bytes:
            data = unspell(model.tokens[token_id] or "") or b""
            begun = len(data.translate(None, _CONTINUATION_BYTES))
            return pack(token_id, begun, begun + (data[0] in _CONTINUATION_BYTES))

        record = Memo(record_of).__getitem__

        def encode(word: str) -> bytes:
            ids = tile(spell(word.encode()))
            if ids is None:
                return encode_slowly(word)
            if len(ids) == 1:
                return pack(ids[0], len(word), len(word))
            return b"".join(map(record, ids))

        return encode

    def _tokenize(self, word: str) -> bytes:
        tokens = self._model.tokenize(word)
        if self._model.spells_unknowns:
            unknown_id = self._model.unknown_id
            for index, (token_id, start, end) in enumerate(tokens):
                if token_id == unknown_id:
                    tokens[index] = (records.SKIP - 1 - len(self._spellings), start, end)
                    self._spellings.append((token_id, word[start:end]))
        return records.pack_tokens(tokens, len(word))


def _split(splitter: Splitter, cache: _WordCache) -> Encoder:
    cut, look_up = splitter.cut, cache.__getitem__

    def encode(text: str) -> bytes:
        words, gaps = cut(text)
        if gaps is None:
            return b"".join(map(look_up, words))
        keys = zip(map(len, gaps), words, strict=False)
        return b"".join(map(look_up, keys)) + records.skip(len(gaps[-1]))

    return encode


def _mark_spaces(marker: str, encode: Encoder) -> Encoder:
    return lambda text: encode(text.replace(" ", marker))


def _prefix(character: str, encode_rest: Encoder) -> Encoder:
    def encode(text: str) -> bytes:
        if text[0] == character:
            return encode_rest(text)
        return records.without_prefix(encode_rest(character + text), len(text))

    return encode


def _rewrite(step: Step, encode_rest: Encoder) -> Encoder:
    """Any step that turns one piece into one other."""

    def encode(text: str) -> bytes:
        ((rewritten, origins),) = step.apply(Piece(text, range(len(text))), 0)
        tokens: list[Token] = [
            (token_id, origins[start], origins[end - 1] + 1)
            for token_id, start, end in records.unpack_tokens(encode_rest(rewritten))
        ]
        return records.pack_tokens(tokens, len(text))

    return encode
