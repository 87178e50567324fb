"""`tokplay check` and `tokplay diff` on Gemma 2's 256,000 entries, with the exports cached."""

import json
import shutil
import subprocess
import time

from tests.bench.figures import Figure
from tests.support.commands import COMMAND
from tests.support.vocabularies import family_folder

TARGET_SECONDS = 10


def measure(stage):
    old = family_folder("gemma2")
    new = with_two_ids_swapped(old, stage.folder / "gemma2-swapped")
    for arguments, status in [(["check", old], 0), (["diff", old, new], 1)]:
        run(arguments, status)  # Fills the cache.
        seconds = run(arguments, status)
        title = f"`tokplay {arguments[0]}`, 256,000 entries"
        yield Figure(title, seconds, "s", target=TARGET_SECONDS)


def with_two_ids_swapped(source, folder):
    """With ids moved, the merges have to be compared by their spelling, which is the slow way."""
    shutil.copytree(source, folder)
    file = json.loads((folder / "tokenizer.json").read_bytes())
    vocab = file["model"]["vocab"]
    vocab["▁cat"], vocab["▁dog"] = vocab["▁dog"], vocab["▁cat"]
    (folder / "tokenizer.json").write_text(json.dumps(file), "utf-8")
    return folder


def run(arguments, status):
    began = time.perf_counter()
    done = subprocess.run([*COMMAND, *arguments, "--json"], capture_output=True)
    seconds = time.perf_counter() - began
    assert done.returncode == status, done.stderr
    assert json.loads(done.stdout)
    return seconds
