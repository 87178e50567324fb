"""Which files of a model's folder or hub repository matter. Weights are never read."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from tokplay.inputs import read_error
from tokplay.sources.source import Source, SourceUnavailableError
from tokplay_core.formats.identify import OPENING_BYTES, check_tokenizer_file
from tokplay_core.limits import MAX_TOKENIZER_BYTES

TEMPLATE_FOLDER = "additional_chat_templates"

_VOCABULARY = re.compile(
    r"tokenizer(\.[\d.]+)?\.json|tekken\.json|vocab\.(json|txt)|[^/]+\.(model(\.v\w+)?|spm|tiktoken)",
    re.IGNORECASE,
)
_COMPANION = re.compile(
    r"(tokenizer_)?config\.json|added_tokens\.json|special_tokens_map\.json|normalizer\.json"
    rf"|merges\.txt|\w*vocab\w*\.(json|txt)|chat_template\.(jinja|json)|{TEMPLATE_FOLDER}/[^/]+\.jinja",
    re.IGNORECASE,
)
_LICENCE = re.compile(
    r"([\w-]+[_-])?(licen[cs]e|notice|copying|use_policy)([_-][\w-]+)?(\.txt|\.md)?", re.IGNORECASE
)


def vocabulary_names(names: Iterable[str]) -> list[str]:
    return [name for name in names if _VOCABULARY.fullmatch(name)]


def licence_names(names: Iterable[str]) -> list[str]:
    return [name for name in names if _LICENCE.fullmatch(name)]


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
    return {path.name: _read(path)}


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            opening = file.read(OPENING_BYTES)
            check_tokenizer_file(str(path), path.stat().st_size, opening)
            return opening + file.read(MAX_TOKENIZER_BYTES)
    except (FileNotFoundError, NotADirectoryError) as error:
        raise SourceUnavailableError(
            f"There is no file or folder {path}. Check the path, "
            "or make a tokenizer of your own with `tokplay train`."
        ) from error
    except (OSError, ValueError) as error:
        raise read_error(path, error) from error
