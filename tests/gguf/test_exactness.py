"""A GGUF's ids equal llama.cpp's: those that it publishes, and those of llama-tokenize."""

import random
from functools import cache
from itertools import product

import pytest

from tests.support.gguf import (
    BYTE,
    BYTE_TOKENS,
    CONTROL,
    NORMAL,
    UNKNOWN,
    UNUSED,
    USER_DEFINED,
    converted,
    llama_command,
    llama_ids,
    llama_stop_ids,
    open_gguf,
    published,
    published_cases,
    write_gguf,
)
from tests.support.gguf_texts import (
    COMMON_NAMES,
    PIECES,
    SLOW_WITH_CASES,
    WITH_CASES,
    every_character,
    random_texts,
    revealing_vocabulary,
    udhr_lines,
)
from tests.support.kernel import plain_python
from tests.support.marks import slow
from tests.support.texts import reported_inputs
from tokplay.verification.llama_cpp import compare_ids
from tokplay_core.editing.document import Document
from tokplay_core.formats.gguf.header import read_header
from tokplay_core.formats.gguf.splitting import SPLITTINGS
from tokplay_core.pipeline import Options


def assert_same_ids(path, codec, texts, *, plain=False):
    compare_ids(codec, llama_command(path), texts, "split" if plain else "allow")


