from functools import cache

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

import tokplay
from tests.support.batches import assert_chunks
from tests.support.screen import reference
from tests.support.texts import any_text
from tests.support.vocabularies import udhr
from tokplay_core.batching.chunks import Chunker
from tokplay_core.errors import TokplayError

load = cache(tokplay.load)
SENTENCE = "The quick brown fox jumps over the lazy dog. "


def counter(name):
    return lambda text: len(reference(name).encode(text, verbose=False))


def texts(name, *arguments, **options):
    return [chunk["text"] for chunk in load(name).chunks(*arguments, **options)]


@pytest.mark.parametrize("name", ["gpt2", "bert"])
def test_any_text_is_covered_by_chunks_that_fit(name):
    @settings(max_examples=60)
    @given(any_text(["\n\n", ". ", "[SEP]", "a" * 120]), st.integers(12, 30), st.integers(0, 9))
    def check(text, max_tokens, overlap):
        assert_chunks(load(name), counter(name), text, max_tokens, overlap)

    check()


def test_paragraphs_come_before_sentences_and_sentences_before_words():
    paragraph = f"{SENTENCE * 3}\r\n\r\n"
    assert texts("bert", paragraph * 3, 50) == [paragraph] * 3
    assert texts("bert", SENTENCE * 6, 29) == [SENTENCE * 2] * 3
    assert texts("bert", "unaffable " * 4, 9) == ["unaffable " * 2] * 2
    assert texts("bert", "天下大同。" * 4, 14) == ["天下大同。" * 2] * 2


def test_a_title_does_not_get_a_chunk_of_its_own():
    assert texts("bert", f"Title\n\n{SENTENCE * 4}", 29)[0] == f"Title\n\n{SENTENCE * 2}"


def test_a_text_that_just_fits_is_one_chunk():
    text = SENTENCE * 20
    assert texts("gpt2", text, counter("gpt2")(text)) == [text]
    assert texts("gpt2", "", 5) == []


@pytest.mark.parametrize("unit", ["ಕ್ಷ್ಮಿ", "👨‍👩‍👧", "🇮🇳🇫🇷", "e\u0301\u0323", "\r\n", " \u0301"])
@pytest.mark.parametrize("overlap", [0, 7])
def test_no_cut_falls_inside_a_cluster(unit, overlap):
    text = unit * 40
    edges = {0, *(match.end() for match in regex.finditer(r"\X", text))}
    chunks = load("gpt2").chunks(text, 23, overlap=overlap)
    assert len(chunks) > 1
    assert {chunk[edge] for chunk in chunks for edge in ("start", "end")} <= edges


def test_a_cluster_longer_than_a_chunk_is_cut_between_code_points():
    assert_chunks(load("gpt2"), counter("gpt2"), "a" + "\u0301" * 100, 10, 3)


def test_the_overlap_is_as_many_whole_words_as_it_allows():
    words = "one two three four five six seven eight nine ten"
    assert texts("bert", words, 7, overlap=2) == [
        "one two three four five ",
        "four five six seven eight ",
        "seven eight nine ten",
    ]


@pytest.mark.parametrize("unit", [udhr("kan")[:500], "a", " ", "a ", "\n", "a" + " " * 999])
def test_the_text_that_is_counted_grows_linearly(unit):
    def counted(length):
        lengths = []

        def count(text):
            lengths.append(len(text))
            return len(text.encode()) // 4

        list(Chunker(count, unit * (length // len(unit)), 50, 5))
        return sum(lengths)

    assert counted(40_000) < 4.5 * counted(10_000)


@pytest.mark.parametrize(
    ("arguments", "overlap", "message"),
    [
        (("a", 2), 0, "special tokens around each text take 2"),
        (("a", 10), 8, "overlap is 8, but the token limit leaves room for only 8"),
        (("a", 10), -1, "overlap must be a whole number from 0"),
        (("a", 1.5), 0, "max_tokens must be a whole number"),
        ((["a"], 10), 0, "must be a string"),
        (("a" * 1_000_000, 512), 509, "more than the limit"),
        (("a 한", 3), 0, "'한' at offset 2 takes 5 tokens"),
    ],
)
def test_what_is_refused(arguments, overlap, message):
    with pytest.raises(TokplayError, match=message):
        load("bert").chunks(*arguments, overlap=overlap)
