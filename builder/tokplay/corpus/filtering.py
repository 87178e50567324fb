"""Where `tokplay filter` writes rows: one file, or a folder with one for each split."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile

from tokplay.corpus.columns import copy_columns, open_columns
from tokplay.corpus.pictures import describe_lost_picture
from tokplay.corpus.reading import naming_options
from tokplay.support.outputs import OutputFile
from tokplay_core.datasets.containers import Choices
from tokplay_core.datasets.copying import SUFFIXES, common_format, copy_rows, split_file_name
from tokplay_core.datasets.corpus import COLUMN_FORMATS, Corpus
from tokplay_core.datasets.inputs import Inputs, rewound
from tokplay_core.datasets.streams import NoCompression, split_name
from tokplay_core.datasets.tally import Tally
from tokplay_core.errors import TokplayError

_DATA_SUFFIXES = {suffix for suffixes in SUFFIXES.values() for suffix in suffixes}


@contextmanager
def rereadable(inputs: Inputs) -> Iterator[Inputs]:
    """With each pipe saved to disk, since rows are copied after all have been counted."""
    files = inputs.files.copy()
    with ExitStack() as stack:
        for at, file in enumerate(files):
            if file.size is None:
                copy = stack.enter_context(TemporaryFile())  # It is gone even after a kill.
                with file.open() as stream:
                    shutil.copyfileobj(stream, copy)
                files[at] = file._replace(size=copy.tell(), open=partial(rewound, copy))
        yield inputs._replace(files=files)


def formats_by_split(inputs: Inputs, choices: Choices) -> dict[str, tuple[str, str]]:
    """The name and format of each split's first file, so that outputs can be checked at once."""
    found = {}
    for split in dict.fromkeys(file.split for file in inputs.files):
        own = Inputs([file for file in inputs.files if file.split == split], [])
        with naming_options(is_counting=True):
            batch = next(Corpus(own, choices, open_columns).batches(1), None)
        if batch:
            found[split] = batch[0].file, batch[0].format
    return found


class RowsOutput:
    def __init__(
        self,
        named: str,
        option: str,
        formats: dict[str, tuple[str, str]],
        *,
        inputs: Sequence[Path],
        force: bool,
    ) -> None:
        path = Path(named)
        is_folder = len(formats) > 1 or named.endswith(("/", os.sep)) or path.is_dir()
        if len(formats) > 1 and (named == "-" or split_name(path.name)[0] in _DATA_SUFFIXES):
            raise TokplayError(
                f"The input has the splits {', '.join(filter(None, formats))}, which must not be "
                f"mixed. Give {option} a folder, which gets a file for each, or filter one split."
            )
        self.files = {}
        for split, (source, format) in formats.items():
            file = path / split_file_name(split, format) if is_folder else path
            _check_name(file, source, format)
            self.files[split] = OutputFile(
                file, option, "a filtered file", inputs=inputs, force=force
            )

    def lost_picture(self, tally: Tally, wanted: bytes) -> str | None:
        """Where a pipe or a device leads is the user's own affair."""
        if not any(each.totals["image"] for sums in tally.sums.values() for each in sums):
            return None
        paths = {split: it.path for split, it in self.files.items() if not it.is_stream}
        return describe_lost_picture(tally, wanted, paths)

    def write(self, tally: Tally, wanted: bytes) -> None:
        by_split = {
            it: [file for file in tally.files if file.input.split == it] for it in self.files
        }
        formats = [common_format(tally, files) for files in by_split.values()]
        for (split, files), format in zip(by_split.items(), formats, strict=True):
            output = self.files[split]
            _, compression = split_name(output.path.name)
            with (
                output.open() as file,
                compression.open(file, "wb") if compression else nullcontext(file) as stream,
            ):
                if format in COLUMN_FORMATS:
                    copy_columns(files, wanted, stream)
                else:
                    stream.writelines(copy_rows(tally, files, wanted))


def _check_name(output: Path, source: str, format: str) -> None:
    suffix, compression = split_name(output.name)
    if format not in SUFFIXES:
        raise TokplayError(f"{source} is plain text, and has no rows to choose from.")
    if suffix in _DATA_SUFFIXES - {*SUFFIXES[format], split_name(source)[0]}:
        raise TokplayError(
            f"Rows are written unchanged, and those of {source} are {format}. Give {output} the "
            f"ending .{SUFFIXES[format][0]}."
        )
    try:
        if compression:
            compression.module()
    except NoCompression as error:
        raise TokplayError(f"{output} needs {error}") from None
