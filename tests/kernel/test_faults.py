"""Hostile patterns, damaged data and lack of memory: an answer or a clear error, and no harm."""

import multiprocessing
import os
import pickle
import re
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from random import Random
from threading import Event

import pytest
import tiktoken
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers

from tests.support.codecs import public
from tests.support.kernel import plain_python
from tests.support.pipelines import assert_same, both, core_of, random_text, random_tokenizer
from tests.support.samples import small_bpe, small_json
from tests.support.vocabularies import udhr
from tokplay_core import kernel
from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError
from tokplay_core.formats.ranks import ranks_export
from tokplay_core.formats.tokenizer_json import read_tokenizer_json
from tokplay_core.pipeline.compiled import KernelEncoder

RANKS = {bytes([byte]): byte for byte in range(256)} | {b"wo": 256, b"d ": 257, b"aa": 258}
NESTED = r"(?:\w+\s?)+!|\w+|\s+|."


def with_pattern(pattern, ranks=RANKS):
    reference = tiktoken.Encoding("", pat_str=pattern, mergeable_ranks=ranks, special_tokens={})
    return reference, Codec(ranks_export(ranks, pattern=pattern, special_tokens={}))


@pytest.mark.parametrize(
    ("pattern", "text"),
    [
        (NESTED, "word " * 1000 + "? and one that ends well!"),
        (r"(?:a|aa)+b|.", "a" * 3000),
        (r"(?:a+)+(?:b+)+c|[ab]", "a" * 500 + "b" * 500),
        ("a?" * 30 + "a{30}b|a", "a" * 100),
        (r"(?:.*?,){8}x|(?s:.)", "a," * 300),
        (r"\s+$|\S+|\s", " " * 5000 + "x"),
        (r"a(?=a*b)|.", "a" * 1000 + "b" + "a" * 1000),
        (r"(?:aaa)+b|(?>a{2,70}|b)a?", "a" * 1000 + "ba" + "a" * 500),
    ],
    ids=lambda value: value[:20],
)
def test_nested_repeats_finish_with_tiktokens_answer(pattern, text):
    reference, core = with_pattern(pattern)
    assert public(core).encode(text)["ids"] == reference.encode(text)


@pytest.mark.parametrize("pattern", [NESTED, r"a(?=a*b)|.", r"a(?!a*b)|.", r"(?:aaa)+b|."])
def test_a_pattern_that_looks_far_ahead_at_every_place_is_not_refused(pattern):
    _, core = with_pattern(pattern, {bytes([byte]): byte for byte in range(256)})
    text = "a " * 200_000 if pattern == NESTED else "a" * 400_000
    assert core.count(text) == len(text)


def test_a_pattern_that_cannot_finish_is_refused_by_name_and_the_next_call_works():
    pattern = r"(?:a{997})+b|."
    reference, core = with_pattern(pattern)
    with pytest.raises(TokplayError, match=re.escape(f"pattern '{pattern}' backtracks too much")):
        public(core).encode("a" * 100_000)
    assert public(core).encode("aab")["ids"] == reference.encode("aab")


def test_plain_python_refuses_a_runaway_pattern_too(monkeypatch):
    monkeypatch.setattr("tokplay_core.regex.matching._SPARE_STEPS", 50_000)
    with plain_python():
        reference, core = with_pattern(NESTED)
        assert public(core).encode("word " * 6)["ids"] == reference.encode("word " * 6)
        with pytest.raises(TokplayError, match="backtracks too much"):
            public(core).encode("word " * 300)


def test_a_pattern_too_long_for_the_kernel_runs_in_python():
    tokenizer = small_bpe()
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex("(?:(?:hi){1,400}){1,200}"), "isolated")
    reference, core = both(tokenizer)
    assert not isinstance(core.pipeline.encoder, KernelEncoder)
    assert_same(reference, core, "hihi h")


def test_ranks_may_lack_a_byte_that_always_merges():
    reference, core = with_pattern(".+", {k: v for k, v in RANKS.items() if k != b"w"})
    assert public(core).encode("two")["ids"] == reference.encode("two")
    with pytest.raises(TokplayError, match="no entry for the byte 0x77"):
        public(core).encode("tw")


@pytest.mark.parametrize(
    "steps",
    [
        [normalizers.Replace("a", "aaaaaaaaaa")] * 12,
        [normalizers.Replace("a", "a" * 100_000)],
        [normalizers.ByteLevel()] * 40,
        [normalizers.Prepend("b" * 50_000)],
    ],
)
def test_normalizers_cannot_grow_a_text_without_bound(steps):
    tokenizer = Tokenizer(models.WordLevel({"?": 0}, "?"))
    tokenizer.normalizer = normalizers.Sequence(steps)
    tokenizer.add_special_tokens(["|"])
    with pytest.raises(TokplayError, match="limit is 32 times as many"):
        public(core_of(tokenizer.to_str())).encode("aaé|" * 100)


