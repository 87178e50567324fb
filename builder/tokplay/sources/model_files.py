"""Which files of a model's folder or hub repository matter. Weights are never read."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from tokplay.sources.source import Source, SourceUnavailableError
from tokplay.support.inputs import read_error
from tokplay_core.errors import TokplayError
from tokplay_core.formats.identify import OPENING_BYTES, check_tokenizer_file, identify
from tokplay_core.limits import MAX_TOKENIZER_BYTES

TEMPLATE_FOLDER = "additional_chat_templates"

_VOCABULARY = re.compile(
    r"tokenizer(\.[\d.]+)?\.json|tekken[^/]*\.json|vocab\.(json|txt)|[^/]+\.(model(\.v\w+)?|spm|tiktoken)",
    re.IGNORECASE,
)
_COMPANION = re.compile(
    r"(tokenizer_|generation_|sentence_bert_|(pre)?processor_)?config\.json"
    r"|added_tokens\.json|special_tokens_map\.json|normalizer\.json"
    rf"|merges\.txt|\w*vocab\w*\.(json|txt)|chat_template\.(jinja|json)|{TEMPLATE_FOLDER}/[^/]+\.jinja",
    re.IGNORECASE,
)
_LICENCE = re.compile(
    r"([\w-]+[_-])?(licen[cs]e|notice|copying|us(ag)?e_policy)([_-][\w-]+)?(\.txt|\.md)?",
    re.IGNORECASE,
)
# A byte-level BPE comes as two files, whose names end like these.
_PAIRS = [("vocab.json", "merges.txt"), ("encoder.json", "vocab.bpe")]


def vocabulary_names(names: Iterable[str]) -> list[str]:
    return [name for name in names if _VOCABULARY.fullmatch(name)]


def inside(subfolder: str, paths: Iterable[str]) -> list[str]:
    """Those of a repository's paths that lie in `subfolder`, as seen from there."""
    start = f"{subfolder}/".lstrip("/")
    return [path.removeprefix(start) for path in paths if path.startswith(start)]


def licence_paths(paths: Iterable[str], subfolder: str) -> list[str]:
    """The licence files at the top and in `subfolder`. Of two with one name, the latter's."""
    by_name = {}
    for path in sorted(paths, key=len):
        folder, _, name = path.rpartition("/")
        if folder in ("", subfolder) and _LICENCE.fullmatch(name):
            by_name[name] = path
    return sorted(by_name.values())


def where_else(paths: list[str]) -> str | None:
    """Advice for a repository or folder whose tokenizer is not where it was looked for."""
    places = (path.rpartition("/") for path in paths)
    holders = sorted({folder for folder, _, name in places if _VOCABULARY.fullmatch(name)})
    if holders and not holders[0]:
        return "There are some at its top, so remove subfolder."
    if holders:
        others = f" There are more in {', '.join(holders[1:5])}." if holders[1:] else ""
        return f'Add subfolder = "{holders[0]}" to its [[tokenizer]] table in tokplay.toml.{others}'
    if any(path.lower().endswith(".gguf") for path in paths):
        return "tokplay does not read GGUF yet: name the model that it was converted from."
    return None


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


def tokenizer_names(names: Iterable[str], source: Source) -> list[str]:
    """The files from which this source's tokenizer is made."""
    with_code = source.options.trust_remote_code
    return sorted(
        name
        for name in names
        if _VOCABULARY.fullmatch(name)
        or _COMPANION.fullmatch(name)
        or (with_code and name.endswith(".py") and "/" not in name)
    )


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
        return {name: _read(path / name) for name in tokenizer_names(list_folder(path), source)}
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
