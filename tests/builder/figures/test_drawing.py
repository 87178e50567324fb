"""A figure as the build draws it."""

import pytest

from tokplay import load


@pytest.mark.parametrize(("words", "count"), [(1, "1 token"), (1200, "1,200 tokens")])
def test_the_count_is_written_alike_as_text_and_as_html(project, words, count):
    figure = load(project / "words.json").show(" ".join(["one"] * words))
    number, noun = count.split()
    assert f", {count}:" in repr(figure)
    assert f'>{number}</span> <span id="tokens-noun">{noun}<' in figure._repr_html_()
