"""Finds the lists of ids in what people paste: printed tensors, JSON, logs, bare numbers.

A list is the numbers between a pair of square brackets, and its name is the last phrase before it.
The rest of the text is ignored. Other spellings are first rewritten to that one, with every
character left in its place, so that an error can name its line and column.
"""

from __future__ import annotations

import re
from bisect import bisect_right

from tokplay_core.errors import TokplayError
from tokplay_core.lazy import lazy
from tokplay_core.pasted.noise import without_noise
from tokplay_core.unicode.text import accept_text

_ID = r"-?(?:0|[1-9][0-9]{0,14}+)(?:\.0?|[nL])?+"
_LEXEME = re.compile(
    rf"""
      (?P<row>   \[ [^\[\]{{]*+ \] )
    | (?P<open>  \[ (?=\s*+\[) )
    | (?P<close> \] )
    | (?P<cut>   \[ \s*+ -?\d++ (?: \s*+, | \s++-?\d | \s*+\Z ) [-\d\s,.…]*+ )
    | (?P<gap>   \.\.\. | … )
    | (?P<loose> (?<=\]) ,\s*+ {_ID} (?=\s*+[,\]]) )
    | (?P<bare>  (?: ^ | (?<=[:=]) ) [ \t]*+ {_ID}
                 (?: (?: (?:,\s*+ | [ \t;]++) {_ID} (?![^\s,;\]}}]) )++ [^\n\[\]}}]*+
                   | (?=[ \t]*+(?:[,}}]|$)) ) )
    """,
    re.MULTILINE | re.VERBOSE,
)
# Tells a list, even a faulty one, from the like of [INFO], [3/10] and batch["labels"].
_NUMBER = r"-?\d[\d.]*+(?:e[-+]?\d++|[nL])?+"
_IS_LIST = re.compile(
    rf"""\[\s*+["']?{_NUMBER}["']?(?:\s*+[,;\]]|\s++-?[\d.])|,\s*+{_NUMBER}\s*+[,\]]|\[\]"""
)
# A line that ends in a comma runs on.
_LINE = re.compile(r"\S(?:,\s*+|.)*+")
# Lines without a digit, such as a title and a column's name; or one name, such as "row 1".
_HEADING = re.compile(r"(?:[^\d\n]*+\n)*+(?:[^\W\d][\w ]*+\n)?")
_ITEM = re.compile(r"""[^\s,;"']++""")
_BAD_ITEM = re.compile(rf"""(?<![^\s,;"'])(?!{_ID}(?![^\s,;"'])){_ITEM.pattern}""")
_THOUSANDS = re.compile(r"(?<![\d,])\d{1,3},\d{3}(?=,?[ \t]++\d)|(?<=\d[ \t])\d{1,3},\d{3}$")
_PHRASE = re.compile(r"(?<!\w)[^\W\d]\w*+(?: [^\W\d]\w*+)*+")
_IDS_BEST_FIRST = [
    re.compile(pattern)
    for pattern in (r"\binput.ids\b", r"(?:\b|_)ids\b", r"\b(?:tokens|sequences)\b", r"\blabels\b")
]
_TAKES_ONE_ID = re.compile(r"(?:(?:\b|_)ids|\b(?:token.)?id|\blabels)$")
_NOT_IDS = re.compile(r"(?:\b|_)(?:masks?|(?:type|position|word|sequence).ids|offsets?|mapping)\b")
_NOT_PRINTED = "“...” stands for ids that were not printed. Print them all, with .tolist()."
_NEVER_CLOSED = "this list is never closed. Paste all of it."
_NAME_REACH = 300
_WORDS_IN_NAME = 4
_LONGEST_QUOTE = 24


class IdList:
    """All the rows that stand under one name, which is "" where there is none."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.rows: list[list[int]] = []
        self.problem: str | None = None
        """Why the rows cannot be trusted, with the line and column."""
        self.bracketed = False


def find_lists(text: str) -> list[IdList]:
    """Every list of numbers in the text, the likeliest to hold token ids first."""
    text = accept_text(text).replace("\r\n", "\n").replace("\r", "\n").replace("−", "-")
    reader = _Reader(without_noise(text))
    if re.search(r"[\[\]:=]", reader.text):
        reader.read_lists()
    else:
        reader.read_lines()
    found = list(reader.lists.values())
    for each in found:
        if not each.bracketed and all(len(row) == 1 for row in each.rows):
            each.rows = [[row[0] for row in each.rows]]  # One id on each line is one row.
    found = [each for each in found if any(each.rows) or each.problem] or found
    if text.strip() and all(map(_is_mask, found)):
        only = f", only {found[0].name}" if found else ""
        raise TokplayError(
            f"There are no ids in this text{only}. Paste a list such as [15496, 11]."
        )
    return sorted(found, key=_likelihood)


def _is_mask(found: IdList) -> bool:
    return bool(_NOT_IDS.search(found.name)) and all(set(row) <= {0, 1} for row in found.rows)


def _likelihood(found: IdList) -> tuple[bool, int, bool, int]:
    ranks = (rank for rank, pattern in enumerate(_IDS_BEST_FIRST) if pattern.search(found.name))
    rank = next(ranks, len(_IDS_BEST_FIRST))
    faulty = bool(found.problem and found.name)
    return bool(_NOT_IDS.search(found.name)), rank, faulty, -sum(map(len, found.rows))


def plain_name(phrase: str) -> str:
    """One name for "inputIds" and "input_ids", and for "Row1" and "Row2"."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", phrase).lower().rstrip("0123456789")


