"""Finds the lists of ids in what people paste: printed tensors, JSON, logs, bare numbers.

A list is the numbers between a pair of square brackets, and its name is the last phrase before it.
The rest of the text is ignored. Other spellings are first rewritten to that one, with every
character left in its place, so that an error can name its line and column.
"""

import re
from bisect import bisect_right

from tokplay_core.errors import TokplayError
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
_PHRASE = re.compile(r"(?<!\w)[^\W\d]\w*+(?: [^\W\d]\w*+)*+")
_IDS_BEST_FIRST = (r"\binput.ids\b", r"(?:\b|_)ids\b", r"\b(?:tokens|sequences)\b", r"\blabels\b")
_TAKES_ONE_ID = re.compile(r"(?:(?:\b|_)ids|\b(?:token.)?id|\blabels)$")
_NOT_IDS = re.compile(r"(?:\b|_)(?:masks?|(?:type|position|word|sequence).ids|offsets?|mapping)\b")
_NOT_PRINTED = "“...” stands for ids that were not printed. Print them all, with .tolist()."
_NEVER_CLOSED = "this list is never closed. Paste all of it."
_ITEM = r"""[^\s,;"']"""
_FAULTS = {
    r"\.\.\.|…": _NOT_PRINTED,
    rf"(?<!{_ITEM})(?!{_ID}(?!{_ITEM})){_ITEM}++": "“{}” is not an id, such as 15496.",
    r"(?<![\d,])\d{1,3},\d{3}(?=,?[ \t]++\d)|(?<=\d[ \t])\d{1,3},\d{3}$": (
        "“{}” may be one id or two. Drop its comma, or add a space."
    ),
}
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
    found = _Reader(without_noise(text)).read()
    for each in found:
        if not each.bracketed and all(len(row) == 1 for row in each.rows):
            each.rows = [[row[0] for row in each.rows]]  # One id on each line is one row.
    found = [each for each in found if any(each.rows) or each.problem] or found
    if text.strip() and all(map(_is_mask, found)):
        only = f", only {found[0].name}" if found else ""
        raise TokplayError(f"There are no ids in this text{only}. Paste a list like [15496, 11].")
    return sorted(found, key=_likelihood)


def _is_mask(found: IdList) -> bool:
    return bool(_NOT_IDS.search(found.name)) and all(set(row) <= {0, 1} for row in found.rows)


def _likelihood(found: IdList) -> tuple[object, ...]:
    misses = [not re.search(pattern, found.name) for pattern in _IDS_BEST_FIRST]
    faulty = bool(found.problem and found.name)
    return bool(_NOT_IDS.search(found.name)), misses, faulty, -sum(map(len, found.rows))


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
    is_known = any(re.search(pattern, name) for pattern in (*_IDS_BEST_FIRST, _NOT_IDS))
    return None if is_cell and not is_known else name


class _Reader:
    def __init__(self, text: str) -> None:
        self._text = text
        self._line_starts = [line.start() for line in re.finditer("(?m)^", text)]
        self._list = IdList("")
        self._lists = {"": self._list}

    def read(self) -> list[IdList]:
        if re.search(r"[\[\]:=]", self._text):
            self._read_lists()
        elif heading := _HEADING.match(self._text):  # With no names, only that is ignored.
            for line in _LINE.finditer(self._text, heading.end()):
                self._add(*line.span())
        return [each for each in self._lists.values() if each.rows or each.problem]

    def _read_lists(self) -> None:
        text, opened, named_until = self._text, list[int](), 0
        for match in _LEXEME.finditer(text):
            kind, (start, end) = match.lastgroup, match.span()
            if kind == "row" and not _IS_LIST.search(match[0]):
                continue
            if kind in ("row", "open", "cut", "bare") and not opened:
                # Without a name, a list continues the one before it, if it is written the same way.
                before = "" if kind == "bare" and self._list.bracketed else self._list.name
                name = _last_name(text[named_until:start]) or before
                self._list, named_until = self._lists.setdefault(name, IdList(name)), end
            match kind:
                case "row":
                    self._add(start + 1, end - 1)
                    self._list.bracketed = True
                case "bare" if self._is_list(start, end):
                    self._add(start, end)
                case "bare" if not opened:
                    self._list = self._lists[""]  # A setting, as in "epoch: 3".
                case "open":
                    opened.append(start)
                case "close" if opened:
                    opened.pop()
                case "close" if re.search(r"[\s,]-?\d++$", text[max(0, start - 20) : start]):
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

    def _is_list(self, start: int, end: int) -> bool:
        """A single bare number is an id only on a line of its own, or under a name for ids."""
        alone = self._text[start - 1 : start] in ("", "\n")
        several = len(self._text[start:end].split()) > 1
        return alone or several or bool(_TAKES_ONE_ID.search(self._list.name))

    def _add(self, start: int, end: int) -> None:
        items = self._text[start:end]
        for pattern, problem in _FAULTS.items():
            if bad := re.search(pattern, items):
                quote = bad[0][:_LONGEST_QUOTE] + "…" * (len(bad[0]) > _LONGEST_QUOTE)
                self._fault(start + bad.start(), problem.format(quote))
                return
        # "1 2; 3 4" is two rows, and "1;2" is one.
        rows = items.strip("; \t").split(";") if re.search(r"\d[ ,]++-?\d", items) else [items]
        self._list.rows += [list(map(int, re.findall(r"(-?\d++)[.\d]*+", row))) for row in rows]

    def _fault(self, at: int, problem: str) -> None:
        if not self._list.problem:
            line = bisect_right(self._line_starts, at)
            column = at - self._line_starts[line - 1] + 1
            self._list.problem = f"Line {line:,}, column {column:,}: {problem}"
