"""`tokplay count`, the Dataset tab and `tokplay encode` on large inputs.

No machine has 100 MB of English, so rows are drawn from the benchmark's text in runs of a few
words. No row repeats, but words do, as they would in a real dataset. Every total is compared with
the reference's. TOKPLAY_BENCH_SCALE=0.1 makes each input a tenth of its size.
"""

import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path

import click

from tests.bench.figures import Figure
from tests.bench.reference import reference_encoder
from tests.bench.texts import SCALE, random_passages
from tests.support.browser import open_site
from tests.support.vocabularies import tokenizer_json

TOKPLAY = Path(sys.executable).with_name("tokplay")
# The time that picking a file takes, in which a page finishes starting up. Both sides get it.
PICKING_MS = 3000

SCRIPT = """
import json, sys
from itertools import islice
from tokenizers import Tokenizer
tokenizer, total = Tokenizer.from_file(sys.argv[1]), 0
with open(sys.argv[2], encoding="utf-8") as file:
    while texts := [json.loads(line)["text"] for line in islice(file, 2000)]:
        total += sum(map(len, tokenizer.encode_batch_fast(texts)))
print(total)
"""
# A process reports the largest among the descendants that have ended, workers included.
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(peak * (1 if sys.platform == "darwin" else 1024))
"""
# The peer does in a worker what the tab does: read the file, parse each line, and count.
PEER = """async ([module, file, pause]) => {
  const source = `
    const { countTokens } = await import("${module}");
    self.onmessage = async ({ data }) => {
      let total = 0;
      for (const line of (await data.text()).split("\\\\n")) {
        if (line) total += countTokens(JSON.parse(line).text, { allowedSpecial: "all" });
      }
      self.postMessage(total);
    };
    self.postMessage(countTokens("Hello world"));`;
  const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  const worker = new Worker(url, { type: "module" });
  const answer = () => new Promise((resolve) => { worker.onmessage = ({ data }) => resolve(data) });
  const [blob] = await Promise.all([fetch(file).then((found) => found.blob()), answer()]);
  await new Promise((resolve) => setTimeout(resolve, pause));
  const began = performance.now();
  worker.postMessage(blob);
  return [await answer(), performance.now() - began];
}"""
WATCH_THE_TAB = """() => {
  const panel = document.querySelector("#panel-dataset");
  const total = panel.querySelector(".counters dd");
  const before = total.textContent;
  window.counted = new Promise((resolve) => {
    panel.addEventListener("change", () => {
      const began = performance.now();
      new MutationObserver(() => {
        const shown = total.textContent;
        if (shown !== before && shown !== "–") resolve([+shown, performance.now() - began]);
      }).observe(total, { childList: true });
    }, { capture: true });
  });
}"""


def command(stage):
    file = rows_file(stage, 100)
    source = tokenizer_json("gpt2")
    run([TOKPLAY, "encode", source, ""])  # The export is made once, off the clock.
    totals = set()
    ours = timed([TOKPLAY, "count", source, file], totals)
    theirs = timed([sys.executable, "-c", SCRIPT, source, file], totals)
    if len(totals) > 1:
        raise click.ClickException(f"The totals differ: {totals}.")
    title = f"`tokplay count`, {size(100)} of JSONL, gpt2, all cores"
    yield Figure(title, ours, "ms", theirs, "`encode_batch_fast`", 0.7)
    with_quality = timed([TOKPLAY, "count", source, file, "--json"], set())
    yield Figure("The same with the full report (`--json`)", with_quality)


def memory(stage):
    run([TOKPLAY, "count", "o200k", "-"])
    for megabytes, flags in (100, []), (100, ["--json"]), (1000, []):
        file = rows_file(stage, megabytes)
        title = f"Largest process of `{' '.join(['tokplay count', *flags])}`, {size(megabytes)}"
        peak = peak_megabytes([TOKPLAY, "count", "o200k", file, *flags])
        yield Figure(f"{title}, o200k", peak, "MB", target=400)
    file.unlink()


def encode_memory(stage):
    file = stage.folder / "encode.txt"
    file.write_text((stage.english * 10)[: int(10e6 * min(SCALE, 1))], "utf-8", newline="")
    run([TOKPLAY, "encode", "o200k", ""])
    for form, flags in ("a table", []), ("JSON", ["--json"]):
        peak = peak_megabytes([TOKPLAY, "encode", "o200k", "--file", file, *flags])
        title = f"Memory of `tokplay encode`, {size(10)} as {form}, o200k"
        yield Figure(title, peak, "MB", target=500)


def tab(stage):
    file = rows_file(stage, 50)
    encode = reference_encoder("o200k")
    with file.open(encoding="utf-8") as lines:
        expected = sum(len(encode(json.loads(line)["text"])) for line in lines)

    def ours():
        with stage.page("") as page:
            open_site(page, f"{stage.site}#tool=dataset&tokenizer=o200k")
            page.wait_for_selector("#panel-dataset[aria-busy=false]")
            page.wait_for_timeout(PICKING_MS)
            page.evaluate(WATCH_THE_TAB)
            page.locator("#panel-dataset [type=file]").first.set_input_files(file)
            return checked(*page.evaluate("counted"))

    def peer():
        module = f"{stage.url}node_modules/gpt-tokenizer/esm/encoding/o200k_base.js"
        with stage.page() as page:
            return checked(*page.evaluate(PEER, [module, f"{stage.url}{file.name}", PICKING_MS]))

    def checked(total, milliseconds):
        if total != expected:
            raise click.ClickException(f"Counted {total:,} tokens, and tiktoken {expected:,}.")
        return milliseconds

    title = f"The Dataset tab, {size(50)} of JSONL, o200k"
    yield Figure(title, ours(), "ms", peer(), "gpt-tokenizer", 0.6)


def rows_file(stage, megabytes):
    """JSONL rows of about 1 kB on average, with the long tail that real lengths have."""
    path = stage.folder / f"rows-{megabytes}.jsonl"
    if not path.exists():
        chance = random.Random(megabytes)
        passage = random_passages(stage.english, chance)
        with path.open("wb") as file:
            while file.tell() < megabytes * 1e6 * SCALE:
                text = passage(1 + int(chance.lognormvariate(2.7, 0.9)))
                file.write(json.dumps({"text": text}, ensure_ascii=False).encode() + b"\n")
    return path


def size(megabytes):
    return f"{megabytes * SCALE:,g} MB"


def run(arguments):
    environment = {**os.environ, "TOKENIZERS_PARALLELISM": "true"}
    options = {"env": environment, "stdin": subprocess.DEVNULL, "capture_output": True}
    return subprocess.run(arguments, check=True, **options).stdout


def timed(arguments, outputs):
    began = time.perf_counter()
    outputs.add(run(arguments))
    return (time.perf_counter() - began) * 1000


def peak_megabytes(arguments):
    return int(run([sys.executable, "-c", PEAK, *arguments])) / 1e6
