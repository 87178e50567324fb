"""Which files of a model's folder or hub repository matter. Weights are never read."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from tokplay.sources.source import Source, SourceUnavailableError
from tokplay.support.inputs import read_error
from tokplay_core.errors import TokplayError
from tokplay_core.formats.folders import TEMPLATE_FOLDER, tokenizer_names, vocabulary_names
from tokplay_core.formats.gguf.header import model_names, read_header
from tokplay_core.formats.identify import OPENING_BYTES, check_tokenizer_file, identify
from tokplay_core.limits import MAX_TOKENIZER_BYTES

_LICENCE = re.compile(
    r"([\w-]+[_-])?(licen[cs]e|notice|copying|us(ag)?e_policy)([_-][\w-]+)?(\.txt|\.md)?",
    re.IGNORECASE,
)
# A byte-level BPE comes as two files, whose names end like these.
_PAIRS = [("vocab.json", "merges.txt"), ("encoder.json", "vocab.bpe")]


def licence_paths(paths: Iterable[str], subfolder: str) -> list[str]:
    """The licence files at the top and in `subfolder`. Of two with one name, the latter's."""
    by_name = {}
    for path in sorted(paths, key=len):
        folder, _, name = path.rpartition("/")
        if folder in ("", subfolder) and _LICENCE.fullmatch(name):
            by_name[name] = path
    return sorted(by_name.values())


def name_a_gguf(place: str, paths: list[str]) -> str | None:
    """Advice for a repository or folder that has GGUFs."""
    if not (models := model_names(sorted(paths))):
        return None
    others = f" There are also {', '.join(models[1:5])}." if models[1:] else ""
    return f"Name one of its GGUF files, such as {place}/{models[0]}.{others}"


def where_else(place: str, paths: list[str]) -> str | None:
    """Advice for a repository or folder whose tokenizer is not where it was looked for."""
    places = (path.rpartition("/") for path in paths)
    holders = sorted({folder for folder, _, name in places if vocabulary_names([name])})
    if holders and not holders[0]:
        return "There are some at its top, so remove subfolder."
    if holders:
        others = f" There are more in {', '.join(holders[1:5])}." if holders[1:] else ""
        return f'Add subfolder = "{holders[0]}" to its [[tokenizer]] table in tokplay.toml.{others}'
    return name_a_gguf(place, paths)


def refuse_outside_links(folder: Path, names: Iterable[str]) -> None:
    """A downloaded folder could otherwise put any file of this machine into the site."""
    real = folder.resolve()
    allowed = [real]
    for parent in real.parents:
        if parent.name == "snapshots" and parent.parent.name.startswith("models--"):
            # The hub's cache links to its blobs, which its repositories may share.
            allowed += [parent.parent / "blobs", parent.parent.parent / "blobs"]
    for name in names:
        target = (folder / name).resolve()
        if not any(map(target.is_relative_to, allowed)):
            raise TokplayError(
                f"{folder / name} is a link to {target}, outside the model's folder, and the site "
                "would publish that file. If you want that, replace the link with a copy."
            )


def source_names(names: list[str], source: Source) -> list[str]:
    """The files from which this source's tokenizer is made."""
    code = [name for name in names if name.endswith(".py") and "/" not in name]
    return sorted(tokenizer_names(names) + code * source.options.trust_remote_code)


def list_folder(folder: Path) -> list[str]:
    try:
        paths = [*folder.iterdir(), *folder.glob(f"{TEMPLATE_FOLDER}/*")]
    except OSError as error:
        raise read_error(folder, error) from error
    # macOS leaves a "._name" beside each file in archives and on shared drives.
    files = [path for path in paths if path.is_file() and not path.name.startswith(".")]
    return sorted(path.relative_to(folder).as_posix() for path in files)


def read_local(path: Path, source: Source) -> dict[str, bytes]:
    """The tokenizer's files, by name: `path` itself, or those that matter in that folder."""
    if os.path.isdir(path):  # noqa: PTH112  (Path.is_dir raises on too long a name.)
        return {name: _read(path / name) for name in source_names(list_folder(path), source)}
    files = {path.name: _read(path)}
    if identify(path.name, files[path.name]).kind in ("vocab.json", "merges"):
        files |= {other.name: _read(other) for other in _partners(path) if other.is_file()}
    return files


def _partners(path: Path) -> list[Path]:
    return [
        path.with_name(path.name[: -len(own)] + other)
        for pair in _PAIRS
        for own, other in (pair, pair[::-1])
        if path.name.lower().endswith(own)
    ]


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            opening = file.read(OPENING_BYTES)
            if identify(path.name, opening).kind == "gguf":
                file.seek(0)
                return read_header(file.read, str(path)).data
            check_tokenizer_file(str(path), path.stat().st_size, opening)
            return opening + file.read(MAX_TOKENIZER_BYTES)
    except (FileNotFoundError, NotADirectoryError) as error:
        raise SourceUnavailableError(
            f"There is no file or folder {path}. Check the path, "
            "or make a tokenizer of your own with `tokplay train`.",
            "There is no such file or folder.",
        ) from error
    except (OSError, ValueError) as error:
        raise read_error(path, error) from error
