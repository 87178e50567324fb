"""The full report on a fine-tuning set, against the loop that one would write with transformers."""

import json
import random
import resource
import sys

import click

from tests.bench.datasets import TOKPLAY, run
from tests.bench.figures import Figure
from tests.bench.texts import SCALE, random_passages
from tests.support.vocabularies import family_folder

CHATS = int(20_000 * SCALE)
LOOP = """
import json, sys
from transformers import AutoTokenizer
tokenizer, total = AutoTokenizer.from_pretrained(sys.argv[1]), 0
with open(sys.argv[2], encoding="utf-8") as file:
    for line in file:
        total += len(tokenizer.apply_chat_template(json.loads(line)["messages"])["input_ids"])
print(total)
"""


def measure(stage):
    source, file = family_folder("smollm2"), chats_file(stage)
    run([TOKPLAY, "encode", source, ""])  # The export is made once, off the clock.
    ours, report = cpu_seconds([TOKPLAY, "count", source, file, "--json"])
    theirs, expected = cpu_seconds([sys.executable, "-c", LOOP, source, file])
    [counted] = report["tokenizers"].values()
    if counted["tokens"] != expected:
        raise click.ClickException(f"Counted {counted['tokens']:,} tokens, not {expected:,}.")
    title = f"CPU time of `tokplay count --json`, {CHATS:,} chats, smollm2"
    yield Figure(title, ours, "s", theirs, "a loop of `apply_chat_template`", 0.5)


def chats_file(stage):
    """One to three exchanges in each, of a short question and a longer answer."""
    chance = random.Random(0)
    passage = random_passages(stage.english, chance)
    path = stage.folder / "chats.jsonl"
    with path.open("w", encoding="utf-8") as file:
        for _ in range(CHATS):
            messages = []
            for _ in range(chance.randint(1, 3)):
                messages.append({"role": "user", "content": passage(chance.randint(1, 6))})
                messages.append({"role": "assistant", "content": passage(chance.randint(2, 20))})
            print(json.dumps({"messages": messages}, ensure_ascii=False), file=file)
    return path


def cpu_seconds(arguments):
    """Those of a command and its workers, and the JSON that it prints."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = run(arguments)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime - before.ru_utime + after.ru_stime - before.ru_stime
    return seconds, json.loads(output)
