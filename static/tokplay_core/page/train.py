"""The Train tab. It gets a record of every step at once, so that stepping asks for nothing."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any, BinaryIO, NamedTuple
from weakref import WeakKeyDictionary

from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError
from tokplay_core.formats.writing import tokenizer_config, tokenizer_json
from tokplay_core.page.corpus import text_of
from tokplay_core.quality import ratio
from tokplay_core.training import starts
from tokplay_core.training.corpus import Corpus, lines_of, split_corpus, within_limit
from tokplay_core.training.departures import compare_with_gguf, in_library
from tokplay_core.training.growth import Growth
from tokplay_core.training.marks import cuts_at_marks
from tokplay_core.training.scripts import Scripts
from tokplay_core.training.words import Pair, Words, read_words, split_words
from tokplay_core.unicode.text import accept_text
from tokplay_core.work import Work, scaled

MAX_CHARACTERS = 5_000_000
MAX_ENTRIES = 20_000
_SHOWN_PAIRS = 8
_SAMPLE_TOKENS = 700
_EXAMPLE_REACH = 6

# Turning ranks into merges takes seconds, and the tab trains again after every edit.
_converted: WeakKeyDictionary[Codec, Codec] = WeakKeyDictionary()


class _Job(NamedTuple):
    start: str
    """From "characters", "bytes" or a "tokenizer"."""
    entries: int
    text: str = ""
    held_out: str = ""
    files: Sequence[BinaryIO] = ()
    name: str = ""
    script: str = ""
    keep_marks: bool = False


class _Training(NamedTuple):
    corpus: Corpus
    growth: Growth
    codec: Codec
    """The tokenizer before the first merge."""
    words: Words
    notes: list[str]


def run(*tokenizers: Codec, **options: Any) -> Work[dict[str, Any]]:
    """Tokens are given as ids, and `labels` has the readable text of each."""
    job = _Job(**options)
    corpus, growth, codec, words, notes = yield from scaled(_prepare(job, *tokenizers), 0, 0.55)
    held_out = yield from scaled(read_words(codec, corpus.held_out), 0.55, 0.6)
    sample = _Sample(codec, corpus.training)
    characters = len(growth.entries)
    counts: list[tuple[int, int]] = []
    steps: list[dict[str, Any]] = []
    seen = {token_id for line in sample.lines for token_id in line}
    for pair, merged, commonest in growth.learn(words, job.entries, shown=_SHOWN_PAIRS):
        counts.append((words.token_count, held_out.token_count))
        step: dict[str, Any] = {"pairs": [[*it, count] for it, count in commonest]}
        step["places"] = sample.merge(pair, merged)
        if not step["places"]:
            before, after = step["example"] = words.example(pair, _EXAMPLE_REACH)
            seen.update(before, after)
        seen.update(*(it for it, _ in commonest))
        steps.append(step)
        held_out.merge(pair, merged)
        yield 0.6 + 0.4 * len(growth.entries) / job.entries
    counts.append((words.token_count, held_out.token_count))

    tokens, held_out_tokens = zip(*counts, strict=True)
    end_id = growth.first_id + len(growth.entries)
    # A tokenizer's own entries are too many to list, and so are the 256 bytes.
    first_listed = 0 if job.start == "characters" else growth.first_id
    vocabulary = growth.codec().vocabulary
    return {
        "labels": {n: vocabulary.text_of(n) for n in seen.union(range(first_listed, end_id))},
        "firstListed": first_listed,
        "firstMerged": growth.first_id + characters,
        "startSize": codec.size,
        "steps": steps,
        "sample": sample.lines,
        "isExcerpt": sample.is_excerpt,
        "training": _per_word(tokens, corpus.training),
        "heldOut": _per_word(held_out_tokens, corpus.held_out) if corpus.held_out else [],
        "notes": notes,
        "ranOut": len(growth.entries) < job.entries,
        "scripts": str(growth.scripts or ""),
        "addedCharacters": characters,
        "cutsAtMarks": bool(growth.scripts and cuts_at_marks(codec.export, growth.scripts)),
    }


def files(*tokenizers: Codec, **options: Any) -> Work[dict[str, str]]:
    """The trained tokenizer's files, by name. Nothing is kept from `run`, so it trains again."""
    job = _Job(**options)
    _, growth, _, words, _ = yield from scaled(_prepare(job, *tokenizers), 0, 0.6)
    for _ in growth.learn(words, job.entries):
        yield 0.6 + 0.4 * len(growth.entries) / job.entries
    export = growth.export()
    return {
        "tokenizer.json": tokenizer_json(export),
        "tokenizer_config.json": json.dumps(tokenizer_config(export), indent=2),
        "embedding_map.json": json.dumps(growth.embedding_map(), separators=(",", ":")),
    }


