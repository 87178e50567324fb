"""Reading figures out of Markdown."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown import markdown

from tokplay import TokplayError
from tokplay.figures.fences import FenceExtension
from tokplay.figures.figure import MAX_CHARACTERS, OPTIONS, Figure


def convert(source, *extensions):
    figures = []

    def draw(fence, first):
        figures.append(fence.figure())
        return "<first>" if first else "<later>"

    return markdown(source, extensions=[*extensions, FenceExtension(draw)]), figures


@pytest.mark.parametrize("fences", ["fenced_code", "pymdownx.superfences"])
@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("```tokplay\n\t*a*  \n   \n <b>&amp;\n\n```", "\t*a*  \n   \n <b>&amp;\n"),
        ("Before\r\n```tokplay\r\na\r\nb\r\n```\r\nAfter", "a\nb"),
        ("~~~ tokplay\n```\n~~~~", "```"),
        ("````tokplay\n```python\n```\n````", "```python\n```"),
        ("```tokplay\n```", ""),
        ("- item\n\n    ```tokplay\n     a\n\n    b\n    ```\n- next", " a\n\nb"),
        ("- ```tokplay\n   a\n  ```\n- next", " a"),
        ("- ```tokplay\n    a\n    ```", "a"),
        ("> 10. ```tokplay\n>     a\n>     ```", "a"),
        ("Note[^long]\n\n[^long]: ```tokplay\n    a\n    ```", "a"),
        ("- ```python\n  x\n  ```\n\n```tokplay\na\n```\n\n  ```\n  y\n  ```", "a"),
        ("A <prefix> or <pre-x>.\n\n```tokplay\na\n```\n\n    code", "a"),
        ("1. item\n   ```tokplay\n   a\n   ```", "a"),
        ("Note[^1]\n\n[^1]: See\n\n    ```tokplay\n    a\n    ```", "a"),
        ("!!! note\n    ```tokplay\n    a\n    ```", "a"),
        ("> ```tokplay\n> a\n>\n> > b\n> ```", "a\n\n> b"),
        ('<div markdown="1">\n```tokplay\na\n```\n</div>', "a"),
        ("> ```python\n> x\n> ```\n\n```tokplay\na\n```", "a"),
    ],
)
def test_the_text_is_what_stands_between_the_fences(source, text, fences):
    html, figures = convert(source, fences, "admonition", "footnotes", "md_in_html", "toc")
    assert [figure.text for figure in figures] == [text]
    assert html.count("<first>") == 1
    assert "tokplay" not in html


@pytest.mark.parametrize(
    "source",
    [
        "````markdown\n```tokplay\n<a>\n```\n````",
        "Indented code:\n\n    ```tokplay\n    <a>\n    ```",
        "<!--\n```tokplay\n<a>\n```\n-->",
    ],
)
def test_a_quoted_figure_stays_as_written(source):
    html, figures = convert(source, "fenced_code")
    assert figures == []
    assert "```tokplay\n&lt;a&gt;\n```" in html


def test_other_languages_are_left_alone():
    source = "```tokplay-config\na\n```\n\n```tokplay``` is inline."
    assert convert(source, "fenced_code") == (markdown(source, extensions=["fenced_code"]), [])


def test_options():
    html, figures = convert(
        '```tokplay tokenizer="a=my files\\b.json" count=2 view=ids readonly escapes\n'
        r"\x20a\r\n\t\\n\u00A0\U0001F600"
        "\n```\n```tokplay add-special-tokens=false\n\\n\n```"
    )
    assert figures == [
        Figure(" a\r\n\t\\n\xa0😀", "a=my files\\b.json", (2,), "ids", readonly=True),
        Figure("\\n", add_special_tokens=False),
    ]
    assert html.split() == ["<first>", "<later>"]


@pytest.mark.parametrize(
    ("options", "text", "message"),
    [
        ("tokeniser=gpt2", "a", 'Did you mean "tokenizer"'),
        ("gpt2", "a", "Choose from: tokenizer, count"),
        ("tokenizer", "a", "needs a value"),
        ("count=two", "a", "number of tokens"),
        ("count=1 count=2", "a", "given twice"),
        ("with=bert count=2", "a", "for each tokenizer, such as 3,4"),
        ("tool=compare", "a", "such as with=bert"),
        ("tool=explain with=bert", "a", "cannot be used"),
        ("tool=explian", "a", 'Did you mean "explain"'),
        ("at=0", "a", "needs tool=explain"),
        ("tool=explain at=2", "ab", "from 0 to 1"),
        pytest.param("tool=explain", "a" * 501, "up to 500", id="long tree"),
        ("view=id", "a", 'Did you mean "ids"'),
        ("readonly=no", "a", "true or false"),
        ('tokenizer="a', "a", "not closed"),
        ("escapes", r"C:\Users", "is not a valid escape"),
        ("escapes", r"\uD83D", "is not a valid escape"),
        ("escapes", "a\\", "is not a valid escape"),
        pytest.param("", "a" * (MAX_CHARACTERS + 1), "Shorten it", id="long"),
    ],
)
def test_a_mistake_is_named(options, text, message):
    with pytest.raises(TokplayError, match=message):
        convert(f"```tokplay {options}\n{text}\n```")


def test_an_open_fence_is_named():
    with pytest.raises(TokplayError, match="never ends"):
        convert("```tokplay\nHello")


@given(st.lists(st.sampled_from(["```tokplay ", "\n```\n", *OPTIONS, *'\n\t >="\\xu1-`~#'])))
def test_any_page_gives_figures_or_our_error(parts):
    try:
        html, _ = convert("".join(parts), "fenced_code")
    except TokplayError:
        return
    assert "end<" not in html  # No figure's stand-in is left behind.