def test_damaged_exports_give_tokens_or_our_own_error():
    refused = 0
    for seed in range(120):
        random = Random(seed)
        export = read_tokenizer_json(random_tokenizer(seed).to_str(), "")
        if not isinstance(Codec(export).pipeline.encoder, KernelEncoder):
            continue
        model = export["model"]
        lists = [model["tokens"], model.get("scores"), *model.get("merges", {}).values()]
        damaged = random.choice([each for each in lists if each])
        wrong = random.choice([[], [None], [-1], [2**31 - 1], [2**40], ["x"], [1.5], [0, 0]])
        damaged[(at := random.randrange(len(damaged))) : at + 1] = wrong
        try:
            public(Codec(export)).encode(random_text(random, 50))
        except TokplayError:
            refused += 1
    assert 30 < refused < 100


def test_lack_of_memory_is_an_error_and_the_next_call_works():
    reference, core = both(small_bpe())
    running = core.pipeline.encoder._kernel
    start = running._instance.call
    running._instance.call = lambda name, *values: start(name, *[2**29 - 1] * len(values))
    with pytest.raises(TokplayError, match="not enough memory"):
        public(core).encode("hi")
    assert_same(reference, core, "hi")


def test_a_trap_is_an_error_and_the_next_call_works():
    reference, core = both(small_bpe())
    instance = core.pipeline.encoder._kernel._instance
    # Wreck all that lies past the stack: the tables' addresses with it.
    instance.write(2**18, b"\x7f" * 2**14)
    with pytest.raises(TokplayError, match=r"kernel stopped|damaged|memory"):
        public(core).encode("hi")
    assert_same(reference, core, "hi")


def test_a_full_word_cache_starts_over():
    reference, core = both(small_bpe())
    random = Random(0)
    text = " ".join("".join(random.choices("hielo", k=20)) for _ in range(25_000))
    assert public(core).encode(text)["ids"] == reference.encode(text).ids


def test_an_instance_is_dropped_after_a_huge_text(monkeypatch):
    reference, core = both(small_bpe())
    monkeypatch.setattr(kernel, "_MOST_ROOM", 100)
    assert_same(reference, core, "hi there " * 20)
    assert core.pipeline.encoder._kernel._instance is None


@pytest.mark.parametrize("start", ["threads", "fork", "spawn"])
def test_a_tokenizer_works_in_other_threads_and_processes(start):
    reference, core = both(small_bpe())
    texts = udhr("kan").splitlines()
    if start == "threads" or start not in multiprocessing.get_all_start_methods():
        pool = ThreadPoolExecutor(4)
    else:
        pool = ProcessPoolExecutor(2, multiprocessing.get_context(start))
    with pool:
        counts = list(pool.map(core.count, texts, chunksize=30))
    assert counts == [len(reference.encode(text)) for text in texts]
    assert pickle.dumps(pickle.loads(pickle.dumps(core)).export) == pickle.dumps(core.export)


@pytest.mark.parametrize("setting", ["pass", "sys.modules['wasmtime'] = None"])
def test_a_program_ends_quietly_with_and_without_wasmtime(setting):
    script = f"""import sys; {setting}
from tokplay_core.formats.tokenizer_json import read_tokenizer_json
from tokplay_core.codec import Codec
kept = Codec(read_tokenizer_json({small_json()!r}, ""))
print(kept.encoding("hi there").ids.tolist(), type(kept.pipeline.encoder).__name__)"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    encoder = "KernelEncoder" if setting == "pass" else "PlainEncoder"
    assert (done.stdout, done.stderr) == (f"{small_bpe().encode('hi there').ids} {encoder}\n", "")


@pytest.mark.skipif(not hasattr(os, "fork"), reason="This system cannot fork.")
@pytest.mark.filterwarnings("ignore:.*multi-threaded")
def test_a_child_tokenizes_though_another_thread_was_at_it_during_the_fork():
    reference, core = both(small_bpe())
    tokenizer, template = public(core), "{{ messages[0].content }}"

    def ids(text):
        return tokenizer.chat([{"role": "user", "content": text}], chat_template=template)["ids"]

    def keep_busy():
        while not is_done.is_set():
            ids(udhr("kan") * 5)

    is_done, expected = Event(), reference.encode("hi there").ids
    assert ids("hi there") == expected
    with ThreadPoolExecutor(1) as pool:
        pool.submit(keep_busy)
        try:
            for _ in range(12):
                time.sleep(0.01)
                child = multiprocessing.get_context("fork").Process(
                    target=lambda: os._exit(ids("hi there") != expected)
                )
                child.start()
                child.join(30)
                child.kill()
                assert child.exitcode == 0
        finally:
            is_done.set()
