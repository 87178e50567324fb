"""Florence-2's additions to BART's vocabulary."""

import pytest

import tokplay

FIRST = "<od> </od> <ocr> </ocr>"
LAST = """
    <cap> </cap> <ncap> </ncap> <dcap> </dcap> <grounding> </grounding> <seg> </seg> <sep>
    <region_cap> </region_cap> <region_to_desciption> </region_to_desciption>
    <proposal> </proposal> <poly> </poly> <and>
"""


@pytest.fixture(scope="module")
def florence():
    return tokplay.load("florence-2")


def test_tags_are_numbered_in_the_models_order(florence):
    tags = [*FIRST.split(), *(f"<loc_{n}>" for n in range(1000)), *LAST.split()]
    assert florence.encode("".join(tags))["ids"] == [0, *range(50265, 51289), 2]


def test_sizes_and_roles(florence):
    info = florence.info()
    assert (info["vocabSize"], info["baseVocabSize"], info["addedTokens"]) == (51289, 50265, 1024)
    assert len(info["specialTokens"]) == 1029
    assert [info["roles"][role]["id"] for role in ("bos", "pad", "eos")] == [0, 1, 2]


def test_a_task_prompt_is_ordinary_text(florence):
    rows = florence.batch(["<OD>", "car<loc_52><loc_333>"])["input_ids"]
    assert florence.decode_batch(rows, skip_special_tokens=True) == ["<OD>", "car"]
    assert florence.decode(rows[1]) == "<s>car<loc_52><loc_333></s>"
