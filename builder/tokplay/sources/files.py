"""Which files of a model's folder or hub repository matter. Weights are never read."""

import re
from collections.abc import Iterable
from pathlib import Path

from tokplay.inputs import read_bytes
from tokplay.sources.source import Source, SourceUnavailableError
from tokplay_core.errors import TokplayError
from tokplay_core.limits import MAX_TOKENIZER_BYTES

TEMPLATE_FOLDER = "additional_chat_templates"

_VOCABULARY = re.compile(
    r"tokenizer(\.[\d.]+)?\.json|tekken\.json|vocab\.(json|txt)|[^/]+\.(model(\.v\w+)?|spm|tiktoken)",
    re.IGNORECASE,
)
_COMPANION = re.compile(
    r"(tokenizer_)?config\.json|added_tokens\.json|special_tokens_map\.json|normalizer\.json"
    rf"|merges\.txt|\w*vocab\w*\.(json|txt)|chat_template\.jinja|{TEMPLATE_FOLDER}/[^/]+\.jinja",
    re.IGNORECASE,
)
_LICENCE = re.compile(
    r"([\w-]+[_-])?(licen[cs]e|notice|copying|use_policy)([_-][\w-]+)?(\.txt|\.md)?", re.IGNORECASE
)
_WEIGHTS = (".safetensors", ".gguf", ".onnx", ".pt", ".pth", ".ckpt", ".h5", ".msgpack", ".bin")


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
        raise TokplayError(f"Cannot read {folder}: {error.strerror}.") from error
    # macOS leaves a "._name" beside each file in archives and on shared drives.
    files = [path for path in paths if path.is_file() and not path.name.startswith(".")]
    return sorted(path.relative_to(folder).as_posix() for path in files)


def read_local(path: Path, source: Source) -> dict[str, bytes]:
    """The tokenizer's files, by name: `path` itself, or those that matter in that folder."""
    try:
        path.stat()
    except OSError as error:
        raise SourceUnavailableError(
            f"Cannot find {path}: {error.strerror}. Check the path, "
            "or make a tokenizer of your own with `tokplay train`."
        ) from error
    if path.is_dir():
        names = tokenizer_names(list_folder(path), source)
        return {name: read_bytes(path / name, MAX_TOKENIZER_BYTES) for name in names}
    if path.suffix.lower() in _WEIGHTS and not _starts_as_json(path):
        raise TokplayError(
            f"{path} holds a model's weights, not a tokenizer. "
            "Give the model's folder, or its tokenizer.json."
        )
    return {path.name: read_bytes(path, MAX_TOKENIZER_BYTES)}


def _starts_as_json(path: Path) -> bool:
    """A tokenizer.json may have any name."""
    with path.open("rb") as file:
        return re.match(rb'\s*{\s*"', file.read(100)) is not None
