"""The texts on which tokenizers are verified."""

import tomllib
from collections.abc import Sequence
from pathlib import Path

from tokplay.support.assets import asset_dir
from tokplay_core.limits import MAX_SAMPLE_BYTES

_PASSAGE_CHARACTERS = 2000
_SAMPLED_TOKENS = 12


def _read(key: str) -> list[str]:
    cases = tomllib.loads((asset_dir("data") / "hard_texts.toml").read_text("utf-8"))
    return list(cases[key])


def replay_texts(added_tokens: Sequence[str]) -> list[str]:
    """The few that the page runs again. They travel in its HTML, so they are short."""
    return _read("replayed") + [f"a {token}b" for token in added_tokens[:1]]


def hard_texts(added_tokens: Sequence[str]) -> list[str]:
    """The built-in texts, with some of this tokenizer's added tokens in awkward company."""
    stride = max(1, len(added_tokens) // _SAMPLED_TOKENS)
    sample = dict.fromkeys([*added_tokens[:5], *added_tokens[::stride], *added_tokens[-3:]])
    frames = _read("around_added_token")
    return [
        *replay_texts(added_tokens),
        *_read("texts"),
        *(unit * 150 for unit in _read("runs")),
        *(frame.replace("@", token) for token in sample for frame in frames),
        *(token[:-1] + token.upper() for token in sample),
    ]


def corpus_texts(paths: Sequence[Path], fields: Sequence[str] = ()) -> list[str]:
    """In passages of whole lines, since a mismatch in a short text is found sooner."""
    from tokplay.corpus import passages, read_texts  # A build does without.

    rows = read_texts(paths, fields=fields, most_bytes=MAX_SAMPLE_BYTES) if paths else ()
    texts = (text for row in rows for text in row.texts)
    return [passage for text in texts for passage in passages(text, _PASSAGE_CHARACTERS)]
