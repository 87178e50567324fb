"""First-time encoding: each library meets the text in a fresh worker.

The clock runs on the page, from handing the text over to having the result. tokplay delivers ids
and offsets, the peers only ids. All ids are compared with the reference library's.
"""

import hashlib
from array import array
from statistics import median

import click
import tiktoken
import tokenizers

from tests.bench import texts
from tests.bench.figures import Figure, rotated
from tests.bench.stage import TOKENIZERS
from tests.support.vocabularies import tokenizer_json

HUGGING_FACE = "@huggingface/tokenizers"
SLOWEST = "js-tiktoken"


def english(stage):
    targets = {HUGGING_FACE: 0.5, "gpt-tokenizer": 1.5}
    for name in stage.tokenizers:
        yield from compare(stage, name, "English", stage.english, targets)


def udhr(stage):
    targets = {HUGGING_FACE: 1.0, "gpt-tokenizer": 1.5}
    for name in stage.tokenizers:
        yield from compare(stage, name, "UDHR", texts.udhr(), targets)


def code(stage):
    name = "o200k" if "o200k" in stage.tokenizers else stage.tokenizers[0]
    yield from compare(stage, name, "source code", texts.code(), {})


def compare(stage, name, title, text, targets):
    peers = [HUGGING_FACE, "gpt-tokenizer", SLOWEST] if name == "o200k" else [HUGGING_FACE]
    runs = {library: [] for library in ["tokplay", *peers]}
    for repeat in range(stage.repeats):
        # The slowest has no target, and can take longer than all the others together.
        libraries = [library for library in runs if library != SLOWEST or repeat == 0]
        with stage.page() as page:
            results = page.evaluate(
                "(args) => bench.firstEncodes(...args)",
                [rotated(libraries, repeat), stage.families_site, name, text],
            )
        for library, result in results.items():
            runs[library].append(result)

    expected = reference_digest(name, text)
    if any(run is None or run["digest"] != expected for run in runs["tokplay"]):
        raise click.ClickException(f"tokplay's ids differ from the reference: {name}, {title}.")
    measure = f"First encode, {title} ({len(text):,} characters), {name}"
    ours = median(run["ms"] for run in runs["tokplay"])
    for peer in peers:
        if None in runs[peer]:
            yield Figure(measure, ours, note=f"{peer} did not finish")
            continue
        notes = ["one run"] if peer == SLOWEST else []
        if any(run["digest"] != expected for run in runs[peer]):
            notes.append("the peer's ids differ from the reference")
        theirs = median(run["ms"] for run in runs[peer])
        yield Figure(measure, ours, "ms", theirs, peer, targets.get(peer), "; ".join(notes))


def reference_digest(name, text):
    if name == "o200k":
        ids = tiktoken.get_encoding("o200k_base").encode(text, allowed_special="all")
    else:
        reference = tokenizers.Tokenizer.from_file(str(tokenizer_json(TOKENIZERS[name])))
        reference.no_truncation()
        ids = reference.encode(text, add_special_tokens=False).ids
    return hashlib.sha256(array("i", ids)).hexdigest()
