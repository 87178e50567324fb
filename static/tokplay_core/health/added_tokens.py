"""Added tokens that no text gives, that decode as other text, or that cut ordinary words."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple
from unicodedata import category, east_asian_width

from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError
from tokplay_core.health import probes
from tokplay_core.health.findings import Example, Finding, quote, spell_ids
from tokplay_core.pipeline.added_tokens import AddedToken
from tokplay_core.pipeline.models.base import SPACE_MARKER
from tokplay_core.spelling import plural
from tokplay_core.unicode.byte_alphabet import unspell
from tokplay_core.work import Work

_TOKENS_AT_ONCE = 500


class Cause(NamedTuple):
    what: str
    fix: str


READ_AS_BYTES = Cause(
    "the byte-level decoder takes letters such as ü for single bytes",
    "Add such words as entries with merges, as tokplay extend does, not with add_tokens.",
)
REWRITTEN = Cause("the decoder rewrites the text", "Respell the tokens, or change the decoder.")
ERASED = Cause(
    "the normalizer leaves nothing to match",
    "Add them as AddedToken(..., normalized=False).",
)
ALIKE = Cause(
    "the normalizer makes two tokens the same",
    "Keep one of each two, or add them as AddedToken(..., normalized=False).",
)
OVERTAKEN = Cause(
    "another added token is matched first",
    "Give both the same normalized flag, so that the longer one wins.",
)
_IN_DECODING = (READ_AS_BYTES, REWRITTEN)


class Fault(NamedTuple):
    cause: Cause
    example: Example


def find_broken(tokenizer: Codec) -> Work[dict[int, Fault]]:
    """Every added token is tried. The faults are by id."""
    tokens = tokenizer.vocabulary.added_tokens()
    faults = {}
    for done, token in enumerate(tokens):
        if fault := _misdecoded(tokenizer, token) or _unreachable(tokenizer, token):
            faults[token.id] = fault
        if done % _TOKENS_AT_ONCE == 0:
            yield done / len(tokens)
    return faults


def _misdecoded(tokenizer: Codec, token: AddedToken) -> Fault | None:
    decoded = tokenizer.decode([token.id])
    # What the normalizer does to it, it does to any text, and that is reported apart.
    if _bare(decoded) in (_bare(token.content), _bare(token.form)):
        return None
    if not decoded and tokenizer.settings.keys() & {"decode_removes", "decode_blank"}:
        return None  # The tokenizer's class leaves it out on purpose.
    as_bytes = unspell(token.form)
    is_read_as_bytes = as_bytes is not None and as_bytes.decode(errors="replace") == decoded
    return Fault(
        READ_AS_BYTES if is_read_as_bytes else REWRITTEN,
        {"text": token.content, "result": f"is id {token.id}, which decodes as {quote(decoded)}"},
    )


def _bare(text: str) -> str:
    return "".join(text.replace(SPACE_MARKER, " ").split())


def _unreachable(tokenizer: Codec, token: AddedToken) -> Fault | None:
    try:
        ids = tokenizer.body(token.content, special_tokens="allow").ids
    except TokplayError:  # Such as an image's opening tag, which needs its closing one.
        return None
    if token.id in ids:
        return None
    cause = OVERTAKEN if token.form else ERASED
    if token.form and any(tokenizer.id_to_token(it) == token.form for it in ids):
        cause = ALIKE
    result = f"gives {spell_ids(tokenizer, ids)}, which is {list(ids)}, not id {token.id}"
    return Fault(cause, {"text": token.content, "result": result})


def broken_tokens(faults: Iterable[Fault]) -> Iterator[Finding]:
    listed = sorted(faults, key=lambda fault: fault.cause not in _IN_DECODING)
    if not listed:
        return
    causes = dict.fromkeys(fault.cause for fault in listed)
    misdecodes = listed[0].cause in _IN_DECODING
    yield Finding(
        "added-token-broken",
        "error" if misdecodes else "warning",
        f"The round trip fails for {plural(len(listed), 'added token')}: "
        f"{'; '.join(cause.what for cause in causes)}.",
        "When the model writes such a token, the reader gets other text."
        if misdecodes
        else "No text gives such a token, so it is never trained.",
        " ".join(cause.fix for cause in causes),
        [fault.example for fault in listed],
    )


def split_words(tokenizer: Codec, words: Iterable[str]) -> Iterator[Finding]:
    """`words` are tried beside some common ones."""
    suspects = {
        token["id"]
        for token in tokenizer.export["added_tokens"]
        if not token.get("single_word") and _is_word(token["content"].strip())
    }
    if not suspects:
        return
    examples: dict[int, Example] = {}
    for word in sorted(filter(_is_word, map(str.strip, [*probes.WORDS, *words])), key=len):
        try:
            encoding = tokenizer.encoding(f" {word}", add_special_tokens=False)
        except TokplayError:
            continue
        for token_id in suspects.intersection(encoding.ids).difference(examples):
            if len(tokenizer.vocabulary.bytes_of(token_id).decode().strip()) < len(word):
                result = f"gives {spell_ids(tokenizer, encoding.ids)}"
                examples[token_id] = {"text": f" {word}", "result": result}
    if examples:
        yield Finding(
            "added-token-splits-words",
            "warning",
            f"Ordinary words are cut apart by {plural(len(examples), 'added token')}.",
            "Added tokens are matched before the model sees the text, so those words no longer "
            "get the tokens that the model knows.",
            "Add them as AddedToken(..., single_word=True), or as entries with merges.",
            list(examples.values()),
        )


def _is_word(text: str) -> bool:
    """Letters and marks, of a script that puts spaces between its words."""
    return bool(text) and all(
        category(it)[0] in "LM" and east_asian_width(it) != "W" for it in text
    )
