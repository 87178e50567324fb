"""Counting on CPython: each library gets a fresh process on one core, and the same documents."""

import json
import subprocess
import sys
from functools import partial
from pathlib import Path

import tokplay
from tests.bench import texts
from tests.bench.figures import Run, Times, in_turns, speeds
from tests.bench.reference import reference_encoder
from tests.bench.stage import ROOT, json_of, source_of

# `make bench` installs peers.txt there.
PEERS_PYTHON = ROOT / ".venv/peers/bin/python"
INSTALLED_APART = ["tokenizers 1", "gigatoken", "fastokens"]
OURS = ["tokplay `count`", "tokplay `encode`"]
RUNNER = Path(__file__).with_name("native_runner.py")


def o200k(stage):
    peers = ["tiktoken", *INSTALLED_APART]
    yield from compare(stage, "o200k", "English", stage.all_english, peers, {"tiktoken": 0.55})
    yield from compare(stage, "o200k", "many languages", texts.udhr(), peers, {"tiktoken": 0.8})


def gemma(stage):
    peers, targets = ["tokenizers 0.23", *INSTALLED_APART], {"tokenizers 0.23": 0.15}
    yield from compare(stage, "gemma3", "English", stage.all_english, peers, targets)


def compare(stage, name, title, corpus, peers, targets):
    passes = texts.cold_and_warm(corpus)
    documents = stage.folder / "documents.json"
    documents.write_text(json.dumps(passes))
    tokplay.load(source_of(name))  # The export is made once, off the clock.

    def run(library):
        python = PEERS_PYTHON if library in INSTALLED_APART else sys.executable
        source = source_of(name) if library in OURS else json_of(name)
        # With -P, this folder's modules do not hide those of the libraries.
        output = subprocess.check_output([python, "-P", RUNNER, library, source, documents])
        times, totals = json.loads(output)
        return Run(Times(*times), totals)

    runs = in_turns(stage.repeats, {each: partial(run, each) for each in [*OURS, *peers]})
    encode = reference_encoder(name)
    expected = [sum(len(encode(document)) for document in each) for each in passes]
    return speeds(f"{name}, {title}", ["".join(each) for each in passes], expected, runs, targets)
