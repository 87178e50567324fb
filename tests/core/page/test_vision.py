from unittest.mock import MagicMock, patch

import pytest

from tests.support.codecs import load_codec
from tests.support.families import load_family
from tests.support.processors import model_files
from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError
from tokplay_core.formats.dropped import read_dropped
from tokplay_core.page.vision import describe, from_parts, lay_out, shapes, tagged
from tokplay_core.presets.florence import SENTENCES, sentence_for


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
    prompt = tagged(load_codec("florence-2"), "<OB><od><loc_999><loc_1000><OB>")
    assert (prompt["plain"], prompt["locations"]) == (["<OB>", "<loc_1000>"], 1)


def test_task_prompts_become_the_processors_sentences():
    from transformers import Florence2Processor

    with patch.object(Florence2Processor, "check_argument_for_proper_class"):
        processor = Florence2Processor(MagicMock(), MagicMock())
    assert SENTENCES.keys() == processor.tasks_answer_post_processing_type.keys()
    for prompt in (task + rest for task in SENTENCES for rest in ("", " a {red} car ")):
        try:
            (expected,) = processor._construct_prompts(prompt)
        except ValueError:
            with pytest.raises(TokplayError, match="refuses anything beside"):
                sentence_for(prompt)
        else:
            assert sentence_for(prompt) == expected


def locations(*numbers):
    return "".join(f"<loc_{number}>" for number in numbers)


def test_the_shapes_in_florences_output():
    florence, output = load_codec("florence-2"), f"</s><s>STOP{locations(*range(8))}</s>"
    two_boxes = [("STOP", "box", [0, 1, 2, 3]), ("STOP", "box", [4, 5, 6, 7])]
    for task, expected in [
        ("<OD>", two_boxes),
        ("<OCR_WITH_REGION>", [("STOP", "outline", [*range(8)])]),
    ]:
        assert [tuple(it.values()) for it in shapes(florence, task, output)["shapes"]] == expected
    found = shapes(florence, "", f"a{locations(1, 2, 3, 1000)}b{locations(1, 2, 3)}")
    assert found["shapes"] == []
    assert "1000 is out of range" in found["notes"][0]
    assert "cut off" in found["notes"][1]


def test_the_shapes_in_qwens_output(qwen):
    output = (
        "<ref> dog</ref><box>(1,2),(3,4)</box><box>(5,6),(7,1000)</box> or <box>(1,1),(2,2)</box>"
    )
    found = shapes(qwen.tokenizer, "<box>(0,0),(1920,1080)</box>", output)
    assert [it["label"] for it in found["shapes"]] == ["dog", "dog", ""]
    assert "1920 is out of range" in found["notes"][0]


def test_llava_nexts_row_ends_belong_to_no_cell():
    size = {"width": 1920, "height": 1080}
    found = lay_out(Codec(read_dropped(model_files("llava-next"))), "Hi", size, size)
    overview, tiles = found["grids"]
    assert overview["tokens"] == found["positions"][:576]
    assert (tiles["columns"], tiles["rows"], len(tiles["tokens"])) == (48, 28, 48 * 28)
    assert tiles["tokens"][47:49] == [found["positions"][576 + at] for at in (47, 49)]
