from array import array

import pytest

from tests.support.screen import reference
from tokplay_core.page.compare import disagreements


def marked(kind, text, *lanes):
    """Each lane is a list of (start, end, id)."""
    columns = [token[part] for tokens in lanes for part in range(3) for token in tokens]
    found = disagreements(text, list(map(len, lanes)), array("i", columns).tobytes())[kind]
    return [text[start:end] for start, end in zip(found["starts"], found["ends"], strict=True)]


def disputed(text, *offsets):
    return marked("cuts", text, *([(*span, 0) for span in spans] for spans in offsets))


def offsets_of(family, text):
    return reference(family)(text, return_offsets_mapping=True)["offset_mapping"]


@pytest.mark.parametrize(
    ("families", "text", "places"),
    [
        (["gpt2", "bert"], "the cat sat", []),
        (["gpt2", "bert"], "", []),
        (["gpt2", "bert"], "I don't count tokens", ["'t", "tokens"]),
        (["gpt2", "bert"], "one\ntwo", ["\n"]),
        (["gpt2", "bert"], "🙂 and ಕ", ["🙂", " ", "ಕ"]),
        # The same vocabulary, with spaces trimmed from the offsets and a template around.
        (["gpt2", "roberta"], " def f():\n\n    return  ಕ 🙂 ", []),
        (["gpt2", "roberta", "bert"], "count tokens", ["tokens"]),
    ],
)
def test_places_where_the_references_disagree(families, text, places):
    assert disputed(text, *(offsets_of(family, text) for family in families)) == places


def test_overlapping_tokens_make_one_place_and_neighbours_two():
    assert disputed("abcd", [(0, 2), (2, 4)], [(0, 1), (1, 3), (3, 4)]) == ["abcd"]
    assert disputed("abcd", [(0, 2), (2, 4)], [(0, 1), (1, 2), (2, 3), (3, 4)]) == ["ab", "cd"]


def test_offsets_past_the_end_are_survived():
    assert disputed("ab", [(0, 2)], [(0, 1), (1, 5)]) == ["ab"]


def test_tokens_that_are_cut_alike_but_have_other_ids():
    old = [(0, 0, 1), (0, 1, 5), (1, 3, 6), (3, 5, 7), (5, 8, 8)]
    new = [(0, 0, 2), (0, 1, 5), (1, 3, 7), (3, 5, 6), (5, 7, 8), (7, 8, 9)]
    assert marked("ids", "a b c de", old, new) == ["b", "c"]
    assert marked("ids", "a b c de", old, old) == []
    assert marked("ids", "a b c de", old, old, new) == ["b", "c"]


def test_a_token_inside_a_disputed_place_is_not_counted_as_renumbered():
    assert marked("ids", "ab", [(0, 1, 1), (1, 2, 2)], [(0, 1, 3), (0, 2, 4)]) == []
