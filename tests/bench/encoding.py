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
GPT_TOKENIZER = "gpt-tokenizer"
SLOWEST = "js-tiktoken"
OTHER_MODELS = ("bert", "t5")


def english(stage):
    for name in stage.tokenizers:
        others = {GPT_TOKENIZER: 0.5, "kitoken": None, SLOWEST: None}
        yield from compare(stage, name, "English", stage.english, targets_for(name, others))


def udhr(stage):
    for name in stage.tokenizers:
        others = {GPT_TOKENIZER: 0.25, "kitoken": 0.8}
        yield from compare(stage, name, "UDHR", texts.udhr(), targets_for(name, others))


def code(stage):
    if "o200k" in stage.tokenizers:
        targets = {GPT_TOKENIZER: 0.6, "kitoken": None, HUGGING_FACE: None}
        for title, only_ascii in {"ASCII source code": True, "other source code": False}.items():
            yield from compare(stage, "o200k", title, texts.code(only_ascii=only_ascii), targets)


def api(stage):
    if "o200k" in stage.tokenizers:
        title = "English through window.tokplay, with strings and offset pairs"
        yield from compare(stage, "o200k", title, stage.english, {GPT_TOKENIZER: 1}, "tokplay-api")


def targets_for(name, others):
    """The other peers have only OpenAI's encodings."""
    return {HUGGING_FACE: 0.4 if name in OTHER_MODELS else 0.15} | (
        others if name == "o200k" else {}
    )


def compare(stage, name, title, text, targets, us="tokplay"):
    runs = {library: [] for library in [us, *targets]}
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
    if any(run is None or run["digest"] != expected for run in runs[us]):
        raise click.ClickException(f"tokplay's ids differ from the reference: {name}, {title}.")
    measure = f"First encode, {title} ({len(text):,} characters), {name}"
    ours = median(run["ms"] for run in runs[us])
    for peer in targets:
        if None in runs[peer]:
            yield Figure(measure, ours, note=f"{peer} did not finish")
            continue
        notes = ["one run"] if peer == SLOWEST else []
        if any(run["digest"] != expected for run in runs[peer]):
            notes.append("the peer's ids differ from the reference")
        theirs = median(run["ms"] for run in runs[peer])
        yield Figure(measure, ours, "ms", theirs, peer, targets[peer], "; ".join(notes))


def reference_digest(name, text):
    if name == "o200k":
        ids = tiktoken.get_encoding("o200k_base").encode(text, allowed_special="all")
    else:
        reference = tokenizers.Tokenizer.from_file(str(tokenizer_json(TOKENIZERS[name])))
        reference.no_truncation()
        ids = reference.encode(text, add_special_tokens=False).ids
    return hashlib.sha256(array("i", ids)).hexdigest()
