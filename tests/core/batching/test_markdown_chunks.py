"""markdown-it says where the headings and fences are."""

from itertools import accumulate

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import tokplay
from tests.support.batches import assert_chunks
from tests.support.programs import ROOT
from tests.support.screen import reference
from tests.support.texts import any_text
from tokplay_core.batching.chunks import Chunker

SENTENCE = "The quick brown fox jumps over the lazy dog. "
CODE = "```python\n# Not a heading. Nor this.\nx = 1\n\ny = 2\n```\n"
BLOCKS = [
    "# Title\n",
    "## Part\n### Below it\n",
    "Underlined\n=====\n",
    f"{SENTENCE}\n",
    f"{SENTENCE * 9}\n",
    CODE,
    "~~~~\n```\n~~~\n## Code\n~~~~\n",
    "```\n" + "call(1, 2)\n" * 20 + "```\n",
    "- An item\n\n  ```\n  a. b\n\n  c\n  ```\n",
]


@pytest.fixture(scope="module")
def gpt2():
    return tokplay.load("gpt2")


def count(text):
    return len(reference("gpt2").encode(text, verbose=False))


def faults(text, chunks, limit):
    """The cuts that follow a heading, and those inside a fence that would have fitted."""
    lines = [0, *accumulate(map(len, text.splitlines(keepends=True)))]
    found, title = [], None
    for token in MarkdownIt().parse(text):
        if token.type not in ("heading_open", "fence"):
            continue
        start, end = (lines[number] for number in token.map)
        end = start + len(text[start:end].rstrip())
        first = title[0] if title and not text[title[1] : start].strip() else start
        if token.type == "heading_open":
            title = first, end
            end = len(text) - len(text[end:].lstrip()) + 1
        elif count(text[first:end]) > limit:
            continue
        found += [it for it in chunks[:-1] if start < it["end"] < end]
    return found


def test_the_manual_is_cut_neither_after_a_heading_nor_inside_a_fence(gpt2):
    text = "\n".join(path.read_text("utf-8") for path in sorted(ROOT.glob("docs/guides/*.md")))
    assert faults(text, gpt2.chunks(text, 128), 128)
    assert not faults(text, assert_chunks(gpt2, count, text, 128, 0, markdown=True), 128)


def test_any_order_of_blocks(gpt2):
    @settings(max_examples=60)
    @given(
        st.lists(st.sampled_from(BLOCKS), max_size=8).filter(lambda it: sum(map(len, it)) > 200),
        st.integers(50, 90),
        st.sampled_from([0, 0, 12]),
        st.sampled_from(["\n", "\r\n"]),
    )
    def check(blocks, limit, overlap, line_end):
        text = "\n".join(f"{it}\nText.\n" if "Part" in it else it for it in blocks)
        text = text.replace("\n", line_end)
        chunks = assert_chunks(gpt2, count, text, limit, overlap, markdown=True)
        assert not faults(text, chunks, limit)

    check()


def test_any_text_is_still_covered(gpt2):
    @settings(max_examples=40)
    @given(any_text(["\n# ", "\n```", "\n---\n", "\n- ", "\n"]), st.integers(12, 30))
    def check(text, limit):
        assert_chunks(gpt2, count, text, limit, 3, markdown=True)

    check()


def test_a_heading_comes_before_a_later_paragraph(gpt2):
    sections = [f"# {title}\n\n{SENTENCE}\n\n{SENTENCE}\n\n" for title in ("One", "Two", "Three")]
    chunks = gpt2.chunks("".join(sections), 50, markdown=True)
    assert [chunk["text"] for chunk in chunks] == sections


def test_a_long_fence_is_cut_between_lines(gpt2):
    text = "```\n" + "call(1)  # One. Two. Three.\n" * 30 + "```\n"
    assert all(chunk["text"].endswith("\n") for chunk in gpt2.chunks(text, 50, markdown=True))


@pytest.mark.parametrize("unit", ["# a\n", "```\n", "# a\n```\nb\n```\n", "- ", "a\n---\n"])
def test_the_text_that_is_counted_grows_linearly(unit):
    def counted(length):
        lengths = []

        def count(text):
            lengths.append(len(text))
            return len(text) // 4

        list(Chunker(count, unit * (length // len(unit)), 50, 5, markdown=True))
        return sum(lengths)

    assert counted(40_000) < 4.5 * counted(10_000)
