"""Which files of a model's folder make its tokenizer, going by their names."""

from __future__ import annotations

import re
from collections.abc import Iterable

from tokplay_core.errors import TokplayError
from tokplay_core.formats.gguf.header import model_names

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


def vocabulary_names(names: Iterable[str]) -> list[str]:
    return [name for name in names if _VOCABULARY.fullmatch(name)]


def tokenizer_names(names: Iterable[str]) -> list[str]:
    """The vocabularies and their settings, or else a GGUF if there is just one."""
    listed = sorted(names)
    ggufs = model_names(name for name in listed if "/" not in name)
    if len(ggufs) == 1 and not vocabulary_names(listed):
        return ggufs
    return [name for name in listed if _VOCABULARY.fullmatch(name) or _COMPANION.fullmatch(name)]


def inside(subfolder: str, paths: Iterable[str]) -> list[str]:
    """Those of the paths that lie in `subfolder`, as seen from there."""
    start = f"{subfolder}/".lstrip("/")
    return [path.removeprefix(start) for path in paths if path.startswith(start)]


def tokenizer_folders(paths: list[str]) -> list[str]:
    places = (path.rpartition("/") for path in _visible(paths))
    return sorted({folder for folder, _, name in places if _holds_a_vocabulary(name)})


def find_tokenizer(top: str, paths: list[str]) -> tuple[str, list[str]]:
    """The folder that holds the tokenizer, `top` or the only one in it, and that one's files."""
    if not (holders := tokenizer_folders(paths)):
        raise TokplayError(
            f"The folder {top} holds no tokenizer. If it is an adapter, use its base model. "
            "If it holds texts, drop it on the Dataset tab."
        )
    if top not in holders and len(holders) > 1:
        raise _several(top, holders)
    folder = holders[0]
    names = inside(folder, _visible(paths))
    if not any(map(_holds_a_vocabulary, wanted := tokenizer_names(names))):
        raise _several(folder, model_names(sorted(names)))
    return folder, [f"{folder}/{name}" for name in wanted]


def _visible(paths: list[str]) -> list[str]:
    return [path for path in paths if "/." not in path]


def _holds_a_vocabulary(name: str) -> bool:
    return bool(_VOCABULARY.fullmatch(name) or model_names([name]))


def _several(folder: str, names: list[str]) -> TokplayError:
    return TokplayError(
        f"The folder {folder} holds {len(names)} tokenizers, such as {names[0]} and {names[1]}. "
        "Drop the one that you want."
    )
