"""The fast path through pre-tokenizer and model: each distinct word is worked out once.

Every step sees one piece at a time, so what follows a splitter depends on the word alone and can
be cached. The steps become a chain of functions from text to records (see `records`).
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import itemgetter

from tokplay_core.encoding import Encoding
from tokplay_core.memo import Memo, TextMemo
from tokplay_core.pipeline import records
from tokplay_core.pipeline.models.base import Model
from tokplay_core.pipeline.pre_tokenizers.steps import (
    DropLeadingSpace,
    MarkSpaces,
    Piece,
    Prefix,
    SpellBytes,
    Splitter,
    Step,
)
from tokplay_core.unicode.byte_alphabet import spell, unspell
from tokplay_core.unicode.utf8 import CONTINUATION_BYTES

Encoder = Callable[[str], bytes]

_MOST_SPELLINGS = 100_000


class WordEncoder:
    def __init__(self, steps: Sequence[Step], model: Model) -> None:
        self._model = model
        self._caches: list[TextMemo[bytes]] = []
        self._spellings = [""]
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

    def encode(self, text: str, *, opening: bool) -> bytes:
        return (self._encode_opening if opening else self._encode_later)(text)

    def encode_added(self, token_id: int, advance: int, length: int, spelling: str) -> bytes:
        self._spellings.append(spelling)
        return records.pack_record(token_id, advance, length, len(self._spellings) - 1)

    def to_columns(self, parts: list[bytes], base: int = 0) -> Encoding:
        return records.to_columns(b"".join(parts), base, self._spellings)

    def tidy(self) -> None:
        """Bound the spellings. Records that were made earlier may become void."""
        if len(self._spellings) > _MOST_SPELLINGS:
            del self._spellings[1:]
            for cache in self._caches:
                cache.clear()

    def _chain(self, steps: Sequence[Step]) -> Encoder:
        if steps and isinstance(steps[-1], SpellBytes):
            return self._wrap(steps[:-1], self._byte_leaf(), opening=False)
        return self._wrap(steps, self._leaf(), opening=False)

    def _wrap(self, steps: Sequence[Step], encode: Encoder, *, opening: bool) -> Encoder:
        for step in reversed(steps):
            if isinstance(step, Splitter):
                self._caches.append(TextMemo(encode))
                encode = _split(step, self._caches[-1])
            elif isinstance(step, MarkSpaces):
                encode = _mark_spaces(step.marker, encode)
            elif isinstance(step, DropLeadingSpace):
                encode = _drop_leading(step.spaces, encode)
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
            return records.pack_record(token_id, length, length, 0)

        by_id = Memo(record_of)

        def encode(word: str) -> bytes:
            ids = tile(word)
            if ids is None:
                return self._tokenize(word)
            if len(ids) == 1:
                return records.pack_record(ids[0], len(word), len(word), 0)
            return b"".join(itemgetter(*ids)(by_id))

        return encode

    def _byte_leaf(self) -> Encoder:
        """`SpellBytes` and the model in one, since a byte token's span follows from its bytes."""
        model = self._model
        tile = model.tile
        encode_slowly = _rewrite(SpellBytes(), self._tokenize)
        pack = records.pack_record

        def record_of(token_id: int) -> bytes:
            data = unspell(model.tokens[token_id] or "") or b""
            begun = len(data.translate(None, CONTINUATION_BYTES))
            return pack(token_id, begun, begun + (data[0] in CONTINUATION_BYTES), 0)

        by_id = Memo(record_of)

        def encode(word: str) -> bytes:
            ids = tile(spell(word.encode()))
            if ids is None:
                return encode_slowly(word)
            if len(ids) == 1:
                return pack(ids[0], len(word), len(word), 0)
            return b"".join(itemgetter(*ids)(by_id))

        return encode

    def _tokenize(self, word: str) -> bytes:
        model = self._model
        tokens = model.tokenize(word)
        packed = records.pack_tokens(tokens, len(word))
        if not model.spells_unknowns:
            return packed
        numbers = {}
        for position, (token_id, start, end) in enumerate(tokens):
            if token_id == model.unknown_id:
                numbers[position] = len(self._spellings)
                self._spellings.append(word[start:end])
        return records.with_spellings(packed, numbers) if numbers else packed


def _split(splitter: Splitter, cache: TextMemo[bytes]) -> Encoder:
    cut = splitter.cut

    def encode(text: str) -> bytes:
        words, gaps = cut(text)
        if gaps is not None:
            found = [cache[word] if word else b"" for word in words] + [b""]
            return b"".join(map(records.after_gap, found, map(len, gaps)))
        # `itemgetter` is the quickest way to look many up, but gives no tuple for just one.
        return b"".join(itemgetter(*words)(cache)) if len(words) > 1 else cache[text]

    return encode


def _drop_leading(spaces: str, encode_rest: Encoder) -> Encoder:
    def encode(text: str) -> bytes:
        word = text.lstrip(spaces)
        return records.after_gap(encode_rest(word) if word else b"", len(text) - len(word))

    return encode


def _mark_spaces(marker: str, encode: Encoder) -> Encoder:
    return lambda text: encode(text.replace(" ", marker))


def _prefix(character: str, encode_rest: Encoder) -> Encoder:
    def encode(text: str) -> bytes:
        if text[0] == character:
            return encode_rest(text)
        return records.without_prefix(encode_rest(character + text))

    return encode


def _rewrite(step: Step, encode_rest: Encoder) -> Encoder:
    """Any step that turns one piece into one other."""

    def encode(text: str) -> bytes:
        ((rewritten, origins),) = step.apply(Piece(text, range(len(text))), 0)
        return records.realigned(encode_rest(rewritten), origins)

    return encode
