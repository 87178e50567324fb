"""The share of a corpus that is lost, found without tokenizing the texts that lose nothing."""

from __future__ import annotations

import re
from collections.abc import Sequence
from weakref import WeakKeyDictionary

from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError
from tokplay_core.pipeline.pre_tokenizers.splitters import ByPattern
from tokplay_core.pipeline.pre_tokenizers.steps import SpellBytes, Splitter, Step
from tokplay_core.quality.lost import (
    dropped_spans,
    encode_as_text,
    encode_each_as_text,
    lost_characters,
)
from tokplay_core.unicode.byte_alphabet import ALPHABET

_WORDS_AS_X = bytes(ord(" " if bytes([code]).isspace() else "x") for code in range(256))
_KEEPS_ALL: WeakKeyDictionary[Codec, bool] = WeakKeyDictionary()
_VERDICTS: WeakKeyDictionary[Codec, dict[str, bool]] = WeakKeyDictionary()


def keeps_all_text(tokenizer: Codec) -> bool:
    """Whether it has a token for each byte, and no step that could remove one."""
    if tokenizer not in _KEEPS_ALL:
        model, steps = tokenizer.pipeline.model, tokenizer.pipeline.steps
        _KEEPS_ALL[tokenizer] = (
            tokenizer.export["normalizer"] in (None, {"type": "NFC"})
            and any(isinstance(step, SpellBytes) for step in steps)
            and all(map(_only_cuts, steps))
            and model.name not in ("WordPiece", "WordLevel")
            and not (model.prefix or model.suffix)
            and None not in map(model.tokens.find, ALPHABET)
        )
    return _KEEPS_ALL[tokenizer]


def _only_cuts(step: Step) -> bool:
    if isinstance(step, ByPattern):
        return step.behavior != "Removed"
    return not isinstance(step, Splitter)


def lost_and_visible(tokenizer: Codec, texts: Sequence[str]) -> tuple[int, int]:
    """The characters that are lost, and all that are not white space."""
    is_safe = _VERDICTS.setdefault(tokenizer, {})
    safe_ascii = bytes(ord(each) for each, safe in is_safe.items() if safe and " " < each < "\x80")
    # Bytes are sifted many times sooner than characters.
    joined = "".join(texts)
    data = joined.encode(errors="replace")
    unusual = data.translate(None, safe_ascii + b" \n").decode()
    characters = set(unusual)
    spaces = data.count(b" ") + data.count(b"\n")
    spaces += sum(unusual.count(each) for each in characters if each.isspace())
    for character in characters - is_safe.keys():
        is_safe[character] = _is_safe(tokenizer, character)

    if _may_lose_whole_words(tokenizer, data):
        suspects = list(texts)
    elif doubtful := "".join(sorted(each for each in characters if not is_safe[each])):
        suspects = list(filter(re.compile(f"[{re.escape(doubtful)}]").search, texts))
    else:
        suspects = []
    encoded = zip(suspects, encode_each_as_text(tokenizer, suspects), strict=True)
    lost = sum(sum(lost_characters(tokenizer, text, encoding)) for text, encoding in encoded)
    return lost, len(joined) - spaces


def _is_safe(tokenizer: Codec, character: str) -> bool:
    try:
        ids = encode_as_text(tokenizer, f"{character} {character * 3}").ids
    except TokplayError:
        return True
    return tokenizer.unknown_id not in ids and not any(dropped_spans(tokenizer, character))


def _may_lose_whole_words(tokenizer: Codec, data: bytes) -> bool:
    model = tokenizer.pipeline.model
    longest = model.spec.get("max_input_chars_per_word")
    if model.name == "WordPiece" and longest and longest < len(data):
        return b"x" * longest in data.translate(_WORDS_AS_X)
    return model.name == "WordLevel" and tokenizer.unknown_id is not None
