"""`across` and `drifts`: a text cut where they allow normalizes as the whole does."""

import pytest

from tests.support.normalizer_cases import LAST_ONLY, SPECS, random_sequences, tricky_texts
from tests.support.normalizers import sequence, t5, traced
from tokplay_core.pipeline.normalizers.registry import build_normalizer

# These can insert text at a cut, or have a key that takes in the character after it.
NEVER_CUT = {"odd-rules", "replace-empty-matches", "replace-empty-string", "replace-line-start"}


def check_cuts(normalizer, texts):
    """Returns how many cuts were allowed."""
    cuts = 0
    for text in texts:
        if normalizer.drifts(text):
            continue
        whole = traced(normalizer, text)
        for cut in range(1, len(text)):
            at_cut = normalizer.across(text[cut - 1], text[cut])
            if at_cut is None:
                continue
            cuts += 1
            head, head_origins = traced(normalizer, text[:cut])
            context = traced(normalizer, text[cut - 1])[0]
            tail, tail_origins = traced(normalizer, text[cut - 1 :])
            assert tail.startswith(context)
            tail, tail_origins = tail[len(context) :], tail_origins[len(context) :]
            moved = [origin + cut - 1 for origin in tail_origins]
            assert (head + tail, head_origins + moved) == whole, ascii((text, cut))
            assert head[-1] == at_cut[0], ascii((text, cut))
            assert tail[:1] in ("", at_cut[1]), ascii((text, cut))
    return cuts


@pytest.mark.parametrize("name", [*SPECS, "t5"])
def test_allowed_cuts_change_nothing(pair_named, name):
    assert bool(check_cuts(pair_named(name).ours, tricky_texts(250))) == (name not in NEVER_CUT)


def test_cuts_in_nfc_as_python_has_it():
    assert check_cuts(build_normalizer({"type": "NFC", "unicode": "python"}), tricky_texts(500))


@pytest.mark.parametrize("name", LAST_ONLY)
def test_cuts_beside_empty_spans(name):
    cuts = check_cuts(build_normalizer(LAST_ONLY[name]), tricky_texts(100))
    assert bool(cuts) == (name not in NEVER_CUT)


@pytest.mark.parametrize("count", [60, pytest.param(1500, marks=pytest.mark.exhaustive)])
def test_allowed_cuts_in_sequences(count):
    specs = random_sequences(count, [t5()] * 3)
    cuts = [check_cuts(build_normalizer(spec), tricky_texts(25, n)) for n, spec in enumerate(specs)]
    assert sum(cuts) > 10 * count


@pytest.mark.parametrize("name", ["NFC", "NFKC", "bert", "t5", "llama", "replace-spaces"])
@pytest.mark.parametrize("letter", "aZéяಕ中가ب")
def test_real_normalizers_can_be_cut_after_a_word(pair_named, name, letter):
    assert pair_named(name).ours.across(letter, " ")


@pytest.mark.parametrize("before", ["NFKD", "strip-True-True", "prepend", "replace-with-nothing"])
def test_drifts_tells_when_the_end_of_a_text_is_misplaced(before):
    normalizer = build_normalizer(sequence(SPECS[before], t5()))
    for start in [*tricky_texts(300), "\x01", " \x01", "e\x01"]:
        text = start + "z z"
        assert normalizer.drifts(text) == (traced(normalizer, text)[1][-1] != len(text) - 1)


@pytest.mark.parametrize("name", ["t5", "odd-rules", "clusters-only", "bert"])
def test_drifts_agrees_with_the_library(pair_named, name):
    pair = pair_named(name)
    for start in tricky_texts(300):
        text = start + "zz"
        assert pair.ours.drifts(text) == (pair.expected(text)[1][-1] != len(text) - 1)
