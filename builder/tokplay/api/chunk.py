"""`tokplay.chunk`"""

import re
from collections.abc import Iterable, Iterator
from typing import NotRequired, TypedDict, Unpack

from tokplay.api.arguments import StrPath, StrPaths, as_names, as_paths, open_source, refuse_unknown
from tokplay.corpus import read_texts
from tokplay_core.batching.chunks import cut_chunks
from tokplay_core.batching.options import length_limit
from tokplay_core.errors import TokplayError
from tokplay_core.pipeline.added_tokens import SpecialTokens

_MARKDOWN = re.compile(r"\.(md|mdx|markdown|qmd|rmd)(\.\w+)?$", re.IGNORECASE)


class FileChunk(TypedDict):
    file: str
    start: int
    end: int
    tokens: int
    text: str
    row: NotRequired[int]
    """Of a dataset, from 1. The offsets then count in that row's text."""
    part: NotRequired[int]
    """From 1, where the row has several texts, as a chat does."""


class ChunkOptions(TypedDict, total=False):
    """The options of `tokplay chunk`."""

    limit: int | None
    overlap: int
    markdown: bool | None
    special_tokens: SpecialTokens
    fields: str | Iterable[str]
    as_text: bool
    config: StrPath | None


def chunk(source: StrPath, paths: StrPaths, **options: Unpack[ChunkOptions]) -> list[FileChunk]:
    """Cut files and folders into pieces that fit the limit, by default the model's own."""
    return list(stream_chunks(source, paths, options))


def stream_chunks(source: StrPath, paths: StrPaths, options: ChunkOptions) -> Iterator[FileChunk]:
    refuse_unknown(options, ChunkOptions.__annotations__)
    _, tokenizer = open_source(source, options.get("config"))
    limit = length_limit(tokenizer, "--limit", options.get("limit"))
    overlap, markdown = options.get("overlap", 0), options.get("markdown")
    special_tokens = options.get("special_tokens")
    # Options that no text could satisfy are refused before any file is read.
    cut_chunks(tokenizer, "", limit, overlap=overlap, special_tokens=special_tokens)

    fields, as_text = as_names(options.get("fields", ())), options.get("as_text", False)
    for row in read_texts(as_paths(paths), fields=fields, as_text=as_text):
        file = row.place.file
        for part, text in enumerate(row.texts, 1):
            try:
                for piece in cut_chunks(
                    tokenizer,
                    text,
                    limit,
                    overlap=overlap,
                    markdown=bool(_MARKDOWN.search(file)) if markdown is None else markdown,
                    special_tokens=special_tokens,
                ):
                    found: FileChunk = {
                        "file": file,
                        "start": row.start + piece["start"],
                        "end": row.start + piece["end"],
                        "tokens": piece["tokens"],
                        "text": piece["text"],
                    }
                    if row.is_record:
                        found["row"] = row.place.row
                    if len(row.texts) > 1:
                        found["part"] = part
                    yield found
            except TokplayError as error:
                raise TokplayError(f"{row.place if row.is_record else file}: {error}") from None
