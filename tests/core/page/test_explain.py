"""A trace must end in the library's ids, by its stages and by each word's own account."""

import json
from functools import cache
from random import Random

import pytest
import tiktoken
from tokenizers import Tokenizer, models, normalizers, processors

from tests.support.families import export_job, family_table
from tests.support.pipelines import both, outcome, random_text, random_tokenizer
from tests.support.screen import reference
from tests.support.vocabularies import tokenizer_json, udhr
from tokplay_core.errors import TokplayError
from tokplay_core.explain import trace

TEXT = "  Héllo uncharacteristically,\n\n3.14159 ಕನ್ನಡ 🙂 e\u0301\u200b[MASK]</s><|endoftext|> ﬁn"


@cache
def load(family):
    return export_job(**family_table(family)).export().tokenizer()


def reference_ids(family, text):
    if family == "r50k_base":
        return tiktoken.get_encoding(family).encode(text, allowed_special="all")
    return reference(family).encode(text, add_special_tokens=False)


def ids_of(pieces):
    return [piece["id"] for piece in pieces]


def stage(traced, role):
    return next(each for each in traced["stages"] if each["role"] == role)


def replay(word):
    """The ids that a word's merges, matches or path arrive at. None stands for an unknown."""
    if word["method"] == "matches":
        return [None] if word["stuck"] else ids_of(word["matches"])
    if word["method"] == "lattice":
        return ids_of(word["path"])
    standing = dict(enumerate(ids_of(word["symbols"])))
    for merge in word["merges"]:
        del standing[merge["right"]]
        standing[merge["left"]] = merge["id"]
    return list(standing.values())


def assert_words_end_in_their_tokens(traced, unknown_id):
    for number, word in enumerate(traced["words"]):
        ids = ids_of(token for token in traced["tokens"] if token["word"] == number)
        if word["method"] in ("added", "lookup"):
            assert len(ids) == 1
        elif word["method"] == "lattice" and {None, unknown_id} & set(replay(word)):
            # A run of unknown characters is fused, or spelt in bytes.
            assert set(replay(word)) - {None, unknown_id} <= set(ids)
        else:
            assert [unknown_id if n is None else n for n in replay(word)] == ids


def excerpts(tokenizer, text):
    at = 0
    while at < len(text):
        traced = trace(tokenizer, text, at=at, add_special_tokens=False)
        assert traced["start"] == at
        yield traced
        at = traced["end"]


@pytest.mark.parametrize("family", ["gpt2", "bert", "t5", "llama2", "r50k_base"])
def test_the_excerpts_of_a_long_text_end_in_the_references_ids(family):
    tokenizer = load(family)
    text = TEXT + udhr("eng")[:1200] + TEXT + udhr("kan")[:700] + TEXT
    traces = list(excerpts(tokenizer, text))
    assert len(traces) > 2
    assert all(traced["exact"] for traced in traces)
    expected = reference_ids(family, text)
    assert [n for traced in traces for n in ids_of(traced["tokens"])] == expected
    assert [n for traced in traces for n in ids_of(traced["stages"][-1]["pieces"])] == expected
    for traced in traces:
        assert_words_end_in_their_tokens(traced, tokenizer.pipeline.model.unknown_id)


def test_random_pipelines_end_in_the_librarys_ids():
    methods = set()
    for seed in range(150):
        library, core = both(random_tokenizer(seed))
        random = Random(seed)
        for text in (random_text(random, 30) for _ in range(4)):
            plain = outcome(lambda t=text, of=library: of.encode(t, add_special_tokens=False))
            full = outcome(lambda t=text, of=library: of.encode(t))
            if None in (plain, full):
                continue
            traced = json.loads(json.dumps(trace(core, text), allow_nan=False))
            assert ids_of(traced["stages"][-1]["pieces"]) == full.ids, (seed, text)
            library.post_processor, kept = processors.Sequence([]), library.post_processor
            assert ids_of(traced["tokens"]) == library.encode(text).ids, (seed, text)
            library.post_processor = kept or processors.Sequence([])
            assert_words_end_in_their_tokens(traced, core.pipeline.model.unknown_id)
            methods |= {word["method"] for word in traced["words"]}
    assert methods == {"added", "merges", "matches", "lattice", "lookup"}


