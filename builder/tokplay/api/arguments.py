"""What the functions' arguments mean."""

import os
from collections.abc import Collection, Iterable
from pathlib import Path

from tokplay.config import Config, load_config
from tokplay.exporting import export_source
from tokplay.sources import Source, resolve_sources
from tokplay.support.console import step
from tokplay.support.inputs import read_bytes
from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError
from tokplay_core.formats.companions import template_in_file
from tokplay_core.limits import MAX_SAMPLE_BYTES, MAX_TOKENIZER_BYTES
from tokplay_core.spelling import not_one_of

StrPath = str | os.PathLike[str]
StrPaths = StrPath | Iterable[StrPath]


def as_list(paths: StrPaths) -> list[StrPath]:
    given = list(paths) if isinstance(paths, Iterable) and not isinstance(paths, str) else [paths]
    for each in given:
        if not isinstance(each, str | os.PathLike):
            raise TokplayError(
                f"Give a name or a path, not an object of the type {type(each).__name__}. "
                "Save rows or a tokenizer of your own to disk first."
            )
    return given


def as_paths(paths: StrPaths) -> list[Path]:
    return list(map(Path, as_list(paths)))


def as_names(names: str | Iterable[str]) -> list[str]:
    """For an option that may be repeated."""
    return [names] if isinstance(names, str) else list(names)


def read_rows(corpus: StrPaths, fields: str | Iterable[str]) -> list[list[str]]:
    """The texts of each row of a sample, which may be no file at all."""
    if not (paths := as_paths(corpus)):
        if fields:
            raise TokplayError("--field names a column of the corpus, so give --corpus too.")
        return []
    from tokplay.corpus import read_texts

    with step("Reading the corpus"):
        rows = read_texts(paths, fields=as_names(fields), most_bytes=MAX_SAMPLE_BYTES)
        return [row.texts for row in rows]


def refuse_unknown(options: Iterable[str], known: Collection[str]) -> None:
    """What Python does by itself, for a function whose keywords are in its signature."""
    if unknown := [name for name in options if name not in known]:
        raise TypeError(not_one_of(unknown[0], "option", known))


def read_template(path: StrPath | None) -> str | None:
    if not path:
        return None
    from tokplay_core.chat.render import compiled

    template = template_in_file(read_bytes(Path(path), MAX_TOKENIZER_BYTES), str(path))
    compiled(template)  # Or its error would be told once for each row of a dataset.
    return template


def read_config(config: StrPath | None, *, for_site: bool = False) -> Config:
    return load_config(Path(config) if config else None, for_site=for_site)


def find_sources(sources: StrPaths, config: Config) -> list[Source]:
    """With none named, the config's tokenizers, or else the default set."""
    # A path object always means a path, even Path("./gpt2"), which prints as a catalog name.
    names = [it if isinstance(it, str) else str(Path(it).absolute()) for it in as_list(sources)]
    return resolve_sources(names, config)


def open_source(
    source: StrPath, config: StrPath | None, *, verify: bool = True
) -> tuple[Source, Codec]:
    (found,) = find_sources(source, read_config(config))
    return found, export_source(found, verify=verify).tokenizer()
