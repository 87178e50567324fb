"""Extending Llama 3 by up to 4,000 Kannada entries, in Python and in the Train tab."""

import os
import random
import time
from functools import partial
from unittest.mock import patch

from tokenizers import Tokenizer, models, pre_tokenizers, trainers

import tokplay
from tests.bench.figures import Figure, interleaved
from tests.support.browser import open_site
from tests.support.codecs import load_codec
from tests.support.vocabularies import tokenizer_json, udhr
from tokplay.training.corpus import corpus_texts
from tokplay.training.extending import grow
from tokplay_core.training.corpus import split_corpus

ENTRIES = 4000
WORDS = 75_000
WORDS_PER_LINE = 14
STEPS = 50
STEP = """(steps) => {
  const next = [...document.querySelectorAll("#panel-train .player button")].at(-1);
  for (let step = 0; step < steps; step++) {
    next.click();
    document.body.getBoundingClientRect();
  }
}"""


def measure(stage):
    codec, lines = load_codec(tokenizer_json("llama3")), split_corpus([text(stage)]).training
    ours = partial(grow, codec, count=ENTRIES, scripts=None, keep_marks=False)
    repeated, varied = lines * 10, lines + recombined(lines, 9 * len(" ".join(lines).split()))
    runs = {
        "ours": partial(ours, lines),
        "library": partial(library_trainer(), lines),
        "marks": partial(ours, lines, keep_marks=True),
        "repeated": partial(ours, repeated),
        "varied": partial(ours, varied),
    }
    times = interleaved(stage.repeats, {name: partial(cpu_time, it) for name, it in runs.items()})
    title = "Training in `tokplay extend`"
    yield Figure(title, times["ours"], "s", times["library"], "tokenizers", 10)
    yield Figure(f"{title} --keep-marks", times["marks"], "s", times["library"], "tokenizers", 10)
    growth = distinct(varied) / distinct(lines)
    for name, note in (
        ("repeated", "the same words"),
        ("varied", f"{growth:.1f} times the distinct words"),
    ):
        yield Figure(f"Ten times the corpus, {note}", times[name], "s", times["ours"], "once", 12)

    declaration = udhr("kan")
    for keep_marks, target in (False, 4.7), (True, 3.2):
        grown = ours(lines, keep_marks=keep_marks)
        tokens = grown.codec().count(declaration, add_special_tokens=False)
        yield Figure(
            f"Tokens per 100 words of the Kannada UDHR{', marks kept' * keep_marks}",
            100 * tokens / len(declaration.split()),
            "tokens",
            target=100 * target if stage.kannada else None,
            note=f"{len(grown.entries):,} entries",
        )


def tab(stage):
    tokplay.build(f"llama3={tokenizer_json('llama3')}", stage.folder / "llama3")
    site = f"{stage.url}llama3/"
    file = stage.folder / "kannada.txt"
    file.write_text(text(stage), "utf-8")
    link = f"#tool=train&tokenizer=llama3&train.start=tokenizer&train.entries={ENTRIES}"
    with stage.page("") as page:
        open_site(page, site + link)
        page.wait_for_selector("#panel-train[aria-busy=false]")
        began = time.perf_counter()
        page.locator("#panel-train [type=file]").first.set_input_files(file)
        page.get_by_text("New entries are kept to Kannada").wait_for()
        yield Figure("The same in the Train tab", time.perf_counter() - began, "s", target=60)
    with stage.page("") as page:
        open_site(page, f"{site}#tool=train")
        page.wait_for_selector("#panel-train[aria-busy=false]")
        tools = page.context.new_cdp_session(page)
        tools.send("Performance.enable")
        began = thread_time(tools)
        page.evaluate(STEP, STEPS)
        milliseconds = 1000 * (thread_time(tools) - began) / STEPS
        yield Figure("A step on the tab's paragraph, laid out", milliseconds, target=50)


def thread_time(tools):
    metrics = tools.send("Performance.getMetrics")["metrics"]
    return next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime")


def text(stage):
    """The corpus, or else as many words, made up from those of the UDHR."""
    if stage.kannada:
        return "\n".join(corpus_texts([stage.kannada], ()))
    return "\n".join(recombined([udhr("kan")], WORDS))


def recombined(lines, count):
    """Lines of `count` words, each the start of one real word and the end of another."""
    words, chance = " ".join(lines).split(), random.Random(0)
    pairs = (chance.choices(words, k=2) for _ in range(count))
    made = [first[: len(first) // 2] + second[len(second) // 2 :] for first, second in pairs]
    return [" ".join(made[at : at + WORDS_PER_LINE]) for at in range(0, count, WORDS_PER_LINE)]


def distinct(lines):
    return len(set(" ".join(lines).split()))


def library_trainer():
    """As many merges from nothing, with Llama 3's split pattern, on one thread."""
    pre_tokenizer = Tokenizer.from_file(str(tokenizer_json("llama3"))).pre_tokenizer

    def train(lines):
        tokenizer = Tokenizer(models.BPE())
        tokenizer.pre_tokenizer = pre_tokenizer
        alphabet = pre_tokenizers.ByteLevel.alphabet()
        trainer = trainers.BpeTrainer(
            vocab_size=len(alphabet) + ENTRIES, initial_alphabet=alphabet, show_progress=False
        )
        with patch.dict(os.environ, TOKENIZERS_PARALLELISM="false"):
            tokenizer.train_from_iterator(lines, trainer)

    return train


def cpu_time(run):
    began = time.process_time()
    run()
    return time.process_time() - began
