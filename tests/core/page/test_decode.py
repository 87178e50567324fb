import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.codecs import load_codec
from tests.support.screen import reference
from tokplay_core.page import decode
from tokplay_core.page.decode import differences, example
from tokplay_core.work import finish


def read(*arguments, **options):
    return finish(decode.read(*arguments, **options))


@pytest.fixture(scope="module")
def gpt2():
    return load_codec("gpt2")


def test_labels_leave_a_mark_and_strays_are_named(gpt2):
    reading = read(gpt2, "[[-100, 15496, 50257], [-1, 995, -100]]")
    hello, world = reference("gpt2").decode([[15496], [995]])
    assert [row["text"] for row in reading["rows"]] == [f"[-100 × 1]{hello}", f"{world}[-100 × 1]"]
    assert (reading["count"], reading["labels"], reading["highestId"]) == (6, 2, 50256)
    assert reading["strays"] == [
        {"id": 50257, "row": 0, "position": 2},
        {"id": -1, "row": 1, "position": 0},
    ]


def test_the_two_sides_of_a_gap_are_not_joined(gpt2):
    encode = reference("gpt2").encode
    ids = [*encode(" hel"), -100, -100, *encode("lo"), *encode(" hel"), *encode("lo")]
    (row,) = read(gpt2, str(ids))["rows"]
    assert row["text"] == " hel[-100 × 2]lo hello"
    assert row["differences"] == [{"from": 4, "to": 6, "again": encode(" hello")}]


def test_a_faulty_list_leaves_the_others_to_choose_from(gpt2):
    text = "input_ids: [15496]\nlabels: [1, ..., 2]"
    reading = read(gpt2, text, name="labels")
    assert (reading["names"], reading["rows"]) == (["input_ids", "labels"], [])
    assert "not printed" in reading["problem"]
    assert read(gpt2, text, name="gone")["name"] == "input_ids"


def test_skipping_special_tokens_is_no_difference(gpt2):
    (row,) = read(gpt2, "15496 50256", skip_special_tokens=True)["rows"]
    assert row["text"] == reference("gpt2").decode([15496, 50256], skip_special_tokens=True)
    assert row["differences"] == []


def test_a_word_cut_otherwise_is_one_difference(gpt2):
    encode = reference("gpt2").encode
    ids = [*encode("We say"), *encode(" hel"), *encode("lo"), *encode(" to you")]
    (row,) = read(gpt2, str(ids))["rows"]
    assert row["differences"] == [{"from": 2, "to": 4, "again": encode(" hello")}]


@pytest.mark.parametrize("name", ["gpt2", "bert"])
def test_each_example_shows_its_point(name):
    tokenizer = load_codec(name)
    tensor, rows, labels, cuts = (
        read(tokenizer, example(tokenizer, form)) for form in ("tensor", "rows", "labels", "cuts")
    )
    assert tensor["rows"][0]["ids"] == reference(name).encode("Hello, how are you today?")
    assert len(rows["rows"]) == 2
    assert labels["labels"]
    assert cuts["rows"][0]["differences"]


def patched(old, new):
    result = list(old)
    for start, end, new_start, new_end in reversed(list(differences(old, new))):
        assert old[start:end] != new[new_start:new_end]
        result[start:end] = new[new_start:new_end]
    return result


@given(st.lists(st.integers(0, 3)), st.lists(st.integers(0, 3)))
def test_the_differences_turn_one_row_into_the_other(old, new):
    assert patched(old, new) == new


@pytest.mark.parametrize("lengths", [(1000, 0), (0, 1000), (1000, 700)])
def test_rows_that_never_agree_again(lengths):
    old, new = [1] * lengths[0], [2] * lengths[1]
    assert patched(old, new) == new


@pytest.mark.parametrize("family", ["gpt2", "bert"])
def test_long_runs_of_padding_are_folded_for_the_screen_alone(family):
    expected = reference(family)
    pad = expected.pad_token or expected.eos_token
    hello = expected.encode("hello", add_special_tokens=False)
    padded, short = ([*hello, *[expected.convert_tokens_to_ids(pad)] * n] for n in (500, 3))
    first, second = read(load_codec(family), str([padded, short]))["rows"]
    assert first["text"] == expected.decode(padded)
    assert first["folded"].replace(" [", "[") == f"hello[{pad} × 500]"
    assert "folded" not in second