@pytest.mark.parametrize("family", ["bert", "t5", "gpt2"])
def test_the_stages_show_what_the_librarys_stages_give(family):
    backend = reference(family).backend_tokenizer
    text = "Héllo,  Wörld ﬁn\n中文"
    normalized = backend.normalizer.normalize_str(text) if backend.normalizer else text
    texts = {
        each["role"]: [piece["text"] for piece in each["pieces"]]
        for each in trace(load(family), text)["stages"]
    }
    assert texts["normalizer"] == [normalized]
    words = backend.pre_tokenizer.pre_tokenize_str(normalized)
    assert texts["pre-tokenizer"] == [word for word, _ in words]


def test_ranks_are_the_lines_of_the_merges():
    merges = json.loads(tokenizer_json("gpt2").read_bytes())["model"]["merges"]
    (word,) = trace(load("gpt2"), "uncharacteristically")["words"]
    assert len(word["merges"]) > 10
    for merge in word["merges"]:
        assert "".join(merges[merge["rank"]]).replace(" ", "") == merge["piece"]


def test_each_drop_and_each_cut_names_its_stage():
    traced = trace(load("bert"), "É\u200b tokens,[MASK]🙂")
    assert stage(traced, "normalizer")["edits"] == [(0, "É", "e"), (1, "\u200b", "")]
    assert stage(traced, "pre-tokenizer")["edits"] == [(2, " ", "")]
    assert stage(traced, "model")["edits"] == [(16, "🙂", "[UNK]")]
    cuts = [(each["text"], traced["stages"][each["cutBy"]]["role"]) for each in traced["tokens"]]
    assert cuts[1:] == [
        ("token", "pre-tokenizer"),
        ("##s", "model"),
        (",", "pre-tokenizer"),
        ("[MASK]", "added"),
        ("[UNK]", "added"),
    ]


def test_composing_is_no_drop_but_a_missing_symbol_is():
    library = Tokenizer(models.BPE({"é": 0, "a": 1}, []))
    library.normalizer = normalizers.Sequence([normalizers.NFC(), normalizers.Strip()])
    traced = trace(both(library)[1], "e\u0301xa ")
    assert [(each["name"], each["edits"]) for each in traced["stages"] if each["edits"]] == [
        ("NFC", [(0, "e\u0301", "é")]),
        ("Strip", [(4, " ", "")]),
        ("BPE", [(2, "x", "")]),
    ]


def test_a_drop_at_the_start_is_not_blamed_on_later_characters():
    traced = trace(load("t5"), "\x01\x02abc")
    assert stage(traced, "normalizer")["edits"] == [(0, "\x01", ""), (1, "\x02", "")]


def test_an_excerpt_with_no_safe_cut_says_so():
    traced = trace(load("gpt2"), "a" * 1_000_000, at=654_321)
    assert not traced["exact"]
    assert traced["start"] <= 654_321 < traced["end"] < traced["start"] + 1000


def test_no_excerpt_cuts_an_image_in_two():
    job = export_job(**family_table("qwen-vl"))
    text = "some words " * 40 + f"<img>{'my pictures/' * 15}a.png</img>" + " more words" * 70
    traces = list(excerpts(job.export().tokenizer(), text))
    assert len(traces) > 1
    ids = [n for traced in traces for n in ids_of(traced["stages"][-1]["pieces"])]
    assert ids == job.reference.encode(text, add_special_tokens=False).ids


def test_a_refusal_counts_in_the_whole_text():
    with pytest.raises(TokplayError, match="at offset 2000,"):
        trace(load("gpt2"), "word " * 400 + "<|endoftext|>", at=2000, special_tokens="refuse")
