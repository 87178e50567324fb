"""`tokplay.prune`"""

from collections.abc import Sequence
from pathlib import Path
from typing import TypedDict

from tokplay.api.arguments import StrPath, StrPaths, as_names, as_paths, find_sources, read_config
from tokplay.support.console import step, warn
from tokplay.training import pruning
from tokplay.training.corpus import english_lines, read_for_adapting
from tokplay.training.folder import Original, output_folder
from tokplay.training.recipe import require_size
from tokplay_core.codec import Codec


class Change(TypedDict):
    before: int
    after: int


class PruneReport(TypedDict):
    output: str
    vocab_size: Change
    embedding_rows: int
    corpus_tokens: Change
    english_tokens: Change
    special_ids: dict[str, Change]
    lost_characters: dict[str, str]
    notes: list[str]


def prune(
    source: StrPath,
    corpus: StrPaths,
    output: StrPath,
    *,
    vocab_size: int | None = None,
    fields: str | Sequence[str] = (),
    config: StrPath | None = None,
    force: bool = False,
) -> PruneReport:
    """Do what `tokplay prune` does, and return its report."""
    if vocab_size is not None:
        require_size("--vocab-size", vocab_size)
    paths = as_paths(corpus)
    (found,) = find_sources(source, read_config(config))
    folder = output_folder(Path(output), found, paths, force=force)
    texts = read_for_adapting(paths, as_names(fields))
    original = Original(found)
    old = original.codec
    pruning.require_prunable(old, found.id, vocab_size)

    with step("Pruning"):
        new, kept = pruning.pruned(original.in_library, texts, vocab_size)
    files, notes = pruning.proved_folder(original, new, kept, texts, same_cut=vocab_size is None)
    folder.write(files)

    if vocab_size is not None and new.size < vocab_size:
        notes.append(f"Only {new.size:,} of the tokenizer's entries can be reached by any text.")
    for note in notes:
        warn(note)
    old_roles = old.roles()
    return {
        "output": str(output),
        "vocab_size": {"before": old.size, "after": new.size},
        "embedding_rows": len(kept),
        "corpus_tokens": _tokens(old, new, texts),
        "english_tokens": _tokens(old, new, english_lines()),
        "special_ids": {
            role: {"before": old_roles[role][1], "after": token_id}
            for role, (_, token_id) in new.roles().items()
        },
        "lost_characters": pruning.lost_characters(old, new),
        "notes": notes,
    }


def _tokens(old: Codec, new: Codec, texts: Sequence[str]) -> Change:
    before, after = (sum(it.count_each(texts, add_special_tokens=False)) for it in (old, new))
    return {"before": before, "after": after}
