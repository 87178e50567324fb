"""CSV and TSV as spreadsheets and scripts write them: any usual separator, a title on top."""

from __future__ import annotations

import csv
from collections import Counter, deque
from collections.abc import Collection, Iterator
from itertools import chain, islice
from typing import NamedTuple

from tokplay_core.datasets.layout import fold, is_number
from tokplay_core.datasets.records import MAX_ROW_CHARACTERS, BadRow, Record, check_bytes, too_long

_SEPARATORS = ",;\t|"
_SAMPLED_LINES = 200
_SAMPLED_CHARACTERS = 1_000_000
_TITLE_ROWS = 20

Cells = tuple[int, "list[str] | BadRow"]


class Header(NamedTuple):
    separator: str
    line: int
    names: list[str]
    is_spaced: bool
    """Whether a space follows each separator, as in a table typed by hand."""


def find_header(
    lines: Iterator[str], known: Collection[str], usual: str
) -> tuple[Header | None, Iterator[str]]:
    """The header, if any cell is filled, and `lines` again. `known` are names to look for."""
    sample: list[str] = []
    size = 0
    for line in islice(lines, _SAMPLED_LINES):
        sample.append(line)
        if (size := size + len(line)) > _SAMPLED_CHARACTERS and len(sample) > _TITLE_ROWS:
            break
    guesses = filter(None, (_guess(sample, each, known) for each in usual + _SEPARATORS))
    best = max(guesses, key=lambda guess: guess[0], default=None)
    return best and best[1], chain(sample, lines)


def table_records(lines: Iterator[str], header: Header) -> Iterator[Record]:
    names, width = header.names, len(header.names)
    for line, cells in _cells(lines, header.separator, is_spaced=header.is_spaced):
        if line <= header.line:
            continue
        if isinstance(cells, BadRow):
            yield line, cells
        elif len(cells) == width or (len(cells) > width and not "".join(cells[width:]).strip()):
            yield line, dict(zip(names, cells, strict=False))
        else:
            fix = "Put quotes around a cell that holds a separator or a line break."
            yield line, BadRow(f"The header has {width} columns, and this row {len(cells)}. {fix}")


def _guess(
    sample: list[str], separator: str, known: Collection[str]
) -> tuple[tuple[bool, bool, float], Header] | None:
    """The header if the file has this separator, and how well that fits."""
    found = list(_cells(iter(sample), separator))
    rows = [(line, cells) for line, cells in found if isinstance(cells, list)]
    if not rows:
        return None
    widths = Counter(len(cells) for _, cells in reversed(rows))
    usual_width = widths.most_common(1)[0][0]
    top = range(min(len(rows), _TITLE_ROWS))
    named = [at for at in top if _names_a_column(rows, at, known)]
    # A title has one cell, even where a spreadsheet pads it with empty ones.
    full = [
        at
        for at in top
        if len(rows[at][1]) == usual_width and 2 * sum(map(bool, rows[at][1])) > usual_width
    ]
    at = (named or full or [0])[0]
    line, names = rows[at]
    below = [cells for number, cells in found if number >= line]
    fit = sum(isinstance(cells, list) and len(cells) == len(names) for cells in below) / len(below)
    score = bool(named), len(names) > 1 and fit > 0.5, fit
    is_spaced = len(names) > 1 and all(name == f" {name.strip()}" for name in names[1:])
    return score, Header(separator, line, _distinct(names), is_spaced)


def _names_a_column(rows: list[tuple[int, list[str]]], at: int, known: Collection[str]) -> bool:
    """A row of data can say "text" too, but then beside a number, or over and over."""
    cells = rows[at][1]
    if at and any(map(is_number, cells)):
        return False
    return any(
        not at or sum(other[column : column + 1] == [cell] for _, other in rows) == 1
        for column, cell in enumerate(cells)
        if fold(cell) in known
    )


def _distinct(names: list[str]) -> list[str]:
    times: Counter[str] = Counter()
    distinct = []
    for column, cell in enumerate(names, 1):
        name = cell.strip().strip('"') or f"column {column}"
        times[fold(name)] += 1
        distinct.append(name if times[fold(name)] == 1 else f"{name} ({times[fold(name)]})")
    return distinct


def _cells(lines: Iterator[str], separator: str, *, is_spaced: bool = False) -> Iterator[Cells]:
    """The rows that are not empty. A stray quote spoils its own line, and swallows no others."""
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_ROW_CHARACTERS))
    source = _Lines(lines)
    reader = csv.reader(source, delimiter=separator, skipinitialspace=is_spaced, strict=True)
    while True:
        line = source.start_row()
        try:
            cells = _next_cells(reader, source, separator)
        except BadRow as error:
            yield line, error
            continue
        if cells is None:
            return
        if any(map(str.strip, cells)):
            yield line, cells


def _next_cells(reader: Iterator[list[str]], source: _Lines, separator: str) -> list[str] | None:
    try:
        cells = next(reader, None)
    except csv.Error:
        line = source.keep_first_line()
        if len(line) > MAX_ROW_CHARACTERS:
            raise too_long() from None
        if separator != "\t":
            raise BadRow(
                'A quoted cell is not closed properly. End it with ", and write "" for a quote '
                "inside it."
            ) from None
        cells = line.rstrip("\r\n").split(separator)  # Many TSV files quote nothing.
    taken = source.taken
    for line in taken:
        check_bytes(line)
    if cells and len(taken) > 1 and taken[-1 if taken[-1][-1] == "\n" else 0].endswith("\r\n"):
        return [cell.replace("\r\n", "\n") for cell in cells]
    return cells


class _Lines:
    """Lines for `csv`, which remembers those of the current row so that they can be read again."""

    def __init__(self, lines: Iterator[str]) -> None:
        self.taken: list[str] = []
        self._lines = lines
        self._again: deque[str] = deque()
        self._number = 1
        self._size = 0

    def __iter__(self) -> _Lines:
        return self

    def __next__(self) -> str:
        line = self._again.popleft() if self._again else next(self._lines)
        self.taken.append(line)
        self._size += len(line)
        if self._size > MAX_ROW_CHARACTERS:
            raise csv.Error
        return line

    def start_row(self) -> int:
        self._number += len(self.taken)
        self.taken, self._size = [], 0
        return self._number

    def keep_first_line(self) -> str:
        self._again.extendleft(reversed(self.taken[1:]))
        del self.taken[1:]
        return self.taken[0]
