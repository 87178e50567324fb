"""Qwen-VL's rules on top of tiktoken. Only the tags and the pattern are shared with the core."""

import unicodedata

import tokenizers

from tokplay.references.base import Encoding, LibraryError, Span
from tokplay.references.ranks import Ranks, character_spans
from tokplay_core.errors import TokplayError
from tokplay_core.export.schema import Export
from tokplay_core.formats.well_known_ranks import QWEN_PATTERN, QWEN_TAGS, qwen_vl_export
from tokplay_core.spelling import not_one_of

_IMAGE_TOKENS = 256


class QwenVL(Ranks):
    def __init__(self, name: str, ranks: dict[bytes, int], renamed: dict[str, str]) -> None:
        for tag in renamed:
            if tag not in QWEN_TAGS:
                raise TokplayError(f"tags: {not_one_of(tag, 'tag of Qwen-VL', QWEN_TAGS)}")
        self._tags = [renamed.get(tag, tag) for tag in QWEN_TAGS]
        names = ["<|endoftext|>", "<|im_start|>", "<|im_end|>"]
        names += [f"<|extra_{number}|>" for number in range(205)] + self._tags
        numbered = {token: number for number, token in enumerate(names, len(ranks))}
        if len(numbered) < len(names):
            raise TokplayError("tags: Two special tokens would have the same text.")
        super().__init__(name, ranks, QWEN_PATTERN, numbered)
        self._open, self._close, self._pad = (numbered[tag] for tag in self._tags[-3:])

    def export(self) -> Export:
        return qwen_vl_export(self._ranks, self._tags)

    def encode(self, text: str, *, add_special_tokens: bool) -> Encoding:
        normalized = unicodedata.normalize("NFC", text)
        plain = self.encoding.encode(normalized, allowed_special="all")
        ids: list[int] = []
        pieces: list[bytes] = []
        path: bytes | None = None
        for number, piece in zip(plain, self.encoding.decode_tokens_bytes(plain), strict=True):
            if path is not None and number not in self._special_ids:
                path += piece
                continue
            if path is not None:
                if number != self._close or len(path) > _IMAGE_TOKENS:
                    raise LibraryError("An image's path is too long, or holds a special token.")
                ids += [*path, *[self._pad] * (_IMAGE_TOKENS - len(path))]
                pieces += [path[index : index + 1] for index in range(_IMAGE_TOKENS)]
            ids.append(number)
            pieces.append(piece)
            path = b"" if number == self._open else None
        if path is not None:
            raise LibraryError("An image is not closed.")
        tokens = [self.token(number) for number in ids]
        return Encoding(ids, tokens, _offsets(text, normalized, pieces))

    def _words(self, text: str) -> list[int]:
        return super()._words(unicodedata.normalize("NFC", text))


def _offsets(text: str, normalized: str, pieces: list[bytes]) -> list[Span] | None:
    """Where each piece lies in the text as typed. Padding has no bytes, and lies nowhere."""
    spans = character_spans(normalized, [piece for piece in pieces if piece])
    origins = _origins(text, normalized)
    if spans is None or origins is None:
        return None
    typed = ((origins[start][0], origins[end - 1][1]) for start, end in spans)
    return [next(typed) if piece else (0, 0) for piece in pieces]


def _origins(text: str, normalized: str) -> list[Span] | None:
    """The span of each normalized character by `tokenizers`, unless its older Unicode differs."""
    if text == normalized:
        return [(index, index + 1) for index in range(len(text))]
    aligned = tokenizers.PreTokenizedString(text)
    aligned.normalize(lambda string: string.nfc())
    aligned.split(lambda _, string: string.split(tokenizers.Regex("(?m:.)"), "isolated"))
    characters = aligned.get_splits(offset_referential="original", offset_type="char")
    if "".join(char for char, _, _ in characters) != normalized:
        return None
    return [span for _, span, _ in characters]
