"""CSV and TSV as spreadsheets and scripts write them: any usual separator, a title on top."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from tokplay_core.datasets.fields import USUAL_FIELDS, fold, is_metadata, is_number
from tokplay_core.datasets.records import MAX_ROW_CHARACTERS, BadRow, Record, check_bytes, too_long

_SEPARATORS = ",;\t|"
_SAMPLED_LINES = 200
_SAMPLED_CHARACTERS = 1_000_000
_TITLE_ROWS = 20
_TABLE_FIT = 0.9
_COLUMN_NAME = re.compile(r'"?[\w.-]{0,40}"?')
# As a writer that quotes leaves a cell. It doubles every quote inside.
_CELL = r'(?:"(?:[^"]++|"")*+(?:"|\Z)|[^"\t\r\n]*+)'
_QUOTED_TSV = re.compile(rf"(?:{_CELL}(?:[\t\r\n]|\Z))*+")

Cells = tuple[int, "list[str] | BadRow"]


class Table(NamedTuple):
    separator: str
    line: int = 0
    """Of the header, or 0 if there is none."""
    names: Sequence[str] = ()
    is_spaced: bool = False
    """Whether a space follows each separator, as in a table typed by hand."""
    is_quoted: bool = True
    """Many TSV files quote nothing, and there a quote is part of the text."""
    keeps_crlf: bool = False
    """Whether a cell's CRLF is its own, and not what became of every line end in the file."""


def is_table(head: str, fields: Sequence[str]) -> bool:
    """Whether a text whose name does not tell opens with a header."""
    lines = _first_lines(head.strip())
    rows = [re.split(f"[{_SEPARATORS}]", line.rstrip()) for line in lines[:_TITLE_ROWS]]
    names = [{fold(cell).strip('"') for cell in cells} for cells in rows]
    if fields:
        outer = {fold(field).partition(".")[0] for field in fields}
        return any(each >= outer or each >= {*map(fold, fields)} for each in names)
    is_plain = bool(rows) and all(_COLUMN_NAME.fullmatch(cell) for cell in rows[0])
    if is_plain and not names[0].isdisjoint(USUAL_FIELDS):
        return len(rows[0]) > 1 or (len(rows) > 1 and rows[0][0].islower())
    # A table with bars and a title is more likely part of a text in Markdown.
    separators = _SEPARATORS if is_plain else _SEPARATORS.replace("|", "")
    guesses = filter(None, (_guess(lines, each, USUAL_FIELDS) for each in separators))
    return any(
        is_wide
        and fit > _TABLE_FIT
        and table.line < len(lines)
        and (is_named or any(map(is_metadata, table.names)) or (is_plain and table.line == 1))
        and all(_COLUMN_NAME.fullmatch(name.replace(" ", "", 1)) for name in table.names)
        for (is_named, is_wide, fit), table in guesses
    )


def has_columns(head: str) -> bool:
    """Whether its lines are rows of cells, with or without a header."""
    lines = _first_lines(head)
    for separator in _SEPARATORS:
        rows = [cells for _, cells in _cells(iter(lines), Table(separator))]
        rows = rows[: max(len(rows) - 1, 2)]  # The last may be cut off.
        widths = Counter(len(it) for it in rows if isinstance(it, list) and _are_cells(it))
        if len(rows) > 1 and max(widths.values(), default=0) > _TABLE_FIT * len(rows):
            return True
    return False


def _are_cells(cells: Sequence[str]) -> bool:
    """Prose has a space after a comma, and code has nothing before a tab or after a semicolon."""
    first, *others = cells
    is_prose = any(cell.startswith(" ") and not is_number(cell) for cell in others)
    return bool(first.strip()) and any(others) and not is_prose


def _first_lines(head: str) -> list[str]:
    return list(islice(io.StringIO(head, newline=""), _SAMPLED_LINES))


