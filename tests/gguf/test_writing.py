"""The tokenizer.json that is written for a GGUF gives llama.cpp's ids in the library."""

from unicodedata import category

import pytest
from tokenizers import Tokenizer

from tests.support.gguf import (
    BYTE_TOKENS,
    converted,
    llama_ids,
    open_gguf,
    published,
    published_cases,
    write_gguf,
)
from tests.support.gguf_texts import (
    PIECES,
    SLOW_WITH_CASES,
    WITH_CASES,
    every_character,
    random_texts,
    revealing_vocabulary,
    udhr_lines,
)
from tests.support.marks import slow
from tokplay_core.formats.gguf.splitting import SPLITTINGS
from tokplay_core.formats.writing import in_library_form, tokenizer_json
from tokplay_core.regex.llama_cpp import categories


def written(path):
    return Tokenizer.from_str(tokenizer_json(in_library_form(open_gguf(path).export)))


def assert_same_ids(path, library, texts):
    """One run of llama-tokenize takes all the texts, with a special token between them."""
    specials = [it.content for it in library.get_added_tokens_decoder().values() if it.special]
    text = f".{min(specials)}.".join(texts)
    ours, theirs = library.encode(text), llama_ids(path, text)
    for one, other, (start, _) in zip(ours.ids, theirs, ours.offsets, strict=False):
        assert one == other, ascii(text[max(start - 20, 0) : start + 20])
    assert ours.ids == theirs


def without_marks(texts):
    """Beside these, the library applies a Unigram's rules in another way, as the report says."""
    joining = {*"\u200c\u200d\u0e33\u0eb3\uff9e\uff9f"}
    for hangul in range(0x1160, 0x1200), range(0x3131, 0x318F), range(0xFFA0, 0xFFDD):
        joining.update(map(chr, hangul))
    return ["".join(c for c in it if category(c)[0] != "M" and c not in joining) for it in texts]


@pytest.mark.parametrize("name", [*WITH_CASES, *map(slow, [*SLOW_WITH_CASES, "nomic-bert-moe"])])
def test_llama_cpps_vocabularies(name):
    path, is_quick = published(name), name in WITH_CASES
    library = written(path)
    added = [token.content for token in library.get_added_tokens_decoder().values()]
    pieces = [*PIECES, "▁", *(f".{token}." for token in added[:8] + added[-4:])]
    texts = [*udhr_lines(40 if is_quick else 1), *random_texts(400 if is_quick else 6000, pieces)]
    assert_same_ids(path, library, without_marks(texts) if name == "nomic-bert-moe" else texts)

    library.encode_special_tokens = True
    for text, ids in published_cases(name) if name != "nomic-bert-moe" else ():
        assert library.encode(text, add_special_tokens=False).ids == ids, text


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("family", "pre"),
    [
        ("smollm2", "smollm"),
        ("gpt-oss", "gpt-4o"),
        ("deepseek-v3", "deepseek-v3"),
        ("mistral-nemo", "tekken"),
        ("qwen3", "qwen2"),
    ],
)
def test_todays_families(tmp_path, family, pre):
    path = write_gguf(tmp_path / "model.gguf", converted(family, pre))
    assert_same_ids(path, written(path), [*udhr_lines(1), *random_texts(3000, PIECES)])


ONE_NAME_FOR_EACH = {splitting: name for name, splitting in SPLITTINGS.items()}.values()


@pytest.mark.parametrize("pre", [it if it == "tekken" else slow(it) for it in ONE_NAME_FOR_EACH])
def test_each_way_of_splitting(tmp_path, pre):
    values = revealing_vocabulary() | {"pre": pre}
    if not SPLITTINGS[pre].byte_level:
        values["tokens"] = [*values["tokens"], "▁", "\n", *BYTE_TOKENS]
    path = write_gguf(tmp_path / "model.gguf", values)
    texts = [*udhr_lines(50), *random_texts(1000, PIECES), "a\u1c89b \U00010d40!"]  # Unicode 16
    assert_same_ids(path, written(path), texts)


@pytest.mark.exhaustive
@pytest.mark.parametrize("pre", ["qwen35", "deepseek-v3", "deepseek-llm", "kimi-k2", "falcon"])
def test_every_character_is_of_llama_cpps_class(tmp_path, pre):
    path = write_gguf(tmp_path / "model.gguf", revealing_vocabulary() | {"pre": pre})
    assert_same_ids(path, written(path), every_character("a@1@!@ @"))


@pytest.mark.exhaustive
def test_wordpiece_differs_only_for_the_characters_that_the_report_names():
    path = published("bert-bge")
    theirs, ours = open_gguf(path).pipeline.normalizer, written(path)
    characters = "".join(every_character("@"))
    differing = {
        it for it in characters if theirs.normalize(it)[0] != ours.normalizer.normalize_str(it)
    }
    assert not any(it in categories("l", "n", "m", "p", "s") for it in differing - {*"▁\U00011938"})
    assert len(differing) < 100
    assert_same_ids(path, ours, every_character("a@b @\u0301 "))


@pytest.mark.exhaustive
def test_unigram_takes_every_character_alone_and_breaks_ties_alike():
    path = published("nomic-bert-moe")
    runs = [unit * times for unit in (*"0123456789.-!?_=*ahw", "ha") for times in range(2, 30)]
    assert_same_ids(path, written(path), [*without_marks(every_character("a@b ")), *runs])


def test_an_added_token_decodes_as_its_own_text():
    library = written(published("deepseek-coder"))
    assert library.decode(library.encode("Grüße").ids) == "Grüße"
