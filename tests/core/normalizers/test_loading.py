"""Reading a normalizer's JSON."""

import json
from base64 import b64decode
from random import Random

import pytest
from tokenizers import normalizers

from tests.support.normalizer_cases import SPECS, tricky_texts
from tests.support.normalizers import Pair, precompiled, replace, sequence, traced
from tokplay_core.errors import TokplayError, UnsupportedError
from tokplay_core.pipeline.normalizers.registry import NORMALIZERS, build_normalizer


def test_every_normalizer_of_the_library_is_here_and_tested():
    in_library = {kind.__name__ for kind in normalizers.Normalizer.__subclasses__()}
    assert NORMALIZERS.keys() - {"LlamaBertNormalizer", "LongestRule"} == in_library
    assert {spec["type"] for spec in SPECS.values()} == in_library


@pytest.mark.parametrize("old_type", [{}, {"type": "Unheard"}, {"type": None}])
@pytest.mark.parametrize("name", ["bert", "strip-True-False", "llama", "replace-spaces", "prepend"])
def test_old_files_are_recognised_by_their_fields(name, old_type):
    pair = Pair({key: value for key, value in SPECS[name].items() if key != "type"} | old_type)
    assert pair.ours.name == json.loads(pair.library.to_str())["normalizer"]["type"]
    pair.check("  Héllo  中 ")


def test_bert_under_its_short_name():
    Pair(SPECS["bert"] | {"type": "Bert"}).check("Héllo")


def test_steps_are_flattened_and_named():
    normalizer = build_normalizer(sequence(SPECS["NFC"], SPECS["llama"], sequence()))
    assert [step.name for step in normalizer.steps()] == ["NFC", "Prepend", "Replace"]


def test_an_unknown_type_is_named():
    with pytest.raises(UnsupportedError, match="'Uppercase'"):
        build_normalizer(sequence({"type": "Uppercase"}))


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ({}, '"type"'),
        ({"type": ["NFC"]}, '"type"'),
        (sequence("NFC"), '"type"'),
        ({"type": "Sequence"}, "'normalizers' is missing"),
        ({"type": "Strip", "strip_left": True}, "'strip_right' is missing"),
        ({"type": "Prepend", "prepend": 1}, "'prepend' should be str"),
        (SPECS["bert"] | {"lowercase": "yes"}, "'lowercase' should be bool"),
        (replace("x"), "Replace is malformed"),
        (replace("x", String=None), "Replace is malformed"),
        (replace("x", String=5), "'String' should be str"),
        ({"type": "Precompiled", "precompiled_charsmap": None}, "is missing"),
        ({"type": "Precompiled", "precompiled_charsmap": "?!"}, "Precompiled is malformed"),
        (precompiled(b""), "empty or cut off"),
        (precompiled(b"\xff\xff\xff\xff1234"), "empty or cut off"),
        (precompiled(b"\4\0\0\0\0\0\0\0\xff"), "Precompiled is malformed"),
    ],
)
def test_a_malformed_normalizer_is_refused(spec, cause):
    with pytest.raises(TokplayError, match=cause):
        build_normalizer(spec)


def damage(charsmap, random):
    data = bytearray(charsmap)
    in_use = [at for at in range(len(data)) if data[at] not in (0, 0x80)]
    for at in random.sample(in_use, 3):
        data[at + random.randrange(2)] ^= 1 << random.randrange(8)
    return data[: random.choice([None, None, None, -5, random.randrange(len(data))])]


@pytest.mark.parametrize("count", [120, pytest.param(3000, marks=pytest.mark.exhaustive)])
def test_a_damaged_charsmap_gives_the_librarys_result_or_our_error(count):
    charsmap = b64decode(SPECS["clusters-only"]["precompiled_charsmap"])
    text = "a\u0301 \u0301\r\nb" + "".join(tricky_texts(10))
    refused = 0
    for seed in range(count):
        spec = precompiled(damage(charsmap, Random(seed)))
        try:
            result = traced(build_normalizer(spec), text)
        except TokplayError:
            refused += 1
        else:
            assert result == Pair(spec).expected(text)
    assert 0 < refused < count
