import pytest

import tokplay
from tests.support.samples import small_ranks
from tests.support.screen import reference
from tokplay_core.errors import TokplayError
from tokplay_core.formats.dropped import read_dropped
from tokplay_core.tokenizer import Tokenizer
from tokplay_core.tools.batch import grid

LINES = ["Hi", "  a longer line\u2028with a separator in it", "four more words here"]
TEXT = f"\n{LINES[0]}\r\n \t\n{LINES[1]}\r{LINES[2]}\n"


@pytest.fixture(scope="module")
def bert():
    return tokplay.load("bert")


@pytest.mark.parametrize("padding", [False, "longest", "max_length"])
@pytest.mark.parametrize("truncation", [False, True])
@pytest.mark.parametrize("side", ["left", "right"])
def test_the_grid_is_the_references(bert, padding, truncation, side):
    options = {"padding": padding, "truncation": truncation, "padding_side": side}
    length = 6 if truncation or padding == "max_length" else None
    expected = reference("bert")(LINES, max_length=length, return_token_type_ids=False, **options)
    found = grid(bert, TEXT, max_length=6, **options)
    assert found["batch"] == dict(expected)
    assert found["length"] == max(map(len, expected.input_ids))
    assert found["padding"] == sum(mask.count(0) for mask in expected.attention_mask)
    whole = reference("bert")(LINES).input_ids
    kept = map(sum, expected.attention_mask)
    assert found["lost"] == [len(row) - count for row, count in zip(whole, kept, strict=True)]


def test_no_lines_make_an_empty_grid(bert):
    found = grid(bert, " \n", padding="max_length")
    assert (found["batch"], found["length"]) == ({"input_ids": [], "attention_mask": []}, 0)


def test_a_tokenizer_with_nothing_to_pad_with_still_gives_its_rows():
    export = read_dropped({"own.tiktoken": small_ranks().encode()}, pattern=".")
    found = grid(Tokenizer(export), "a\nbc")
    assert found["batch"]["input_ids"] == [[97], [98, 99]]
    assert "not padded" in found["note"]


def test_a_grid_too_large_to_show_is_refused_before_it_is_made(bert):
    with pytest.raises(TokplayError, match="smaller maximum length"):
        grid(bert, "a\nb", padding="max_length", max_length=10**9)