def _prepare(job: _Job, tokenizer: Codec | None = None) -> Work[_Training]:
    if not 1 <= job.entries <= MAX_ENTRIES:
        raise TokplayError(f"Set the number of new entries to between 1 and {MAX_ENTRIES:,}.")
    if tokenizer:
        starts.require_extensible(_in_library(tokenizer), job.name)
    corpus = yield from scaled(_read(job), 0, 0.1)
    notes: list[str] = []
    if tokenizer:
        start, lines = _in_library(tokenizer), corpus.training + corpus.held_out
        notes = yield from scaled(compare_with_gguf(tokenizer, start, lines), 0.1, 0.15)
        growth = yield from scaled(_continue(start, job, corpus.training), 0.15, 0.3)
    elif job.start == "bytes":
        growth = starts.from_bytes()
    else:
        growth = starts.from_characters(corpus.training)
    codec = growth.codec()
    words = yield from scaled(read_words(codec, corpus.training), 0.3, 1)
    return _Training(corpus, growth, codec, words, notes)


def _read(job: _Job) -> Work[Corpus]:
    advice = "Use a part of it, or run tokplay train or tokplay extend."
    if job.files:
        texts = [(yield from text_of(job.files, MAX_CHARACTERS, advice)), ""]
    else:
        texts = list(within_limit([job.text, job.held_out], MAX_CHARACTERS, advice))
    text, held_out = map(accept_text, texts)
    keep_line_ends = job.start == "bytes"
    if not (text.strip() and held_out.strip()):
        return split_corpus([text], keep_line_ends=keep_line_ends)
    return Corpus(*(list(lines_of([it], keep_line_ends=keep_line_ends)) for it in (text, held_out)))


def _in_library(tokenizer: Codec) -> Codec:
    converted = _converted.get(tokenizer) or in_library(tokenizer)
    if converted is not tokenizer:  # As its own value, it would never be freed.
        _converted[tokenizer] = converted
    return converted


def _continue(tokenizer: Codec, job: _Job, lines: list[str]) -> Work[Growth]:
    names = [name for name in job.script.split(",") if name.strip()]
    scripts = Scripts(names) if names else None
    return starts.from_tokenizer(
        tokenizer, lines, job.entries, scripts=scripts, keep_marks=job.keep_marks
    )


class _Sample:
    """The start of the text, with every token in its place."""

    def __init__(self, codec: Codec, lines: Sequence[str]) -> None:
        self._words = Words()
        self.lines: list[list[int]] = []
        self.is_excerpt = False
        for line in lines:
            for number, word in enumerate(split_words(codec, [line])):
                if self._words.token_count >= _SAMPLE_TOKENS:
                    self.is_excerpt = True
                    return
                if number == 0:
                    self.lines.append([])
                self._words.add(word[:_SAMPLE_TOKENS], 1)
                self.lines[-1] += word[:_SAMPLE_TOKENS]

    def merge(self, pair: Pair, merged: int) -> list[int]:
        """The places that change, counted in the first tokens of all lines."""
        places = self._words.places(pair)
        self._words.merge(pair, merged)
        return places


def _per_word(token_counts: Sequence[int], lines: list[str]) -> list[float]:
    words = sum(len(line.split()) for line in lines)
    return [round(ratio(count, words), 4) for count in token_counts]