def find_table(
    lines: Iterator[str], known: Collection[str], usual: str, *, has_header: bool
) -> tuple[Table | None, Iterator[str]]:
    """Its layout, if any cell is filled, and `lines` again. `known` are names to look for."""
    sample: list[str] = []
    size = 0
    for line in islice(lines, _SAMPLED_LINES):
        sample.append(line)
        if (size := size + len(line)) > _SAMPLED_CHARACTERS and len(sample) > _TITLE_ROWS:
            break
    known = known if has_header else ()
    guesses = filter(None, (_guess(sample, each, known) for each in usual + _SEPARATORS))
    best = max(guesses, key=lambda guess: (guess[0], -guess[1].line), default=None)
    table = best and best[1]
    if table and not has_header:
        numbers = [str(column + 1) for column in range(len(table.names))]
        table = table._replace(line=0, names=numbers, is_spaced=False)
    return table, chain(sample, lines)


def table_records(lines: Iterator[str], table: Table) -> Iterator[Record]:
    names, width = table.names, len(table.names)
    for line, cells in _cells(lines, table):
        if line <= table.line:
            continue
        if isinstance(cells, BadRow):
            yield line, cells
        elif len(cells) == width or (len(cells) > width and not "".join(cells[width:]).strip()):
            yield line, dict(zip(names, cells, strict=False))
        else:
            fix = "Put quotes around a cell that holds a separator or a line break."
            yield line, BadRow(f"The table has {width} columns, and this row {len(cells)}. {fix}")


def _guess(
    sample: list[str], separator: str, known: Collection[str]
) -> tuple[tuple[bool, bool, float], Table] | None:
    """The table if the file has this separator, and how well that fits."""
    table = Table(
        separator,
        is_quoted=separator != "\t" or _quotes_cells("".join(sample)),
        keeps_crlf=not all(line.endswith("\r\n") for line in sample[:-1]),
    )
    found = list(_cells(iter(sample), table))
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
    return score, table._replace(line=line, names=_distinct(names), is_spaced=is_spaced)


def _quotes_cells(tsv: str) -> bool:
    return bool(_QUOTED_TSV.fullmatch(tsv))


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


def _cells(lines: Iterator[str], table: Table) -> Iterator[Cells]:
    """The rows that are not empty. A stray quote spoils its own line, and swallows no others."""
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_ROW_CHARACTERS))
    source = _Lines(lines)
    reader = csv.reader(
        source,
        delimiter=table.separator,
        skipinitialspace=table.is_spaced,
        quoting=csv.QUOTE_MINIMAL if table.is_quoted else csv.QUOTE_NONE,
        strict=True,
    )
    while True:
        line = source.start_row()
        try:
            cells = _next_cells(reader, source, table)
        except BadRow as error:
            yield line, error
            continue
        if cells is None:
            return
        # A row of one column says with quotes that it is there, though its text is blank.
        if any(map(str.strip, cells)) or (len(cells) == 1 and source.taken[0][0] == '"'):
            yield line, cells


def _next_cells(reader: Iterator[list[str]], source: _Lines, table: Table) -> list[str] | None:
    try:
        cells = next(reader, None)
    except csv.Error:
        line = source.keep_first_line()
        if len(line) > MAX_ROW_CHARACTERS:
            raise too_long() from None
        if table.separator != "\t":
            raise BadRow(
                'A quoted cell is not closed properly. End it with ", and write "" for a quote '
                "inside it."
            ) from None
        cells = line.rstrip("\r\n").split("\t")
    taken = source.taken
    for line in taken:
        check_bytes(line)
    if not cells or len(taken) == 1:
        return cells
    if _are_rows_too(taken, len(cells), table.separator):
        raise BadRow(
            f"It is not clear whether these {len(taken)} lines are one row with a quoted cell, or "
            "rows whose texts hold a quote. Save the table as JSONL, or with every cell quoted."
        )
    return cells if table.keeps_crlf else [cell.replace("\r\n", "\n") for cell in cells]


def _are_rows_too(lines: Sequence[str], width: int, separator: str) -> bool:
    """Whether each line would be a whole row like the others, if quotes were only text."""
    if width == 1 or sum(line.count('"') for line in lines) != 2:
        return False
    rows = [line.rstrip("\r\n").split(separator) for line in lines]
    if not all(len(cells) == width and all(cells) for cells in rows):
        return False
    numbers, *others = ([is_number(cell) for cell in cells] for cells in rows)
    return all(each == numbers for each in others) and (separator == "\t" or any(numbers))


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
