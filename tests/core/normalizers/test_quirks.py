"""Where the library surprises. Each case is checked against it, and shows the surprise."""

import unicodedata
from random import Random

import pytest

from tests.support.normalizer_cases import tricky_texts
from tests.support.normalizers import Pair, bert, replace, sequence, traced
from tokplay_core.errors import UnsupportedError
from tokplay_core.pipeline.normalizers.registry import build_normalizer


@pytest.mark.parametrize(
    ("name", "text", "output", "origins"),
    [
        pytest.param("NFC", "e\u0301 x", "é x", [0, 2, 3], id="composition keeps the first span"),
        pytest.param("NFD", "a\u0301\u0323", "a\u0323\u0301", [0, 1, 2], id="spans by position"),
        pytest.param("NFD", "é\u0323", "e\u0323\u0301", [0, 1, 1], id="inserted part moves"),
        pytest.param("NFKC", "㋿", "㋿", [0], id="newer than Unicode 9"),
        pytest.param("NFC", "a\u1df6\u0323", "a\u1df6\u0323", [0, 1, 2], id="new marks block"),
        pytest.param("StripAccents", "ಕಿ\u0c04", "ಕ\u0c04", [0, 2], id="every mark of Unicode 9"),
        pytest.param("Lowercase", "ΟΣ", "οσ", [0, 1], id="no final sigma"),
        pytest.param("Lowercase", "İ", "i\u0307", [0, 0], id="lower case grows"),
        pytest.param("Lowercase", "\ua7ce", "\ua7cf", [0], id="case newer than Unicode 16"),
        pytest.param("strip-True-True", "\x1c ", "\x1c", [0], id="separators are not spaces"),
        pytest.param("prepend", "ab", "▁▁ab", [0, 0, 0, 1], id="prefix borrows a span"),
        pytest.param("prepend", "", "", [], id="no prefix for empty text"),
        pytest.param("bert", "\x85\x0b\ufffd\u200c\ue000a", "a", [5], id="BERT deletes"),
        pytest.param("bert", "\u0378", "\u0378", [0], id="BERT keeps unassigned"),
        pytest.param("bert", "\U0002b820中", "\U0002b820 中 ", [0, 1, 1, 1], id="BERT's Chinese"),
        pytest.param("bert", "ಕಾ\u0ccd\u08d4", "ಕಾ\u08d4", [0, 1, 3], id="Mn of Unicode 8"),
        pytest.param("t5", "e\u0323\u0302", "ẹ", [0], id="shortest prefix loses a mark"),
        pytest.param("t5", "a\r\nb", "a b", [0, 1, 3], id="CR LF is one space"),
        pytest.param("t5", "ಕ\u200dಕ\u200c", "ಕ ಕ ", [0, 1, 2, 3], id="joiners become spaces"),
        pytest.param("t5", "\x01\x01abc", "abc", [0, 1, 2], id="deletion at the start drifts"),
        pytest.param("t5", "ﬁ\x01a", "fia", [0, 1, 2], id="added character takes a deleted span"),
    ],
)
def test_quirk(pair_named, name, text, output, origins):
    assert pair_named(name).check(text) == (output, origins)


@pytest.mark.parametrize("cleans", [True, False])
def test_bert_reorders_the_marks_that_it_keeps(cleans):
    pair, random = Pair(bert(clean_text=cleans)), Random(0)
    kept = "\U0001e944\U0001e94a\U0001d165\U0001d16d\u302e\u1b44\U0001d160"
    for _ in range(1500):
        pair.check("a" + "".join(random.choices(kept + "\u0301\u0323\u200dÉ中 a\u0f73", k=6)))


def test_nfc_as_python_has_it(pair_named):
    normalizer = build_normalizer({"type": "NFC", "unicode": "python"})
    newer = {"\u1df6", "\U00011930", "\U00016d67"}
    assert traced(normalizer, "a\u1df6\u0323 \U00011935\U00011930") == (
        "ạ\u1df6 \U00011938",
        [0, 2, 3, 4],
    )
    for text in tricky_texts(1000):
        result = traced(normalizer, text)
        assert result[0] == unicodedata.normalize("NFC", text)
        if newer.isdisjoint(text):
            assert result == pair_named("NFC").expected(text)


def test_replace_takes_the_last_matched_character():
    assert Pair(replace("XY", String="abc")).check("abc") == ("XY", [2, 2])


def test_replace_content_is_literal():
    assert Pair(replace(r"\1$1", Regex="(b)")).check("abc")[0] == r"a\1$1c"


def test_no_empty_match_straight_after_a_match():
    assert Pair(replace("-", Regex="x*")).check("abxc")[0] == "-a-b-c-"


def test_a_sequence_that_crashes_the_library_is_refused():
    pair = Pair(sequence(replace("-", Regex="^"), {"type": "Lowercase"}))
    with pytest.raises(BaseException, match="out of bounds"):
        pair.expected("abc")
    with pytest.raises(UnsupportedError, match="Lowercase follows"):
        pair.ours.normalize("abc")


@pytest.mark.parametrize("name", ["NFC", "NFKD", "bert", "t5", "odd-rules"])
def test_a_long_run_of_marks(pair_named, name, monkeypatch):
    """`unicodedata` sorts marks in quadratic time, so it must see only short strings."""

    def short_only(form, text):
        assert len(text) <= 2
        return unicodedata.normalize(form, text)

    monkeypatch.setattr("tokplay_core.unicode.forms.normalize", short_only)
    pair_named(name).check("a" + "\u0301\u0323" * 1000)
