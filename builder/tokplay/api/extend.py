"""`tokplay.extend`"""

from collections.abc import Sequence
from pathlib import Path
from typing import TypedDict

from tokplay.api.arguments import StrPath, StrPaths, as_names, as_paths, find_sources, read_config
from tokplay.support.console import step, warn
from tokplay.training import extending
from tokplay.training.corpus import TOO_SMALL_TO_MEASURE, read_for_adapting
from tokplay.training.extending import HeldOut
from tokplay.training.folder import Original, output_folder
from tokplay.training.recipe import require_size
from tokplay_core.training.corpus import split_corpus
from tokplay_core.training.departures import compare_with_gguf
from tokplay_core.training.marks import cuts_at_marks
from tokplay_core.training.scripts import Scripts
from tokplay_core.training.starts import require_extensible
from tokplay_core.work import finish


class NewEntry(TypedDict):
    id: int
    token: str
    text: str


class ExtendReport(TypedDict):
    output: str
    scripts: list[str]
    entries: list[NewEntry]
    embedding_rows: int
    held_out: HeldOut | None
    english_changed_share: float
    notes: list[str]


def extend(
    source: StrPath,
    corpus: StrPaths,
    output: StrPath,
    *,
    add: int,
    keep_marks: bool = False,
    script: str | Sequence[str] = (),
    fields: str | Sequence[str] = (),
    config: StrPath | None = None,
    force: bool = False,
) -> ExtendReport:
    """Do what `tokplay extend` does, and return its report."""
    require_size("--add", add)
    names = as_names(script)
    scripts, paths = Scripts(names) if names else None, as_paths(corpus)
    (found,) = find_sources(source, read_config(config))
    folder = output_folder(Path(output), found, paths, force=force)
    texts = read_for_adapting(paths, as_names(fields))
    original = Original(found)
    old = original.codec
    require_extensible(original.in_library, found.id)

    training, held_out_lines = split_corpus(texts)
    lines = training + held_out_lines
    with step("Training"):
        gguf_notes = finish(compare_with_gguf(old, original.in_library, lines))
        growth = extending.grow(original.in_library, training, add, scripts, keep_marks)
    new = growth.codec()
    files, notes = extending.proved_folder(original, growth, new, lines)
    folder.write(files)

    notes += gguf_notes
    assert growth.scripts is not None
    if (added := len(growth.entries)) < add:
        notes.append(f"The corpus yields only {added:,} of {add:,} entries. Add more text.")
    if keep_marks and not cuts_at_marks(old.export, growth.scripts):
        notes.append("--keep-marks changed nothing, since no mark was being cut from its letter.")
    held_out = extending.measure_held_out(old, growth, held_out_lines) if held_out_lines else None
    notes += extending.pattern_notes(growth, held_out) if held_out else [TOO_SMALL_TO_MEASURE]
    for note in notes:
        warn(note)
    return {
        "output": str(output),
        "scripts": growth.scripts.names,
        "entries": [
            {"id": n, "token": entry.token, "text": new.vocabulary.text_of(n)}
            for n, entry in enumerate(growth.entries, growth.first_id)
        ],
        "embedding_rows": new.vocabulary.id_limit,
        "held_out": held_out,
        "english_changed_share": extending.english_change(old, new),
        "notes": notes,
    }
