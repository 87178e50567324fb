"""Encoding in Chromium: each library gets a fresh page and worker, and the same two texts.

The clock runs on the page, from handing a text over to having the result. tokplay delivers ids
and offsets, the peers only ids.
"""

import hashlib
from array import array
from functools import partial

from tests.bench import texts
from tests.bench.figures import Run, Times, in_turns, speeds
from tests.bench.reference import reference_encoder

HUGGING_FACE = "@huggingface/tokenizers"
GPT_TOKENIZER = "gpt-tokenizer"
KITOKEN = "kitoken"
PEERS = [GPT_TOKENIZER, KITOKEN, HUGGING_FACE]


def o200k(stage):
    with_api = ["tokplay, public API", *PEERS]
    yield from compare(stage, "o200k", "English", stage.all_english, with_api, {GPT_TOKENIZER: 0.4})
    yield from compare(stage, "o200k", "many languages", texts.udhr(), PEERS, {KITOKEN: 0.6})
    yield from compare(stage, "o200k", "source code", texts.code(), [GPT_TOKENIZER, KITOKEN], {})


def other_models(stage):
    for name in ("gemma3", "bert", "t5"):
        yield from compare(stage, name, "English", stage.all_english, [KITOKEN, HUGGING_FACE], {})


def compare(stage, name, title, corpus, others, targets):
    both = ["".join(documents) for documents in texts.cold_and_warm(corpus, texts.MILLION)]
    site = stage.site

    def run(library):
        with stage.page() as page:
            result = page.evaluate("(args) => bench.run(...args)", [library, site, name, both])
        return Run(Times(*result["times"]), result["digests"])

    runs = in_turns(stage.repeats, {each: partial(run, each) for each in ["tokplay", *others]})
    encode = reference_encoder(name)
    expected = [hashlib.sha256(array("i", encode(text))).hexdigest() for text in both]
    return speeds(f"{name}, {title}", both, expected, runs, targets)
