"""Qwen-VL's own rules, on its real ranks."""

import json
import re

import pytest
from hypothesis import given

from tests.support.codecs import public
from tests.support.families import load_family
from tests.support.texts import any_text
from tests.support.vocabularies import tokenizer_json
from tokplay import TokplayError
from tokplay.references.base import LibraryError
from tokplay.verification.compare import difference
from tokplay_core.formats.well_known_ranks import QWEN_PATTERN
from tokplay_core.pipeline import Options

END, IMG, IMG_END, PAD = 151643, 151857, 151858, 151859
PARTS = [
    {"image": "a/ಮನೆ.png"},
    {"image": "b.jpg"},
    {"text": "Find it: "},
    {"ref": "roof", "box": [[1, 2, 30, 40], [5, 6, 7, 8]]},
    {"box": [[0, 0, 9, 9]]},
]
PROMPT = (
    "Picture 1: <img>a/ಮನೆ.png</img>\nPicture 2: <img>b.jpg</img>\nFind it: "
    "<ref>roof</ref><box>(1,2),(30,40)</box><box>(5,6),(7,8)</box><box>(0,0),(9,9)</box>"
)


@pytest.fixture(scope="module")
def family():
    return load_family("qwen-vl")


@pytest.fixture
def qwen(family):
    return family.tokenizer


def test_the_pattern_is_qwen2s():
    steps = json.loads(tokenizer_json("qwen2").read_bytes())["pre_tokenizer"]["pretokenizers"]
    assert steps[0]["pattern"]["Regex"] == QWEN_PATTERN


def test_special_tokens_follow_the_ranks(qwen):
    tags = "<ref> </ref> <box> </box> <quad> </quad> <img> </img> <imgpad>"
    names = ["<|endoftext|>", "<|im_start|>", "<|im_end|>"]
    names += [f"<|extra_{n}|>" for n in range(205)] + tags.split()
    info = public(qwen).info()
    assert info["specialTokens"] == [{"token": t, "id": n} for n, t in enumerate(names, END)]
    assert (info["vocabSize"], info["baseVocabSize"]) == (151860, END)
    assert info["roles"]["pad"]["id"] == END


@pytest.mark.parametrize("path", ["", "é/ಕ.png", "x" * 256])
def test_a_path_becomes_its_byte_values_padded_to_256(qwen, path):
    data = path.encode()
    encoding = public(qwen).encode(f"<img>{path}</img>")
    assert encoding["ids"] == [IMG, *data, *[PAD] * (256 - len(data)), IMG_END]
    assert set(encoding["offsets"][1 + len(data) : -1]) <= {(0, 0)}


@pytest.mark.parametrize(
    "text", ["ab <img>" + "é" * 129 + "</img>", "ab <img>open", "ab <img>x<ref>y</img>"]
)
def test_a_bad_image_is_refused_with_its_place(qwen, text):
    with pytest.raises(TokplayError, match="at offset 3"):
        public(qwen).encode(text)


def test_a_stray_closing_tag_is_allowed(qwen):
    assert public(qwen).encode("</img>")["ids"] == [IMG_END]


def test_nfc_comes_before_special_tokens(qwen):
    assert (
        qwen.decode(public(qwen).encode("<ref>\u0338")["ids"], skip_special_tokens=True) == "<ref≯"
    )


@given(any_text(["<img>", "</img>", "<img>e\u0301</img>", "<ref>", "<imgpad>", "\u0338"]))
def test_images_among_any_text(family, text):
    try:
        assert difference(family.tokenizer, family.reference, text) is None
    except LibraryError:
        with pytest.raises(TokplayError):
            public(family.tokenizer).encode(text)


def test_parts_survive_a_round_trip_only_when_restored(qwen):
    assert public(qwen).from_parts(PARTS) == PROMPT
    garbled = qwen.decode(public(qwen).encode(PROMPT)["ids"])
    assert "b.jpg" not in garbled
    assert public(qwen).restore_images(garbled, PARTS) == PROMPT
    with pytest.raises(TokplayError, match=r"2 image.*1 image"):
        public(qwen).restore_images(garbled, PARTS[1:])


@pytest.mark.parametrize("part", [{"audio": "a.wav"}, {}, "text", {"box": [[1, 2, 3]]}])
def test_any_other_part_is_an_error(qwen, part):
    with pytest.raises(TokplayError, match="Part 2"):
        public(qwen).from_parts([{"text": "a"}, part])


def test_special_tokens_are_split_or_refused_all_or_by_name(family, qwen):
    text = "<|im_start|>a<ref>b"
    encode = family.reference.encoding.encode
    assert public(qwen).encode(text, special_tokens="split")["ids"] == encode(
        text, disallowed_special=()
    )
    assert public(qwen).encode(text, special_tokens={"<ref>": "split"})["ids"] == encode(
        text, allowed_special={"<|im_start|>"}, disallowed_special=()
    )
    for mode, name in [("refuse", "<|im_start|>"), ({"<ref>": "refuse"}, "<ref>")]:
        with pytest.raises(TokplayError, match=re.escape(name)):
            public(qwen).encode(text, special_tokens=mode)


def test_skipping_drops_every_id_from_the_end_token_up(family, qwen):
    ids = [END - 1, *range(END, PAD + 1)]
    assert qwen.decode(ids, skip_special_tokens=True) == family.reference.encoding.decode(ids[:1])


def test_invalid_utf8_decodes_by_errors(family, qwen):
    encoding = family.reference.encoding
    ids = [encoding.encode_single_token(byte) for byte in (b"a", b"\xe0", b"b")]
    assert qwen.decode(ids) == "a\ufffdb"
    assert qwen.decode(ids, errors="ignore") == "ab"
    with pytest.raises(TokplayError, match="UTF-8"):
        qwen.decode(ids, errors="strict")


def test_the_config_renames_tags():
    qwen = load_family("qwen-vl", tags={"<img>": "<image>", "</img>": "</image>"}).tokenizer
    prompt = public(qwen).from_parts([{"image": "a"}])
    assert prompt == "Picture 1: <image>a</image>\n"
    assert public(qwen).encode(prompt)["ids"][-259:-1] == [IMG, 97, *[PAD] * 255, IMG_END]
    assert qwen.token_to_id("<img>") is None


def test_each_image_copies_only_its_own_share_of_the_tokens(qwen):
    """Time would be quadratic if every slice went through all the special tokens."""
    lookups = 0

    class Counting(dict):
        def __contains__(self, key):
            nonlocal lookups
            lookups += 1
            return super().__contains__(key)

    text = "<img>a</img>" * 500
    body, _ = qwen.pipeline.encoder.encode(qwen.pipeline.segments(text, Options()))
    body.spellings = Counting(body.spellings)
    assert len(qwen.pipeline.post_step.apply(body, text)) == 500 * 258
    assert 0 < lookups <= 2 * len(body)


def test_too_many_images_are_refused_before_their_spans_are_made(qwen, monkeypatch):
    monkeypatch.setattr("tokplay_core.encoding.MAX_RESULT_TOKENS", 1000)
    monkeypatch.setattr(qwen.pipeline.post_step, "_span", None)
    with pytest.raises(TokplayError, match="1,032 tokens, and the limit is 1,000"):
        public(qwen).encode("<img>a</img>" * 4)
