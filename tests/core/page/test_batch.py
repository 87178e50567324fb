import pytest

from tests.support.codecs import load_codec
from tests.support.samples import small_ranks
from tests.support.screen import reference
from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError
from tokplay_core.formats.dropped import read_dropped
from tokplay_core.page import batch
from tokplay_core.work import finish

LINES = ["Hi", "  a longer line\u2028with a separator in it", "four more words here"]
TEXT = f"\n{LINES[0]}\r\n \t\n{LINES[1]}\r{LINES[2]}\n"


def grid(*arguments, **options):
    return finish(batch.grid(*arguments, **options))


@pytest.fixture(scope="module")
def bert():
    return load_codec("bert")


@pytest.mark.parametrize("padding", [False, "longest", "max_length"])
@pytest.mark.parametrize("truncation", [False, True])
@pytest.mark.parametrize("side", ["left", "right"])
def test_the_grid_is_the_references(bert, padding, truncation, side):
    options = {"padding": padding, "truncation": truncation, "padding_side": side}
    length = 6 if truncation or padding == "max_length" else None
    expected = reference("bert")(LINES, max_length=length, **options)
    strategy = "longest_first" if options.pop("truncation") else None
    found = grid(bert, TEXT, max_length=6, strategy=strategy, **options)
    assert found["batch"] == dict(expected)
    assert found["length"] == max(map(len, expected.input_ids))
    assert found["padding"] == sum(mask.count(0) for mask in expected.attention_mask)
    whole = reference("bert")(LINES).input_ids
    kept = map(sum, expected.attention_mask)
    assert found["lost"] == [len(row) - count for row, count in zip(whole, kept, strict=True)]


def test_no_lines_make_an_empty_grid(bert):
    found = grid(bert, " \n", padding="max_length")
    assert (found["batch"]["input_ids"], found["length"]) == ([], 0)


def test_a_tokenizer_with_nothing_to_pad_with_still_gives_its_rows():
    export = read_dropped({"own.tiktoken": small_ranks().encode()}, pattern=".")
    found = grid(Codec(export), "a\nbc")
    assert found["batch"]["input_ids"] == [[97], [98, 99]]
    assert "not padded" in found["notes"][0]


def test_a_grid_too_large_to_show_is_refused_before_it_is_made(bert):
    with pytest.raises(TokplayError, match="smaller maximum length"):
        grid(bert, "a\nb", padding="max_length", max_length=10**9)


def test_one_question_is_paired_with_every_passage_and_windowed(bert):
    options = {"max_length": 9, "stride": 1}
    expected = reference("bert")(
        ["Why?"] * 3,
        LINES,
        truncation="only_second",
        padding=True,
        return_overflowing_tokens=True,
        **options,
    )
    found = grid(bert, "Why?", second=TEXT, strategy="only_second", windows=True, **options)
    assert found["batch"] == dict(expected)
    assert found["sequences"] == [
        [-1 if text is None else text for text in row.sequence_ids] for row in expected.encodings
    ]
    assert not any(found["lost"])


def test_line_n_is_paired_with_line_n(bert):
    expected = reference("bert")(["q1", "q3"], ["p1", "p3"], padding=True)
    assert grid(bert, "q1\n\nq3\n\n", second="p1\r\n \r\np3")["batch"] == dict(expected)


@pytest.mark.parametrize(
    ("text", "second", "message"),
    [
        ("q1\n\nq3", "p1\np2\n", "Line 2 of the second box has no partner in the first"),
        ("q1\nq2\nq3", "p1\np2", "Line 3 of the first box"),
        ("q1\nq2\nq3", "\n\np3", "Line 1 of the first box"),
        ("", "p1", "Line 1 of the second box"),
    ],
)
def test_a_line_without_a_partner_is_named(bert, text, second, message):
    with pytest.raises(TokplayError, match=message):
        grid(bert, text, second=second)


def test_there_must_be_a_second_text_to_truncate(bert):
    with pytest.raises(TokplayError, match="no second text"):
        grid(bert, TEXT, strategy="only_second")


def test_no_maximum_length_means_no_limit(bert):
    found = grid(bert, "word " * 600, max_length=None, padding="max_length")
    assert found["batch"] == dict(reference("bert")(["word " * 600], verbose=False))


def test_type_ids_come_only_for_a_model_that_takes_them():
    found = grid(load_codec("gpt2"), "a", second="b")
    assert found["batch"] == dict(reference("gpt2")(["a"], ["b"]))


def test_a_length_below_the_special_tokens_is_explained(bert):
    assert "the 3 special tokens" in grid(bert, "a", second="b", max_length=2)["notes"][0]
    assert grid(bert, "a", second="b", max_length=3)["notes"] == []
    assert grid(bert, "a", second="b", max_length=2, add_special_tokens=False)["notes"] == []
