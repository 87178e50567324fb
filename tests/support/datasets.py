"""Rows of every shape, and what TRL's own code makes of them."""

import json
import runpy
from functools import cache
from pathlib import Path
from types import SimpleNamespace

from tests.support.downloads import unpacked


def user(text):
    return {"role": "user", "content": text}


def assistant(text, **more):
    return {"role": "assistant", "content": text, **more}


def write_rows(name, rows):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return name


@cache
def trl():
    """Its trainers need PyTorch, but the module that prepares their data does not."""
    folder = unpacked("trl-data-utils", "trl==1.16.0", "trl/data_utils.py")
    return SimpleNamespace(**runpy.run_path(folder / "data_utils.py"))


def trl_sequences(tokenizer, row):
    """The length of each sequence of a completion or a preference, and where training starts."""
    row = trl().maybe_extract_prompt(row)
    answers = [row[name] for name in ("completion", "chosen", "rejected") if name in row]
    if isinstance(row["prompt"], str):
        end = tokenizer.eos_token
        answers = [answer.removesuffix(end) + end for answer in answers]
    asked = trl()._tokenize(tokenizer, row["prompt"], add_generation_prompt=True)["input_ids"]
    whole = [trl()._tokenize(tokenizer, row["prompt"] + each)["input_ids"] for each in answers]
    start = min(trl().common_prefix_length(asked, ids) for ids in whole)
    return [(len(ids), start) for ids in whole]
