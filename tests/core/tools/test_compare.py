from array import array

import pytest

from tests.support.screen import reference
from tokplay_core.tools.compare import disagreements


def disputed(text, *offsets):
    columns = [span[side] for spans in offsets for side in (0, 1) for span in spans]
    found = disagreements(text, list(map(len, offsets)), array("i", columns).tobytes())
    return [text[start:end] for start, end in zip(found["starts"], found["ends"], strict=True)]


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
