"""Finds the tokenizers among a visitor's files, and how much of each file is needed."""

from io import BufferedReader
from typing import TypedDict

from tokplay_core.formats.dropped import SETTINGS_KINDS, WHOLE_KINDS
from tokplay_core.formats.folders import find_tokenizer, tokenizer_folders
from tokplay_core.formats.gguf.header import CutOffError, model_names, parse_header, read_header
from tokplay_core.formats.identify import OPENING_BYTES, identify
from tokplay_core.page.drops import identify_each
from tokplay_core.work import Work


class Part(TypedDict):
    index: int
    size: int | None
    """How many bytes of the file, if not all."""


class Found(TypedDict):
    name: str | None
    parts: list[Part]


def tokenizers(files: list[BufferedReader]) -> Work[list[Found]]:
    """A name has a slash if its file came in a folder. Those are chosen by name, unread."""
    paths = [file.name for file in files]
    tops = dict.fromkeys(path.partition("/")[0] for path in paths if "/" in path)
    groups: list[tuple[str | None, list[int]]] = []
    for top in tops:
        folder, wanted = find_tokenizer(top, [path for path in paths if path.startswith(f"{top}/")])
        groups.append((folder, list(map(paths.index, wanted))))
    if not groups:
        groups += [(None, group) for group in (yield from _loose_groups(files))]
    return [
        {"name": name, "parts": [{"index": at, "size": _size(files[at])} for at in group]}
        for name, group in groups
    ]


def has_tokenizer(paths: list[str]) -> bool:
    return bool(tokenizer_folders(paths))


def header_size(data: bytes, name: str) -> int | None:
    """Of the GGUF that starts with `data`, or None if more is needed."""
    try:
        return len(parse_header(data, name).data)
    except CutOffError:
        return None


def _loose_groups(files: list[BufferedReader]) -> Work[list[list[int]]]:
    identities = yield from identify_each(files)
    kinds = dict(enumerate(identity.kind for identity in identities))
    ggufs = [at for at in kinds if kinds[at] == "gguf"]
    models = model_names(files[at].name for at in ggufs)
    ggufs = [at for at in ggufs if files[at].name in models] or ggufs
    rest = [
        at
        for at, identity in enumerate(identities)
        if identity.kind in SETTINGS_KINDS or (identity.use == "tokenizer" and kinds[at] != "gguf")
    ]
    if not (ggufs or rest):
        if identities[0].use == "other":
            raise identities[0].refusal(files[0].name)
        return [[0]]  # It may be a broken tokenizer, and reading it will tell.
    if all(kinds[at] in SETTINGS_KINDS for at in rest):
        return [[at, *rest] for at in ggufs] or [rest]
    are_alike = kinds[rest[0]] in WHOLE_KINDS and len({kinds[at] for at in rest}) == 1
    return ([[at] for at in rest] if are_alike else [rest]) + [[at] for at in ggufs]


def _size(file: BufferedReader) -> int | None:
    file.seek(0)
    if identify(file.name, file.read(OPENING_BYTES)).kind != "gguf":
        return None
    file.seek(0)
    return len(read_header(file.read, file.name).data)
