"""Decoders, named as in `tokenizer.json`. Each turns a list of token strings into another."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache
from itertools import groupby

from tokplay_core.export.components import Spec, build_component, field, with_type
from tokplay_core.limits import check_growth
from tokplay_core.pipeline.fields import read_character, read_pattern, read_prepend_scheme
from tokplay_core.unicode.byte_alphabet import unspell

Decoder = Callable[[list[str], str], list[str]]
"""Takes the tokens and what to do with bytes that are not UTF-8: replace, ignore or strict."""

_BYTE_TOKEN = re.compile(r"<0x([0-9A-Fa-f+][0-9A-Fa-f])>")


def byte_of(token: str) -> int | None:
    """The value of a byte-fallback token such as `<0x0A>`."""
    match = _BYTE_TOKEN.fullmatch(token)
    return int(match[1], 16) if match else None


def clean_up_spaces(text: str, *, contract_do_not: bool = False) -> str:
    """Close up punctuation and English contractions. The order of the rules matters."""
    for spaced in (" .", " ?", " !", " ,", " ' ", " n't", " 'm"):
        text = text.replace(spaced, spaced.strip())
    if contract_do_not:
        text = text.replace(" do not", " don't")
    for spaced in (" 's", " 've", " 're"):
        text = text.replace(spaced, spaced.strip())
    return text


def _each(rewrite: Callable[[str], str]) -> Decoder:
    """A decoder that takes each token by itself, and so each distinct token once."""
    return lambda tokens, errors: list(map(cache(rewrite), tokens))


def _clean_token(token: str) -> str:
    return clean_up_spaces(token, contract_do_not=True)


def _bpe(spec: Spec) -> Decoder:
    suffix = field(spec, "suffix", str)
    return lambda tokens, errors: [
        *(token.replace(suffix, " ") for token in tokens[:-1]),
        *(token.replace(suffix, "") for token in tokens[-1:]),
    ]


def _byte_level(tokens: list[str], errors: str) -> list[str]:
    data = unspell("".join(tokens))
    if data is None:
        data = b"".join(unspell(token) or token.encode() for token in tokens)
    return [data.decode(errors=errors)]


def _byte_fallback(tokens: list[str], errors: str) -> list[str]:
    values = {token: byte for token in set(tokens) if (byte := byte_of(token)) is not None}
    decoded: list[str] = []
    for is_bytes, run in groupby(tokens, values.__contains__):
        if not is_bytes:
            decoded += run
            continue
        data = bytes(map(values.__getitem__, run))
        try:
            decoded.append(data.decode(errors="ignore" if errors == "ignore" else "strict"))
        except UnicodeDecodeError:
            if errors == "strict":
                raise
            decoded += "\ufffd" * len(data)
    return decoded


def _ctc(spec: Spec) -> Decoder:
    pad, delimiter = field(spec, "pad_token", str), field(spec, "word_delimiter_token", str)
    cleanup = field(spec, "cleanup", bool)

    def rewrite(token: str) -> str:
        token = token.replace(pad, "")
        return _clean_token(token).replace(delimiter, " ") if cleanup else token

    return lambda tokens, errors: list(filter(None, (rewrite(key) for key, _ in groupby(tokens))))


def _metaspace(spec: Spec) -> Decoder:
    marker = read_character(spec, "replacement")
    in_first = " " if read_prepend_scheme(spec) == "never" else ""
    return lambda tokens, errors: [
        token.replace(marker, " " if index else in_first) for index, token in enumerate(tokens)
    ]


def _replace(spec: Spec) -> Decoder:
    pattern, content = read_pattern(spec), field(spec, "content", str)

    def rewrite(token: str) -> str:
        kept = pattern.split(token)[::2] if token else [""]
        check_growth(len(token), sum(map(len, kept)) + len(content) * (len(kept) - 1))
        return content.join(kept)

    return _bounded([_each(rewrite)])


def _strip(spec: Spec) -> Decoder:
    content = read_character(spec, "content")
    from_start, from_end = field(spec, "start", int), field(spec, "stop", int)

    def rewrite(token: str) -> str:
        start = min(from_start, len(token) - len(token.lstrip(content)))
        return token[start : max(len(token) - from_end, len(token.rstrip(content)))]

    return _each(rewrite)


def _wordpiece(spec: Spec) -> Decoder:
    prefix = field(spec, "prefix", str)
    finish = _clean_token if field(spec, "cleanup", bool) else str
    later = _each(
        lambda token: finish(token[len(prefix) :] if token.startswith(prefix) else " " + token)
    )
    return lambda tokens, errors: [*map(finish, tokens[:1]), *later(tokens[1:], errors)]


def _sequence(spec: Spec) -> Decoder:
    return _bounded([build_decoder(part) for part in field(spec, "decoders", list)])


def _bounded(parts: list[Decoder]) -> Decoder:
    """The parts in turn. Each may multiply the text's length, so that is checked after each."""

    def decode(tokens: list[str], errors: str) -> list[str]:
        size = sum(map(len, tokens))
        for part in parts:
            tokens = part(tokens, errors)
            check_growth(size, sum(map(len, tokens)))
        return tokens

    return decode


DECODERS: dict[str, Callable[[Spec], Decoder]] = {
    "BPEDecoder": _bpe,
    "ByteFallback": lambda spec: _byte_fallback,
    "ByteLevel": lambda spec: _byte_level,
    "CTC": _ctc,
    "Fuse": lambda spec: lambda tokens, errors: ["".join(tokens)],
    "Metaspace": _metaspace,
    "Replace": _replace,
    "Sequence": _sequence,
    "Strip": _strip,
    "WordPiece": _wordpiece,
}
_TYPE_BY_OLD_FIELD = {
    "suffix": "BPEDecoder",
    "prefix": "WordPiece",
    "pad_token": "CTC",
    "pattern": "Replace",
    "start": "Strip",
}


def build_decoder(spec: Spec | None) -> Decoder:
    if spec is None:
        return lambda tokens, errors: [" ".join(tokens)]
    return build_component("decoder", DECODERS, with_type(spec, _TYPE_BY_OLD_FIELD))
