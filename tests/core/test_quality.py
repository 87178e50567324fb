"""The one measure of quality, on vocabularies small enough to work out by hand."""

import pytest
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

from tests.support.pipelines import both
from tokplay.training.recipe import BYTE_TOKENS
from tokplay_core.page.quality import lost
from tokplay_core.quality import Quality, describe, measure

BYTE_LEVEL = pre_tokenizers.ByteLevel(add_prefix_space=False)


def tokenizer_of(pieces, pre_tokenizer, normalizer=None, model=models.BPE, **options):
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    merges = {"merges": []} if model is models.BPE else {}
    tokenizer = Tokenizer(model(vocabulary, **merges, **options))
    tokenizer.pre_tokenizer = pre_tokenizer
    tokenizer.normalizer = normalizer
    return both(tokenizer)[1]


def figures(tokenizer, *texts):
    return measure(tokenizer, texts).figures(tokenizer)


def test_every_figure():
    tokenizer = tokenizer_of(["[UNK]", *"▁ಕನ್ಡabcd"], pre_tokenizers.Metaspace(), unk_token="[UNK]")
    # ▁ ಕ ನ ್ ನ ಡ ▁ [UNK]: the cuts before and after the virama are inside ನ್ನ.
    assert figures(tokenizer, "ಕನ್ನಡ x") == {
        "tokens_per_word": 8 / 2,
        "characters_per_token": 7 / 8,
        "unknown_share": 1 / 8,
        "byte_share": 0,
        "lost_share": 1 / 6,
        "syllable_cut_share": 2 / 8,
        "vocabulary_used": 6,
        "vocabulary_share": 6 / 10,
    }
    assert set(figures(tokenizer, "").values()) == {0}


def test_byte_tokens():
    fallback = tokenizer_of(
        ["▁", "a", *BYTE_TOKENS], pre_tokenizers.Metaspace(), byte_fallback=True
    )
    spelt = tokenizer_of(BYTE_LEVEL.alphabet(), BYTE_LEVEL)
    for tokenizer, tokens in (fallback, 5), (spelt, 4):
        found = figures(tokenizer, "aಕ")
        assert (found["byte_share"], found["syllable_cut_share"]) == (3 / tokens, 2 / tokens)
        assert found["lost_share"] == 0


def test_a_tamil_syllable_ends_at_its_pulli():
    tokenizer = tokenizer_of("க்", pre_tokenizers.WhitespaceSplit())
    assert measure(tokenizer, ["க்க"]).syllable_cuts == 1


@pytest.mark.parametrize(
    ("text", "spans"),
    [("ಕಕಕabc", [(0, 3)]), ("a]b ^-\\ \n", [(1, 2), (4, 7)]), ("abc\tcab", [])],
)
def test_bpe_without_an_unknown_token_drops_text(text, spans):
    dropped = sum(end - start for start, end in spans)
    assert lost(tokenizer_of("abc", pre_tokenizers.WhitespaceSplit()), text) == {
        "unknown": 0,
        "dropped": dropped,
        "share": dropped / 6,
        "formatting": False,
        "spans": spans,
    }


def test_a_character_is_lost_with_any_of_its_bytes():
    tokenizer = tokenizer_of(sorted(set(BYTE_LEVEL.alphabet()) - {"²"}), BYTE_LEVEL)
    assert lost(tokenizer, "aಕ中")["spans"] == [(1, 2)]


def test_a_mark_is_lost_when_stripped_but_not_when_composed():
    words = pre_tokenizers.WhitespaceSplit()
    assert lost(tokenizer_of("eé", words, normalizers.NFC()), "e\u0301")["dropped"] == 0
    assert lost(tokenizer_of("eé", words, normalizers.BertNormalizer()), "E\u0301")["dropped"] == 1


def test_what_is_both_unknown_and_dropped_counts_once():
    bert = tokenizer_of(
        ["[UNK]", "a"],
        pre_tokenizers.BertPreTokenizer(),
        normalizers.BertNormalizer(),
        models.WordPiece,
    )
    assert lost(bert, "a ಕನ್ನಡ a\u0301") == {
        "formatting": False,
        "unknown": 5,
        "dropped": 1,
        "share": 6 / 8,
        "spans": [(2, 7), (9, 10)],
    }


def test_parts_add_up_and_a_trace_of_loss_is_not_rounded_away():
    tokenizer = tokenizer_of("abc", pre_tokenizers.WhitespaceSplit())
    texts = ["abc " * 9000, "aಕ"]
    total = Quality()
    for text in texts:
        total.merge(measure(tokenizer, [text]))
    assert total.figures(tokenizer) == figures(tokenizer, *texts)
    assert describe(total.figures(tokenizer))["Lost text"] == "<0.01%"


@pytest.mark.parametrize("mark", "\u200c\u200d\xad\ufeff\ufe0f\u200f")
def test_dropped_formatting_is_noted_and_is_no_loss(mark):
    tokenizer = tokenizer_of("abc", pre_tokenizers.WhitespaceSplit())
    found = lost(tokenizer, f"a{mark}b{mark}x")
    assert (found["dropped"], found["spans"], found["formatting"]) == (1, [(4, 5)], True)
    assert figures(tokenizer, f"a{mark}b")["lost_share"] == 0