def _last_name(text: str) -> str | None:
    text = text[-_NAME_REACH:]
    phrases = list(_PHRASE.finditer(text))
    if not phrases:
        return None
    name = plain_name(" ".join(phrases[-1][0].split()[-_WORDS_IN_NAME:]))
    # In a table, the cell before a list is not its name.
    is_cell = re.match(r"[^:=\n]*[,;\t]", text[phrases[-1].end() :])
    is_known = any(pattern.search(name) for pattern in (*_IDS_BEST_FIRST, _NOT_IDS))
    return None if is_cell and not is_known else name


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.lists: dict[str, IdList] = {}
        self._name = ""

    def read_lines(self) -> None:
        """With no lists and no names there is nothing to ignore, apart from a heading."""
        heading = _HEADING.match(self.text)
        for line in _LINE.finditer(self.text, heading.end() if heading else 0):
            self._add(*line.span())

    def read_lists(self) -> None:
        text, opened, named_until = self.text, list[int](), 0
        for match in _LEXEME.finditer(text):
            kind, (start, end) = match.lastgroup, match.span()
            if kind == "row" and not _IS_LIST.search(match[0]):
                continue
            if kind in ("row", "open", "cut", "bare") and not opened:
                self._rename(_last_name(text[named_until:start]), bare=kind == "bare")
                named_until = end
            match kind:
                case "row":
                    self._add(start + 1, end - 1).bracketed = True
                case "bare" if self._is_list(start, end):
                    self._add(start, end)
                case "bare" if not opened:
                    self._name = ""  # A setting, as in "epoch: 3".
                case "open":
                    opened.append(start)
                case "close" if opened:
                    opened.pop()
                case "close" if text[start - 1 : start].isdigit():
                    self._fault(start, "“]” closes nothing. Paste the list from its start.")
                case "cut":
                    self._add(start + 1, end)
                    self._fault(start, _NEVER_CLOSED)
                case "gap" if opened:
                    self._fault(start, _NOT_PRINTED)
                case "loose" if opened:
                    self._fault(end - 1, "a number stands beside a list. Put it inside one.")
        if opened:
            self._fault(opened[0], _NEVER_CLOSED)

    def _rename(self, name: str | None, *, bare: bool) -> None:
        """Without a name, a list continues the one before it, if it is written the same way."""
        before = self.lists.get(self._name)
        self._name = name or ("" if bare and before and before.bracketed else self._name)

    def _is_list(self, start: int, end: int) -> bool:
        """A single bare number is an id only on a line of its own, or under a name for ids."""
        alone = self.text[start - 1 : start] in ("", "\n")
        return (
            alone or len(self.text[start:end].split()) > 1 or bool(_TAKES_ONE_ID.search(self._name))
        )

    def _add(self, start: int, end: int) -> IdList:
        found, items = self._current(), self.text[start:end]
        if cut := re.search(r"\.\.\.|…", items):
            self._fault(start + cut.start(), _NOT_PRINTED)
        elif bad := _BAD_ITEM.search(items):
            quote = bad[0][:_LONGEST_QUOTE] + "…" * (len(bad[0]) > _LONGEST_QUOTE)
            problem = f"“{quote}” is not an id. Ids are whole numbers, as in [15496, 11]."
            self._fault(start + bad.start(), problem)
        elif odd := _THOUSANDS.search(items):
            problem = f"“{odd[0]}” may be one id or two. Drop its comma, or add a space."
            self._fault(start + odd.start(), problem)
        else:
            # "1 2; 3 4" is two rows, and "1;2" is one.
            rows = items.strip("; \t").split(";") if re.search(r"\d[ ,]++-?\d", items) else [items]
            found.rows += [list(map(int, re.findall(r"(-?\d++)[.\d]*+", row))) for row in rows]
        return found

    def _current(self) -> IdList:
        return self.lists.setdefault(self._name, IdList(self._name))

    @lazy
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def _fault(self, at: int, problem: str) -> None:
        found = self._current()
        if not found.problem:
            line = bisect_right(self._line_starts, at)
            column = at - self._line_starts[line - 1] + 1
            found.problem = f"Line {line:,}, column {column:,}: {problem}"
