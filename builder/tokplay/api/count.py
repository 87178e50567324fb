"""`tokplay.count`, and the steps that `tokplay.filter` shares with it."""

import math
from collections.abc import Iterable
from pathlib import Path
from typing import TypedDict, Unpack

from tokplay.api.arguments import (
    StrPath,
    StrPaths,
    as_list,
    as_names,
    as_paths,
    find_sources,
    read_config,
    read_template,
    refuse_unknown,
)
from tokplay.corpus.columns import open_columns
from tokplay.corpus.counting import count_corpus, tell_account
from tokplay.corpus.paths import find_inputs
from tokplay.exporting import export_source
from tokplay.support.outputs import OutputFile
from tokplay_core.datasets.containers import Choices
from tokplay_core.datasets.corpus import Corpus
from tokplay_core.datasets.counting import Counting, Depth
from tokplay_core.datasets.feeding import Feeding
from tokplay_core.datasets.inputs import Inputs
from tokplay_core.datasets.report import ROWS_HEADER, rows_csv
from tokplay_core.datasets.results import Count
from tokplay_core.datasets.shapes import SHAPES, ShapeName
from tokplay_core.datasets.summary import count_result
from tokplay_core.datasets.tally import Tally
from tokplay_core.errors import TokplayError
from tokplay_core.pipeline.added_tokens import SPECIAL_MODES
from tokplay_core.spelling import not_one_of


class CountOptions(TypedDict, total=False):
    """The options of `tokplay count`, under the same names."""

    also: StrPaths
    fields: str | Iterable[str]
    shape: ShapeName | None
    as_text: bool
    header: bool
    encoding: str | None
    chat_template: StrPath | None
    add_eos: bool
    add_special_tokens: bool
    special_tokens: str | None
    limit: int | None
    price: float | None
    rows: StrPath | None
    skip_bad: bool
    strict: bool
    force: bool
    config: StrPath | None


def count(source: StrPath, paths: StrPaths, **options: Unpack[CountOptions]) -> Count:
    """Count the tokens of files and folders, and name the rows that would go wrong in training."""
    return CountJob(source, paths, options).run(Depth.QUALITY)[0]


class CountJob:
    """Making one checks the options and the output, before any work begins."""

    def __init__(self, source: StrPath, paths: StrPaths, options: CountOptions) -> None:
        _check(options)
        self._options = options
        self.choices = Choices(
            fields=tuple(as_names(options.get("fields", ()))),
            as_text=options.get("as_text", False),
            shape=options.get("shape"),
            has_header=options.get("header", True),
            encoding=options.get("encoding"),
        )
        self.inputs = find_inputs(as_paths(paths), self.choices)
        config, template = read_config(options.get("config")), options.get("chat_template")
        names = [source, *as_list(options.get("also", ()))]
        self._sources = find_sources(names, config)
        self._template = read_template(template)
        self.protected = [
            *(Path(file.name) for file in self.inputs.files),
            *(path for each in self._sources for path in each.local_paths),
            *map(Path, filter(None, (config.path, template))),
        ]
        """What no output may replace."""
        rows = options.get("rows")
        self.rows_output = self._rows_output(Path(rows)) if rows else None

    def run(self, depth: Depth, inputs: Inputs | None = None) -> tuple[Count, Tally]:
        options, limit = self._options, self._options.get("limit")
        feeding = Feeding(
            options.get("add_special_tokens", True),
            options.get("add_eos", False),
            self._template,
            options.get("special_tokens"),
        )
        tokenizers = [(each.id, export_source(each).tokenizer()) for each in self._sources]
        if self.rows_output or options.get("strict"):
            depth = max(depth, Depth.MASKS)
        tally = count_corpus(
            Corpus(inputs or self.inputs, self.choices, open_columns),
            Counting(tokenizers, feeding, depth),
            skip_bad=options.get("skip_bad", False),
        )
        result = count_result(
            tally, limit, options.get("price"), strict=options.get("strict", False)
        )
        tell_account(result, with_limit=bool(limit))
        if self.rows_output:
            with self.rows_output.open() as file:
                file.writelines(rows_csv(tally, limit))
        return result, tally

    def _rows_output(self, path: Path) -> OutputFile:
        return OutputFile(
            path,
            "--rows",
            "a table of counts",
            inputs=self.protected,
            force=self._options.get("force", False),
            looks_earlier=_holds_counts,
        )


def _check(options: CountOptions) -> None:
    refuse_unknown(options, CountOptions.__annotations__)
    shape, limit, price = options.get("shape"), options.get("limit"), options.get("price")
    if shape is not None and shape not in SHAPES:
        raise TokplayError(not_one_of(shape, "shape", SHAPES))
    if (mode := options.get("special_tokens")) is not None and mode not in SPECIAL_MODES:
        raise TokplayError(not_one_of(str(mode), "choice for special_tokens", SPECIAL_MODES))
    if options.get("as_text") and (options.get("fields") or shape):
        raise TokplayError("--as-text counts whole files, so leave out --field and --shape.")
    if limit is not None and (not isinstance(limit, int) or limit < 1):
        raise TokplayError(f"The limit must be a whole number of at least 1, not {limit!r}.")
    if price is not None and not (price >= 0 and math.isfinite(price * 1e15)):
        raise TokplayError("Give a price such as 2.50.")


def _holds_counts(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(64).startswith(",".join([*ROWS_HEADER, ""]).encode())
