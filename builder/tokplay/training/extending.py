"""Continues a BPE's training on a corpus, proves the result, and measures it."""

from collections.abc import Sequence
from typing import Any, TypedDict

from tokplay.support.console import step
from tokplay.training import proof
from tokplay.training.corpus import english_lines
from tokplay.training.folder import Folder, Original
from tokplay_core.codec import Codec
from tokplay_core.quality import ratio
from tokplay_core.training.departures import finds_same_added_tokens
from tokplay_core.training.growth import Growth
from tokplay_core.training.marks import cuts_at_marks
from tokplay_core.training.scripts import Scripts
from tokplay_core.training.starts import from_tokenizer
from tokplay_core.training.words import read_words, split_words
from tokplay_core.work import finish

_NEAR_THE_FLOOR = 1.2
_PIECES_PER_TEXT = 100
_BASIC_CHARACTERS = range(0x20, 0xD800)


class Point(TypedDict):
    entries: int
    tokens_per_word: float


class HeldOut(TypedDict):
    lines: int
    words: int
    curve: list[Point]
    """Before, and with a quarter, a half and all of the new entries."""
    pieces_per_word: float
    """What the split pattern cuts a word into. No number of entries gives fewer tokens."""


def grow(
    codec: Codec, lines: Sequence[str], count: int, scripts: Scripts | None, keep_marks: bool
) -> Growth:
    growth = finish(from_tokenizer(codec, lines, count, scripts=scripts, keep_marks=keep_marks))
    for _ in growth.learn(finish(read_words(growth.codec(), lines)), count):
        pass
    return growth


def proved_folder(original: Original, growth: Growth, new: Codec, texts: Sequence[str]) -> Folder:
    old = original.codec
    entries = {n: entry.token for n, entry in enumerate(growth.entries, growth.first_id)}
    for token, token_id in proof.vocabulary_of(old).items() - proof.vocabulary_of(new).items():
        raise proof.ProofError(f"{token!r} has lost its id, {token_id}")
    others = _in_other_scripts(old, growth, texts)

    def prove(loaded: Any) -> None:
        proof.require_same_tokenizer(loaded, new, texts)
        proof.require_reachable(loaded, entries)
        proof.require_old_decoding(loaded, old, texts)
        proof.require_old_ids(loaded, old, others)

    change = f"{len(entries):,} entries were added to the vocabulary"
    with step("Proving the result with transformers"):
        return original.adapted(new.export, growth.embedding_map(), change, prove)


def _in_other_scripts(old: Codec, growth: Growth, texts: Sequence[str]) -> list[str]:
    """The old vocabulary is a sample of each script that it knows, and Unicode has the rest."""
    scripts = growth.scripts
    assert scripts is not None
    normalizer = old.pipeline.normalizer

    def is_other(text: str) -> bool:
        return not scripts.occur_in(normalizer.normalize(text)[0] if normalizer else text)

    spelt = (old.vocabulary.bytes_of(n).decode(errors="ignore") for n in range(growth.first_id))
    pieces = [it for it in [*spelt, *map(chr, _BASIC_CHARACTERS)] if not scripts.occur_in(it)]
    starts = range(0, len(pieces), _PIECES_PER_TEXT)
    joined = ["".join(pieces[start : start + _PIECES_PER_TEXT]) for start in starts]
    own_samples = proof.encodable(old, [*english_lines(), *joined])
    # The report says where a GGUF's added tokens are found in another way. No corpus may hit that.
    built_in = [*proof.awkward_texts(old), *own_samples]
    comparable = [it for it in built_in if finds_same_added_tokens(old, growth.start, it)]
    return list(filter(is_other, [*comparable, *texts]))


def measure_held_out(old: Codec, growth: Growth, lines: Sequence[str]) -> HeldOut:
    words = sum(len(line.split()) for line in lines)

    def point(count: int) -> Point:
        codec = Codec(growth.export(count)) if count else old
        tokens = sum(codec.count_each(lines, add_special_tokens=False))
        return {"entries": count, "tokens_per_word": ratio(tokens, words)}

    total = len(growth.entries)
    return {
        "lines": len(lines),
        "words": words,
        "curve": list(map(point, sorted({0, total // 4, total // 2, total}))),
        "pieces_per_word": ratio(len(split_words(growth.start, lines)), words),
    }


def pattern_notes(growth: Growth, held_out: HeldOut) -> list[str]:
    floor = held_out["pieces_per_word"]
    if held_out["curve"][-1]["tokens_per_word"] > _NEAR_THE_FLOOR * floor:
        return []
    note = (
        f"The split pattern limits the gain: it cuts a word into {floor:.2f} pieces, and no entry "
        "can join two of them."
    )
    if growth.scripts and cuts_at_marks(growth.start.export, growth.scripts):
        note += f" --keep-marks keeps {growth.scripts}'s marks with their letters."
    return [note]


def english_change(old: Codec, new: Codec) -> float:
    """The share of the words of ordinary English that get other ids."""
    words = [f" {word}" for line in english_lines() for word in line.split()]
    both = zip(old.body_each(words), new.body_each(words), strict=True)
    return ratio(sum(before.ids != after.ids for before, after in both), len(words))