def assert_follows_llama_cpp(path, codec, *, step=12, count=600):
    added = [token.content for token in codec.pipeline.added.tokens]
    pieces = [*PIECES, *added[:8], *added[-4:], *random.Random(0).choices(added, k=10)]
    texts = [*udhr_lines(step), *reported_inputs(200), *random_texts(count, pieces)]
    assert_same_ids(path, codec, texts)
    assert_same_ids(path, codec, random_texts(count // 3, pieces, seed=1), plain=True)


@pytest.mark.parametrize("name", [*WITH_CASES, *map(slow, SLOW_WITH_CASES)])
def test_the_ids_that_llama_cpp_publishes(name):
    codec, cases = open_gguf(published(name)), published_cases(name)
    assert len(cases) > 40
    for text, ids in cases:
        assert codec.body(text, special_tokens="split").ids.tolist() == ids, text


@pytest.mark.parametrize("name", ["bert-bge", "phi-3"])
def test_a_vocabulary_of_each_kind(name):
    assert_follows_llama_cpp(published(name), open_gguf(published(name)))


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", [*WITH_CASES, *SLOW_WITH_CASES, "nomic-bert-moe", "baichuan"])
def test_all_of_llama_cpps_vocabularies(name):
    path = published(name)
    codec = open_gguf(path)
    is_plain = name == "baichuan"  # Its scores tie.
    assert_follows_llama_cpp(path, codec, step=6 if is_plain else 1, count=6000)
    assert codec.settings["stop_ids"] == llama_stop_ids(path)
    assert codec.encoding("Hello").ids.tolist() == llama_ids(path, "Hello")
    assert (codec.pipeline.model.name == "ScoredBPE") == is_plain


@pytest.mark.parametrize(
    ("family", "pre"),
    [
        ("smollm2", "smollm"),
        slow("gpt-oss", "gpt-4o"),
        slow("deepseek-v3", "deepseek-v3"),
        slow("mistral-nemo", "tekken"),
        slow("qwen3", "qwen2"),
        slow("llama3.1", "llama-bpe"),
    ],
)
def test_todays_families(tmp_path, family, pre):
    path = write_gguf(tmp_path / "model.gguf", converted(family, pre))
    codec = open_gguf(path)
    assert_follows_llama_cpp(path, codec, step=12 if family == "smollm2" else 1)
    assert codec.settings["stop_ids"] == llama_stop_ids(path)
    assert codec.encoding("Hello").ids.tolist() == llama_ids(path, "Hello")


@pytest.mark.exhaustive
def test_gemma_3_whose_runs_of_spaces_are_user_defined(tmp_path):
    values = converted("gemma3", None) | {"model": "llama", "merges": None}
    kinds = zip(values["tokens"], values["token_type"], strict=True)
    values["tokens"] = [it.replace("▁", " ") if kind == USER_DEFINED else it for it, kind in kinds]
    values["scores"] = [-float(number) for number in range(len(values["tokens"]))]
    path = write_gguf(tmp_path / "model.gguf", values | {"add_space_prefix": False})
    codec = open_gguf(path)
    assert codec.pipeline.model.name == "BPE"
    assert_follows_llama_cpp(path, codec, step=3)


@pytest.mark.parametrize("pre", [it if it in COMMON_NAMES else slow(it) for it in SPLITTINGS])
def test_each_name_splits_as_in_llama_cpp(tmp_path, pre):
    values = revealing_vocabulary() | {"pre": pre}
    if not SPLITTINGS[pre].byte_level:
        values["tokens"] = [*values["tokens"], "▁", "\n", *BYTE_TOKENS]
    path = write_gguf(tmp_path / "model.gguf", values)
    codec = open_gguf(path)
    texts = [*udhr_lines(50), *random_texts(1000, PIECES), "Hello"]
    text = "<|endoftext|>".join(texts)
    if codec.encoding(text).ids.tolist() != llama_ids(path, text):
        assert_same_ids(path, codec, texts)  # It says where.
        pytest.fail("They differ in the tokens that they add.")


@pytest.mark.exhaustive
@pytest.mark.parametrize("pre", ["qwen35", "deepseek-v3", "deepseek-llm", "kimi-k2", "falcon"])
def test_every_character_is_of_llama_cpps_class(tmp_path, pre):
    path = write_gguf(tmp_path / "model.gguf", revealing_vocabulary() | {"pre": pre})
    assert_same_ids(path, open_gguf(path), every_character("a@1@!@ @"))


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", ["bert-bge", "nomic-bert-moe"])
def test_every_character_is_normalized_as_in_llama_cpp(name):
    path = published(name)
    assert_same_ids(path, open_gguf(path), every_character("a@b @\u0301 "))


def random_vocabulary(chance, letters):
    words = {"".join(chance.choices(letters, k=chance.randint(2, 4))) for _ in range(60)}
    return [*letters, *sorted(words)]


def small_texts(chance, parts):
    return ["".join(chance.choices(parts, k=chance.randint(1, 25))) for _ in range(300)]


@pytest.mark.parametrize("seed", range(6))
def test_scores_merge_as_in_llama_cpp_whether_they_tie_or_not(tmp_path, seed):
    chance = random.Random(seed)
    words = random_vocabulary(chance, "abc▁")[seed == 5 :]  # One lacks a character of its words.
    levels = chance.sample(range(-999, 0), len(words))
    path = write_gguf(
        tmp_path / "model.gguf",
        {
            "model": "llama",
            "tokens": ["<unk>", "<s>", "</s>", *BYTE_TOKENS, *words],
            "token_type": [UNKNOWN, CONTROL, CONTROL] + [BYTE] * 256 + [NORMAL] * len(words),
            "scores": [0.0] * 259 + [float(n % -3 if seed < 2 else n) for n in levels],
            "add_space_prefix": seed % 2 == 0,
        },
    )
    codec = open_gguf(path)
    assert codec.pipeline.model.name == ("BPE" if 2 <= seed < 5 else "ScoredBPE")
    assert_same_ids(path, codec, small_texts(chance, "aabbc é"))


@pytest.mark.parametrize("others", [[], ["aab"], ["aaaaaa"]])
def test_runs_that_tie_go_to_the_kernel_only_if_no_other_token_holds_one(tmp_path, others):
    scores = dict.fromkeys(["aa", "aaa", "aaaa", "▁▁", "▁▁▁"], -5.0)
    scores |= {"a": 0.0, "b": 0.0, "▁": 0.0, "ab": -1.0, "▁a": -7.0, "ba": -8.0}
    scores |= dict.fromkeys(others, -2.0)
    path = write_gguf(
        tmp_path / "model.gguf",
        {
            "model": "llama",
            "tokens": ["<unk>", "<s>", "</s>", *BYTE_TOKENS, *scores],
            "scores": [0.0] * 259 + [*scores.values()],
        },
    )
    codec = open_gguf(path)
    assert codec.pipeline.model.name == ("ScoredBPE" if others else "BPE")
    assert_same_ids(path, codec, small_texts(random.Random(0), "aaab  "))


@pytest.mark.parametrize("name", ["model", "Phi-3 mini", "modern-bert"])
def test_the_longest_added_token_is_cut_out_first(tmp_path, name):
    added = {"ab": USER_DEFINED, "bcd": CONTROL, "dcba": USER_DEFINED, "c": USER_DEFINED}
    added |= {
        "\t" * 5: USER_DEFINED,
        "[MASK]": CONTROL,
        "<|endoftext|>": NORMAL,
        "<fim_pad>": NORMAL,
    }
    path = write_gguf(
        tmp_path / "model.gguf",
        {
            "general.name": name,
            "model": "llama",
            "tokens": ["<unk>", "<s>", "</s>", *BYTE_TOKENS, *added],
            "token_type": [UNKNOWN, CONTROL, CONTROL] + [BYTE] * 256 + [*added.values()],
        },
    )
    codec = open_gguf(path)
    texts = small_texts(random.Random(0), [*"abcd \t\n\xa0", *added])
    for plain in (False, True):
        assert_same_ids(path, codec, texts, plain=plain)
    assert codec.settings["stop_ids"] == llama_stop_ids(path)


@cache
def nfkc_rules():
    with published("nomic-bert-moe").open("rb") as file:
        return bytes(read_header(file.read, "").numbers("tokenizer.ggml.precompiled_charsmap", "B"))


@pytest.mark.parametrize(("prefixed", "squeezed"), list(product([False, True], repeat=2)))
def test_unigram_options(tmp_path, prefixed, squeezed):
    chance = random.Random(0)
    words = random_vocabulary(chance, "abé▁<")
    others = {"<pad>": CONTROL, "</s>": CONTROL, "<unk>": UNKNOWN, "<ex>": USER_DEFINED}
    others |= {"ababa": BYTE, "babab": UNUSED, "aaaaa": CONTROL}
    path = write_gguf(
        tmp_path / "model.gguf",
        {
            "model": "t5",
            "tokens": [*others, *words],
            "token_type": [*others.values()] + [NORMAL] * len(words),
            "scores": [0.0] * len(others) + [chance.randint(-40, -1) / 10 for _ in words],
            "precompiled_charsmap": nfkc_rules(),
            "add_space_prefix": prefixed,
            "remove_extra_whitespaces": squeezed,
        },
    )
    codec = open_gguf(path)
    texts = [
        "  ",
        " ",
        *small_texts(chance, [*"abe<  \u0301\u0338\u3000\0\x01ｂ각ᄀ\u1161", *others]),
    ]
    for plain in (False, True):
        assert_same_ids(path, codec, texts, plain=plain)


@pytest.mark.parametrize("name", ["phi-3", slow("bert-bge"), slow("mpt")])
def test_plain_python_and_edited_texts_give_the_same_ids(name):
    text = " ".join([*udhr_lines(100), *random_texts(200, [*PIECES, "<|end|>", "   "])])
    expected = llama_ids(published(name), text, "--no-bos")
    with plain_python():
        assert open_gguf(published(name)).body(text).ids.tolist() == expected
    text *= 8
    expected = llama_ids(published(name), text, "--no-bos")
    document = Document(open_gguf(published(name)), Options())
    document.set_text(text)
    blocks = {}
    while not document.is_finished:
        block, tokens = document.encode_next_block()
        blocks[block.number] = tokens.ids
    assert len(blocks) > 1
    assert [n for block in document.blocks for n in blocks[block.number]] == expected


@pytest.mark.parametrize("name", ["llama-spm", "deepseek-coder"])
def test_decoding_gives_the_text_back(name):
    codec = open_gguf(published(name))
    text = " Grüße ,  ಕನ್ನಡ\n"  # DeepSeek's ü is an added token, and not the byte that it spells.
    assert codec.decode(codec.encoding(text).ids, skip_special_tokens=True) == text
