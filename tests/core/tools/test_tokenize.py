import pytest

import tokplay
from tests.support.screen import reference
from tokplay_core.errors import TokplayError
from tokplay_core.limits import MAX_TEXT_CHARACTERS
from tokplay_core.tools.tokenize import read_text, review


@pytest.fixture(scope="module")
def bert():
    return tokplay.load("bert")


@pytest.mark.parametrize("skip", [False, True])
def test_the_decoded_text_is_the_references(bert, skip):
    ids = reference("bert").encode("Héllo, [MASK] 🙂")
    decoded = review(bert, "Héllo, [MASK] 🙂", skip_special_tokens=skip)["decoded"]
    assert decoded == reference("bert").decode(ids, skip_special_tokens=skip)


@pytest.mark.parametrize(
    ("text", "change"),
    [
        ("the same", None),
        ("", None),
        ("a Word Here", {"at": 2, "typed": "W", "decoded": "w"}),
        ("two  spaces", {"at": 4, "typed": " ", "decoded": ""}),
        ("line end\n", {"at": 8, "typed": "\n", "decoded": ""}),
        ("a+b", {"at": 1, "typed": "+", "decoded": " + "}),
        ("A" * 30, {"at": 0, "typed": "A" * 16 + "…", "decoded": "a" * 16 + "…"}),
    ],
)
def test_the_first_change_in_a_round_trip(bert, text, change):
    assert review(bert, text)["change"] == change


def test_a_start_token_is_doubled_only_when_the_template_adds_one(bert):
    assert review(bert, "[CLS] hi")["doubled"] == "[CLS]"
    assert review(bert, "[CLS] hi", add_special_tokens=False)["doubled"] is None
    assert review(bert, "[CLS] hi", special_tokens="split")["doubled"] is None
    assert review(bert, "hi [CLS]")["doubled"] is None


def test_a_file_past_the_limit_is_refused_by_name():
    with pytest.raises(TokplayError, match=r"big\.txt has 10,000,001 characters"):
        read_text(b"a" * (MAX_TEXT_CHARACTERS + 1), "big.txt")
