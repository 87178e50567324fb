"""The kernel's quick ways, at the edges where each must give way to the general one."""

from random import Random

import pytest
from tokenizers import AddedToken, Regex, Tokenizer, models, normalizers, pre_tokenizers

from tests.support.pipelines import assert_same, assert_same_details, both
from tests.support.samples import small_bpe

HAN = [chr(0x4E00 + n) for n in range(200)]


def words_of(letters):
    """A tokenizer whose offsets show each word, whatever it holds."""
    return Tokenizer(models.WordLevel({token: n for n, token in enumerate(["?", *letters])}, "?"))


@pytest.mark.parametrize("seed", range(60))
def test_added_tokens_that_overlap_are_cut_out_as_by_the_library(seed):
    random, letters = Random(seed), "ab \n▁<Ċ🙂"  # The low bytes of "\n" and "Ċ" are alike.
    tokenizer = words_of(letters)
    tokenizer.normalizer = random.choice([None, normalizers.Replace(" ", "▁")])
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme="first")
    contents = {"".join(random.choices(letters, k=random.randint(1, 4))) for _ in range(12)}
    # The library leaves it to chance which of two tokens with one normalized form wins.
    distinct = {content.replace(" ", "▁"): content for content in sorted(contents)}.values()
    tokenizer.add_tokens([AddedToken(it, normalized=random.random() < 0.4) for it in distinct])
    reference, core = both(tokenizer)
    assert core.pipeline.encoder.takes_raw_text
    texts = ["".join(random.choices([*letters, *distinct], k=size)) for size in range(25)]
    for text in texts:
        assert_same_details(reference, core, text)
    assert core.count_each(texts) == list(map(len, reference.encode_batch(texts)))


@pytest.mark.parametrize(
    "pattern",
    [
        "|".join(f"{letter}+" for letter in HAN[:100]),
        # Seven sets tell 128 kinds of character apart.
        "|".join(f"[{''.join(HAN[n] for n in range(128) if n >> bit & 1)}]+" for bit in range(7)),
        r"\p{So}+|\p{Han}{1,3}| ?\p{L}+",
    ],
    ids=["more sets than bits", "more kinds than room", "beyond the basic plane"],
)
def test_characters_without_a_kind_are_split_as_by_the_library(pattern):
    random, tokenizer = Random(0), words_of(HAN)
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(pattern), "isolated")
    reference, core = both(tokenizer)
    runs = (
        letter * random.randint(1, 3) for letter in random.choices([*HAN, *"🙂🙃 a" * 9], k=3000)
    )
    assert_same(reference, core, "".join(runs))


@pytest.mark.parametrize(
    "behavior", ["isolated", "removed", "merged_with_previous", "merged_with_next", "contiguous"]
)
@pytest.mark.parametrize("pattern", [r"a+|b+(?!c)|b", r"a*", r"(?:ab)+c?|."])
def test_a_run_of_matches_may_end_anywhere(pattern, behavior):
    random, tokenizer = Random(0), words_of("abc")
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(pattern), behavior)
    reference, core = both(tokenizer)
    parts = ["a", "b", "c", "ab"] * 30 + [letter * size for letter in "ab" for size in (255, 256)]
    assert_same(reference, core, "".join(random.choices(parts, k=3000)))


def test_the_cache_tells_words_apart_by_any_one_character():
    tokenizer = small_bpe()
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.ByteLevel(False, use_regex=False)]
    )
    reference, core = both(tokenizer)
    words = [
        "h" * before + odd + "h" * after
        for before in range(34)
        for after in range(34)
        for odd in ("i", "\0", "\U00010068")
    ]
    assert_same(reference, core, " ".join(words * 2))
