"""A picture's path may start from its file's folder, so a row cannot be copied just anywhere."""

import filecmp
import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from tokplay.corpus.columns import open_columns
from tokplay.corpus.workers import BATCH_CHARACTERS
from tokplay_core.chat.parts import is_picture, parts_of
from tokplay_core.datasets.corpus import Corpus, Place
from tokplay_core.datasets.examples import Chat
from tokplay_core.datasets.inputs import Inputs
from tokplay_core.datasets.tally import Tally
from tokplay_core.vision.pictures import address_of


def describe_lost_picture(tally: Tally, wanted: bytes, outputs: Mapping[str, Path]) -> str | None:
    """The first that a wanted row would lose in its split's output, and how to keep it."""
    for file in tally.files:
        output, folder = outputs.get(file.input.split), Path(file.input.name).parent
        if not output or output.parent.resolve() == folder.resolve():
            continue
        corpus = Corpus(Inputs([file.input], []), tally.corpus.choices, open_columns)
        for place, path in _addresses(corpus):
            old, new = folder / path, output.parent / path
            if wanted[file.rows[place.row - 1]] and _is_lost(old, new):
                return (
                    f"{place} names the picture {path}, which would not be found from {output}, "
                    f"since rows are written unchanged. Write them into {folder}{os.sep}, or link "
                    f"or copy the pictures, so that this one is also at {new}."
                )
    return None


def _addresses(corpus: Corpus) -> Iterator[tuple[Place, str]]:
    for batch in corpus.batches(BATCH_CHARACTERS):
        for part in batch:
            for at, example in enumerate(part.examples()[0]):
                for message in example.all_messages if isinstance(example, Chat) else ():
                    for picture in filter(is_picture, parts_of(message)):
                        yield part.place(at), address_of(picture)


def _is_lost(old: Path, new: Path) -> bool:
    if not os.path.isfile(old):  # noqa: PTH113 (pathlib raises on a data: URL, as too long a name.)
        return False
    new = Path(os.path.realpath(new))  # It may lead out of a folder that is still to be made.
    return not (new.is_file() and filecmp.cmp(old, new))
