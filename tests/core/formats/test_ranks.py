"""Ranks files and the model behind them, against tiktoken."""

from base64 import b64encode
from contextlib import suppress
from random import Random

import pytest
import tiktoken
from hypothesis import given
from hypothesis import strategies as st

from tests.support.codecs import public
from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError
from tokplay_core.formats.ranks import parse_ranks, ranks_export

BYTES = [bytes([byte]) for byte in range(256)]


def file_of(ranks):
    return "".join(f"{b64encode(token).decode()} {rank}\n" for token, rank in ranks.items())


def both(tokens, pattern=r"\S+|\s+", specials=None):
    ranks = {token: rank for rank, token in enumerate(dict.fromkeys(tokens))}
    specials = specials or {}
    export = ranks_export(
        parse_ranks(file_of(ranks), "f"), pattern=pattern, special_tokens=specials
    )
    reference = tiktoken.Encoding(
        "f", pat_str=pattern, mergeable_ranks=ranks, special_tokens=specials
    )
    return reference, Codec(export)


def test_random_ranks_merge_as_in_tiktoken():
    for seed in range(150):
        random = Random(seed)
        sample = "".join(random.choices("aabé", k=60)).encode()
        starts = random.choices(range(len(sample)), k=40)
        tokens = [*BYTES, *(sample[start : start + random.randint(2, 5)] for start in starts)]
        random.shuffle(tokens)
        reference, core = both(tokens, random.choice([r"\S+|\s+", r"[aé]+", r"(?s).{1,90}"]))
        for length in (3, 12, 40, 400):
            text = "".join(random.choices("aabé ", [9, 9, 9, 9, length < 50], k=length))
            ids = reference.encode(text)
            assert public(core).encode(text)["ids"] == ids, (seed, text)
            assert core.decode(ids[1:]) == reference.decode(ids[1:])


def test_special_tokens_are_allowed_split_or_refused():
    reference, core = both(BYTES, specials={"<é>": 300, "<b>": 302})
    text = "a<é> <b>"
    ids = reference.encode(text, allowed_special="all")
    assert public(core).encode(text)["ids"] == ids
    assert core.decode(ids) == reference.decode(ids)
    assert public(core).encode(text, special_tokens="split")["ids"] == reference.encode_ordinary(
        text
    )
    assert public(core).encode(text, special_tokens={"<é>": "split"})["ids"] == reference.encode(
        text, allowed_special={"<b>"}, disallowed_special=()
    )
    with pytest.raises(TokplayError, match="<b> at offset 5"):
        public(core).encode(text, special_tokens={"<b>": "refuse"})
    with pytest.raises(TokplayError, match="301"):
        core.decode([301])


def test_invalid_bytes_decode_by_errors():
    reference, core = both(BYTES)
    ids = list("ಕ".encode() * 2)[:-1]
    for errors in ("replace", "ignore"):
        assert core.decode(ids, errors=errors) == reference.decode(ids, errors=errors)
    with pytest.raises(TokplayError, match="e0 b2"):
        core.decode(ids, errors="strict")


def test_a_missing_byte_is_named():
    with pytest.raises(TokplayError, match="0x62"):
        public(both([b"a"])[1]).encode("ab")


@pytest.mark.parametrize(
    ("text", "message"),
    [("YQ== 0\nYg", "Line 2"), ("YQ== 0\nYg== 0", "rank of line 1"), ("YQ== -1", "whole number")],
)
def test_a_broken_line_is_named(text, message):
    with pytest.raises(TokplayError, match=message):
        parse_ranks(text, "f")


@given(st.lists(st.binary(min_size=1, max_size=5), min_size=1, unique=True), st.data())
def test_the_reader_gives_the_ranks_or_our_own_error(tokens, data):
    ranks = {token: rank for rank, token in enumerate(tokens)}
    text = file_of(ranks)
    assert parse_ranks(text.replace("\n", "\r\n\r\n"), "f") == ranks
    at = data.draw(st.integers(0, len(text)))
    damaged = text[:at] + data.draw(st.text(max_size=3)) + text[at + 1 :]
    with suppress(TokplayError):
        assert len(parse_ranks(damaged, "f")) == len(damaged.split()) // 2
