"""What a run was made on, for the line above its tables."""

import json
import os
import platform
import re
from importlib.metadata import version
from pathlib import Path

from tests.bench import browser
from tests.bench.stage import ROOT


def describe(stage):
    packages = json.loads((ROOT / "package.json").read_bytes())["devDependencies"]
    pins = dict(re.findall(r"(?m)^(\S+)==(\S+)", (ROOT / "tests/bench/peers.txt").read_text()))
    peers = [
        *(f"{name} {packages[name]}" for name in browser.PEERS),
        *(f"{name} {version(name)}" for name in ("tiktoken", "transformers", "tokenizers")),
        *(f"{name} {pins[name]}" for name in ("tokenizers", "gigatoken", "fastokens")),
    ]
    yield (
        f"Measured on {_processor()}, {os.cpu_count()} cores, {platform.system()}, with Chromium "
        f"{stage.browser.version} and Python {platform.python_version()}. The peers are "
        f"{', '.join(peers)}."
    )


def _processor():
    names = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return names[0] if names else platform.machine()
