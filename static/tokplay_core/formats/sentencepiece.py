"""Reads a SentencePiece model into the pipeline that transformers makes of one with no config."""

from __future__ import annotations

import re
from binascii import b2a_base64
from collections.abc import Iterator
from itertools import islice
from struct import error as StructError
from struct import unpack
from typing import Any, NamedTuple

from tokplay_core.errors import TokplayError
from tokplay_core.export.components import MALFORMED, Spec
from tokplay_core.export.schema import Export
from tokplay_core.formats.tokenizer_json import export_of, rust_float

# Field numbers and values, from sentencepiece_model.proto.
_PIECE, _TRAINER, _NORMALIZER = 1, 2, 3
_TEXT, _SCORE, _TYPE = 1, 2, 3
_NORMAL, _CONTROL, _USER_DEFINED = 1, 3, 4
_MODEL_TYPE, _UNIGRAM, _BYTE_FALLBACK = 3, 1, 35
_ROLE_FIELDS = {"bos": (41, 46, "<s>"), "eos": (42, 47, "</s>"), "unk": (40, 45, "<unk>")}
_UNKNOWN_ID = 40
_CHARSMAP, _DUMMY_PREFIX, _SQUEEZE_SPACES, _ESCAPE_SPACES = 2, 3, 4, 5

Message = dict[int, Any]


class _Piece(NamedTuple):
    text: str
    score: float
    type: int


def is_sentencepiece(opening: bytes) -> bool:
    try:
        first = list(islice(_fields(opening), 3))
        return len(first) == 3 and all(n == _PIECE and _piece(data).text for n, data in first)
    except (*MALFORMED, StructError):
        return False


def sentencepiece_export(data: bytes, name: str) -> Export:
    try:
        fields = list(_fields(data))
        pieces = [_piece(value) for number, value in fields if number == _PIECE]
        trainer, normalizer = (dict(_fields(dict(fields)[n])) for n in (_TRAINER, _NORMALIZER))
        roles = {
            role: trainer.get(text_field, b"").decode() or usual
            for role, (id_field, text_field, usual) in _ROLE_FIELDS.items()
            if trainer.get(id_field, 0) < 2**31  # An id of -1 turns the role off.
        }
        document = _document(pieces, trainer, normalizer, roles)
    except (*MALFORMED, StructError) as error:
        raise TokplayError(f"{name} is cut off or damaged. Download it again.") from error
    export = export_of(document, name)
    export["settings"]["roles"] = roles
    return export


def _document(
    pieces: list[_Piece], trainer: Message, normalizer: Message, roles: dict[str, str]
) -> Spec:
    byte_fallback = bool(trainer.get(_BYTE_FALLBACK))
    user_defined = [piece.text for piece in pieces if piece.type == _USER_DEFINED]
    if trainer.get(_MODEL_TYPE, _UNIGRAM) == _UNIGRAM:
        # transformers copies the pipeline through JSON, whose reader rounds. That decides ties.
        entries = [[piece.text, rust_float(repr(piece.score))] for piece in pieces]
        model = {"type": "Unigram", "vocab": entries, "unk_id": trainer.get(_UNKNOWN_ID, 0)}
    else:
        model = _bpe(pieces, roles.get("unk", "<unk>")) | {"ignore_merges": bool(user_defined)}

    splitters: list[Spec] = []
    decoders = [replace("String", "▁", " ")] + [{"type": "ByteFallback"}] * byte_fallback
    if normalizer.get(_DUMMY_PREFIX, True):
        splitters.append(
            {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always", "split": False}
        )
        decoders += [{"type": "Fuse"}, {"type": "Strip", "content": " ", "start": 1, "stop": 0}]
    if user_defined:
        pattern = "|".join(map(re.escape, sorted(user_defined, key=len, reverse=True)))
        splitters.append(
            {
                "type": "Split",
                "pattern": {"Regex": pattern},
                "behavior": "Isolated",
                "invert": False,
            }
        )
    special = [*roles.values(), *(piece.text for piece in pieces if piece.type == _CONTROL)]
    return {
        "added_tokens": [{"content": token, "special": True} for token in special],
        "normalizer": {"type": "Sequence", "normalizers": list(_normalizers(normalizer))},
        "pre_tokenizer": {"type": "Sequence", "pretokenizers": splitters},
        "decoder": {"type": "Sequence", "decoders": decoders},
        "model": model | {"byte_fallback": byte_fallback},
    }


def _bpe(pieces: list[_Piece], unknown: str) -> Spec:
    """The file has no merges: any two pieces that spell a third merge, in order of its score."""
    normal = {
        piece.text: (-piece.score, number)
        for number, piece in enumerate(pieces)
        if piece.type == _NORMAL
    }
    lengths = set(map(len, normal))  # Spares a very long piece its quadratic slicing.
    merges = [
        (text[:cut], text[cut:])
        for text in sorted(normal, key=normal.__getitem__)
        for cut in range(1, len(text))
        if cut in lengths and text[:cut] in normal and text[cut:] in normal
    ]
    ids = {piece.text: number for number, piece in enumerate(pieces)}
    return {"type": "BPE", "vocab": ids, "merges": merges, "unk_token": unknown, "fuse_unk": True}


def _normalizers(spec: Message) -> Iterator[Spec]:
    if rules := spec.get(_CHARSMAP):
        encoded = b2a_base64(rules, newline=False).decode()
        yield {"type": "Precompiled", "precompiled_charsmap": encoded}
    if spec.get(_SQUEEZE_SPACES, True):
        yield replace("Regex", r"\A +| +\z", "")
        yield replace("Regex", " {2,}", " ")
    if spec.get(_ESCAPE_SPACES, True):
        yield replace("String", " ", "▁")
    if spec.get(_DUMMY_PREFIX, True):
        yield replace("Regex", r"\A▁", "▁▁")


def replace(kind: str, pattern: str, content: str) -> Spec:
    return {"type": "Replace", "pattern": {kind: pattern}, "content": content}


def _piece(data: bytes) -> _Piece:
    message = dict(_fields(data))
    (score,) = unpack("<f", message.get(_SCORE, bytes(4)))
    return _Piece(message[_TEXT].decode(), score, message.get(_TYPE, _NORMAL))


def _fields(message: bytes) -> Iterator[tuple[int, Any]]:
    """The number and value of each field of a protobuf message: an int, or bytes."""
    at = 0
    while at < len(message):
        key, at = _varint(message, at)
        number, wire_type = divmod(key, 8)
        if wire_type == 0:
            value, at = _varint(message, at)
            yield number, value
            continue
        size, at = _varint(message, at) if wire_type == 2 else ({1: 8, 5: 4}[wire_type], at)
        if at + size > len(message):
            raise ValueError("a field runs past the end")
        yield number, message[at : at + size]
        at += size


def _varint(message: bytes, at: int) -> tuple[int, int]:
    value = 0
    for place in range(10):
        value |= (message[at + place] & 0x7F) << 7 * place
        if message[at + place] < 0x80:
            return value, at + place + 1
    raise ValueError("a number is too long")
