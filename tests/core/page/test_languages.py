from collections import Counter

from tokenizers import Tokenizer, models

from tests.support.codecs import load_codec
from tests.support.pipelines import both
from tests.support.screen import reference
from tests.support.vocabularies import udhr
from tokplay_core.page.languages import cost, report
from tokplay_core.work import finish


def test_the_cost_tells_how_much_became_unknown():
    text = udhr("cmn_hans")
    expected = reference("bert")(text, add_special_tokens=False, return_offsets_mapping=True)
    spans = zip(expected["input_ids"], expected["offset_mapping"], strict=True)
    lost = sum(end - start for n, (start, end) in spans if n == reference("bert").unk_token_id)
    assert lost > len(text) / 2
    assert cost(load_codec("bert"), text) == {
        "tokens": len(expected["input_ids"]),
        "lost": round(lost / len("".join(text.split())), 6),
    }


def test_a_refused_text_has_no_cost():
    assert cost(both(Tokenizer(models.WordLevel({"a": 0}, "absent")))[1], "b") is None


def test_the_costliest_words_across_a_long_text():
    words = ["the"] * 40 + ["ಕನ್ನಡ", "uncharacteristically", "uncharacteristically"]
    text = "".join(f" {word}," for word in words) * 300
    answer = finish(report(load_codec("gpt2"), text))
    each = {word: len(reference("gpt2").encode(f" {word}")) for word in words}
    rows = [
        {"word": word, "tokens": each[word], "times": times, "total": each[word] * times}
        for word, times in Counter(words * 300).items()
    ]
    assert answer["costliest"] == {
        "each": sorted(rows, key=lambda row: -row["tokens"]),
        "total": sorted(rows, key=lambda row: -row["total"]),
    }
    assert answer["words"] == 300 * len(words)
    assert answer["tokens"] == len(reference("gpt2").encode(text))
