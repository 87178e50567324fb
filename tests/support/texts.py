"""Texts to compare tokenizers on."""

import json
from pathlib import Path

from hypothesis import strategies as st

# Blocks where normalizers, patterns and byte fallback do their subtle work.
BUSY_BLOCKS = [
    (0x00, 0x7F),
    (0x80, 0x36F),
    (0x900, 0xDFF),
    (0x1100, 0x11FF),
    (0x1E00, 0x218F),
    (0x3000, 0x33FF),
    (0xFB00, 0xFFFF),
    (0x1F1E6, 0x1FAFF),
]
FRAGMENTS = [" ", "  ", "\n", "\r\n", "\t", "▁", "'s", "'LL", "the", "Hello", "1234", "\u200d", "."]


def reported_inputs(longest=None):
    """Inputs of kinds that broke other tokenizer ports; each line of the file names its report."""
    lines = Path(__file__).with_name("reported_inputs.jsonl").read_text("utf-8").splitlines()
    return [(case["text"] * case.get("repeat", 1))[:longest] for case in map(json.loads, lines)]


def any_text(fragments=()):
    """Text over all of Unicode, mixed with `fragments`, such as a tokenizer's special tokens."""
    blocks = [st.characters(min_codepoint=low, max_codepoint=high) for low, high in BUSY_BLOCKS]
    part = st.one_of(
        st.text(st.characters(codec="utf-8"), max_size=4),
        st.one_of([st.text(block, min_size=1, max_size=4) for block in blocks]),
        st.sampled_from([*FRAGMENTS, *fragments]),
    )
    return st.lists(part, max_size=12).map("".join)
