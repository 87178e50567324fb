import pytest

from tests.support.codecs import load_codec
from tests.support.families import load_family
from tokplay_core.errors import TokplayError
from tokplay_core.page.vision import describe, from_parts, tagged


@pytest.fixture(scope="module")
def qwen():
    return load_family("qwen-vl")


def test_typed_parts_become_the_prompt(qwen):
    parts = [
        {"image": "ಮನೆ.png"},
        {"text": "<img>typed.png</img><img></img>"},
        {"ref": "roof", "box": "(1,2),(30,40); 5 6 7 8"},
        {"ref": "", "box": "[0, 0, 9, 9]"},
    ]
    text = (
        "Picture 1: <img>ಮನೆ.png</img>\n<img>typed.png</img><img></img>"
        "<ref>roof</ref><box>(1,2),(30,40)</box><box>(5,6),(7,8)</box><box>(0,0),(9,9)</box>"
    )
    prompt = from_parts(qwen.tokenizer, parts)
    expected = qwen.reference.encode(text, add_special_tokens=True)
    assert (prompt["tokens"]["text"], prompt["tokens"]["ids"]) == (text, expected.ids)
    assert prompt["decoded"] == qwen.reference.decode(expected.ids, skip_special_tokens=False)
    assert prompt["restored"] == text
    firsts = [at + 1 for at, token in enumerate(expected.tokens) if token == "<img>"]
    assert prompt["images"] == [{"first": first, "count": 256} for first in firsts]


@pytest.mark.parametrize(
    "box", ["", "1, 2, 3", "1, 2, 3, 4.5", "1, 2, 3, x", "1 2 3 " + "9" * 5000]
)
def test_a_bad_box_names_its_part(qwen, box):
    with pytest.raises(TokplayError, match="Part 2 needs four whole numbers"):
        from_parts(qwen.tokenizer, [{"text": "a"}, {"box": box}])


def test_the_kind_of_prompt_follows_the_tokenizer(qwen):
    assert describe(qwen.tokenizer)["kind"] == "qwen-vl"
    assert describe(load_codec("gpt2"))["kind"] is None
    florence = describe(load_codec("florence-2"))
    assert (florence["kind"], len(florence["tags"])) == ("florence-2", 24)


def test_what_only_looks_like_a_tag_is_named():
    prompt = tagged(load_codec("florence-2"), "<OD><od><loc_999><loc_1000><OD>")
    assert (prompt["plain"], prompt["locations"]) == (["<OD>", "<loc_1000>"], 1)
