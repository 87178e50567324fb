"""The core's BPE trainer, against the one in `tokenizers`."""

import json
import random

import pytest
from tokenizers import Tokenizer, models, pre_tokenizers, trainers

from tests.support.pipelines import core_of
from tests.support.vocabularies import udhr
from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError
from tokplay_core.formats.writing import tokenizer_json
from tokplay_core.training import starts
from tokplay_core.training.corpus import lines_of, split_corpus, within_limit
from tokplay_core.training.renumbering import with_only
from tokplay_core.training.scripts import Scripts
from tokplay_core.training.words import read_words
from tokplay_core.work import finish


def library_model(texts, pre_tokenizer, **options):
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizer
    trainer = trainers.BpeTrainer(min_frequency=2, show_progress=False, **options)
    tokenizer.train_from_iterator(texts, trainer)
    model = json.loads(tokenizer.to_str())["model"]
    return model["vocab"], model["merges"]


def trained_model(growth, lines):
    words = finish(read_words(growth.start, lines))
    list(growth.learn(words, 30_000))
    written = tokenizer_json(growth.export())
    assert words.token_count == sum(map(len, Tokenizer.from_str(written).encode_batch(lines)))
    model = json.loads(written)["model"]
    return model["vocab"], model["merges"]


def tied_text(seed):
    """So few letters make ties and overlapping pairs all the time."""
    rng = random.Random(seed)
    return "".join(rng.choices("aaabbcé \n", k=rng.choice([30, 300, 3000])))


TEXTS = [udhr("eng")[:4000], udhr("kan")[:3000], udhr("cmn_hans"), *map(tied_text, range(12))]


@pytest.mark.parametrize("text", TEXTS, ids=range(len(TEXTS)))
def test_from_nothing_it_equals_the_library(text):
    lines = list(lines_of([text]))
    spaces = pre_tokenizers.Metaspace(prepend_scheme="first")
    expected = library_model(lines, spaces, special_tokens=["[UNK]"])
    assert trained_model(starts.from_characters(lines), lines) == expected

    spelling = pre_tokenizers.ByteLevel(add_prefix_space=False)
    expected = library_model([text], spelling, initial_alphabet=spelling.alphabet())
    lines = list(lines_of([text], keep_line_ends=True))
    assert trained_model(starts.from_bytes(), lines) == expected


def test_looking_at_the_runners_up_changes_nothing():
    lines = udhr("eng").splitlines()[:20]

    def steps(shown):
        growth = starts.from_characters(lines)
        return list(growth.learn(finish(read_words(growth.start, lines)), 100, shown=shown))

    assert [step.pair for step in steps(8)] == [step.pair for step in steps(1)]
    for step in steps(8):
        assert step.commonest == sorted(step.commonest, key=lambda it: (-it[1], it[0]))
        assert len(set(step.commonest)) == 8


@pytest.mark.parametrize(
    ("script", "entry", "is_ours"),
    [
        ("kannada", " ಕ.".encode(), True),
        ("kannada", b"\x95\xe0\xb2", True),
        ("kannada", b"\xb2\x95", False),  # It also ends U+1C95, a Georgian capital.
        ("kannada", b" \xe0", False),
        ("kannada", "ಕa".encode(), False),
        ("kannada", "\u200d.".encode(), False),
        ("devanagari", b"\xe0\xa5", False),  # Bengali writes its full stop with these too.
        ("cyrillic", b" \xd0", True),
        ("han", b"\xe5", True),
    ],
)
def test_an_entry_belongs_to_a_script_only_if_no_other_can_hold_it(script, entry, is_ours):
    assert Scripts([script]).own(entry) == is_ours


@pytest.mark.parametrize(
    ("language", "names"),
    [("kan", ["Kannada"]), ("cmn_hans", ["Han"]), ("jpn", ["Han", "Hiragana", "Katakana"])],
)
def test_the_main_script(language, names):
    text = udhr(language) + "With some English, and 1234567890." * 10
    assert Scripts.main({it: text.count(it) for it in set(text)}).names == names


def test_a_line_is_on_the_same_side_with_and_without_its_line_end():
    text = udhr("eng")
    held_out = split_corpus([text], keep_line_ends=True).held_out
    assert [line.strip() for line in held_out] == split_corpus([text]).held_out != []


def test_reading_stops_at_the_limit():
    with pytest.raises(TokplayError, match="over the limit of 1,000 characters"):
        list(within_limit(iter(lambda: "endless", None), 1000, ""))


def test_a_word_is_not_cut_at_a_mark_that_was_pruned():
    vocabulary = {"<u>": 0, "▁": 1, "a": 2, "”": 3}
    whole, pruned = (
        Tokenizer(
            models.BPE(dict([*vocabulary.items()][:size]), [], unk_token="<u>", fuse_unk=True)
        )
        for size in (4, 3)
    )
    codec = Codec(with_only(core_of(whole.to_str()).export, range(3)))
    assert codec.encoding("aé”a").ids.tolist() == pruned.encode("aé”a").ids
