"""Reads ids out of what people paste: lists, printed tensors and arrays, JSON, bare numbers.

Numbers are gathered by the name that they stand under, so that an attention mask, a shape or a
device never passes for ids. What cannot be read is an error only under the name that is asked for.
"""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from tokplay_core.errors import TokplayError
from tokplay_core.limits import MAX_JSON_DEPTH
from tokplay_core.unicode.text import accept_text

_NUMBER = r"-?(?:0|[1-9][0-9]{0,14}+)(?:\.0?|[nL])?+(?![\w.:-])"
_STRING = r""" "(?:[^"\\\n]++|\\.)*+"? | '(?:[^'\\\n]++|\\.)*+'? """
_LEXEME = re.compile(
    rf"""
      (?P<numbers> {_NUMBER} (?:[ ,\t]++{_NUMBER}){{0,999}}+ )
    | (?P<noise>   ^(?:>>>|In\ \[\d*\]:).* | ^Out\ ?\[\d+\]: | ```\w* | (?:\#\ |//).*
                 | (?:\w+Array)?\(\d+\)(?=\ [\[{{]) | (?:cuda|cpu|gpu|mps|xla|xpu):\d+
                 | dtype=[\w.]++(?!\() | (?:length|count):\ \d+$ | (?<==)<\w+> | (?<=array\()'\w',
                 | [^\S\n]++ | [\ufeff\u200b] )
    | (?P<gap>     [,;\n] )
    | (?P<open>    (?:[^\W\d][\w.]*+)?\( | [\[{{] | <\w+\.\w+: )
    | (?P<close>   [\])}}>] )
    | (?P<name>    (?:{_STRING} | [^\W\d][\w .]{{0,60}}+(?:\(\w+\))? | \d++) \ *+[:=] )
    | (?P<string>  {_STRING} )
    | (?P<word>    [^\W\d][\w.]*+ )
    | (?P<other>   [^\s,\[\](){{}}>]++ )
    """,
    re.MULTILINE | re.VERBOSE,
)
_INTEGER = re.compile(r"(-?\d+)[.\d]*")
_THOUSANDS = re.compile(r"(?<![\d,])\d{1,3},\d{3}(?=,?[ \t])|(?<=[ \t])\d{1,3},\d{3}$")
_QUOTED_IDS = re.compile(r"""(["'])(\[[-\d ,]+\]|[-\d ,]+)\1""")
_LIST_AHEAD = re.compile(r" +[\w.]*[\[({]")
_HOLDS_NUMBERS = re.compile(r"(?i)(?:tensor|array|int\d*|long|\bc|\.of|list)\($")
_NOT_IDS = re.compile(
    r"(?:^|[ _.])(?:mask|type_ids|position_ids|word_ids|offsets?|offset_mapping|shape|size|dims"
    r"|d?type|device|len|length|count|grad_fn|requires_grad|text|position)$"
)
_IDS_BEST_FIRST = (
    r"^input.ids$",
    r"(?:^|[ _.])ids$",
    r"^(?:tokens|sequences)$",
    "^labels$",
    "^id$",
)
_CLOSERS = {"(": ")", "[": "]", "{": "}", ":": ">"}
_LONGEST_QUOTE = 24


class PastedIds(NamedTuple):
    rows: list[list[int]]
    name: str
    """What the rows stood under; "" for nothing."""
    names: list[str]
    """Every name that may hold ids, the likeliest first."""


def parse_ids(text: str, name: str = "") -> PastedIds:
    """The rows under `name` if the text has it, or else under the likeliest name."""
    text = accept_text(text).replace("\r\n", "\n").replace("\r", "\n").replace("−", "-")
    reader = _Reader(text)
    usable = [found for found in reader.rows if _rank(found) == 0 or any(reader.rows[found])]
    names = sorted(usable, key=lambda found: (_rank(found), found in reader.faults))
    if not name or name not in names:
        name = next(iter(names or reader.faults), "")
    if name in reader.faults:
        raise reader.error(*reader.faults[name])
    if not names and not reader.rows and text.strip():
        raise TokplayError("There are no ids in this text. Paste a list such as [15496, 11].")
    sound = [found for found in names if found not in reader.faults]
    return PastedIds(reader.rows.get(name, []), name, sound)


@lru_cache(maxsize=256)
def _rank(name: str) -> int:
    ranks = (rank for rank, pattern in enumerate(_IDS_BEST_FIRST) if re.search(pattern, name))
    return next(ranks, len(_IDS_BEST_FIRST) + bool(name))


@lru_cache(maxsize=256)
def _plain_name(lexeme: str) -> str:
    """Without their numbers, "Row 1:" and "Row 2:" are one name, and "0:" is none."""
    snake = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", lexeme).lower()
    return re.sub(r"\(\w*\)?", "", snake).strip("\"':= ").rstrip("0123456789 ")


def _is_known(name: str) -> bool:
    return _is_for_ids(name) or bool(_NOT_IDS.search(name))


def _is_for_ids(name: str) -> bool:
    return _rank(name) < len(_IDS_BEST_FIRST)


class _Level:
    """One pair of brackets, or the text outside all of them. A name of None holds no ids."""

    def __init__(self, opener: str, at: int, name: str | None) -> None:
        self.opener, self.at = opener, at
        self.outer_name = name
        self.rename(name, awaits_value=False)

    def rename(self, name: str | None, *, awaits_value: bool) -> None:
        self.name, self.awaits_value = name, awaits_value
        self.row: list[int] | None = None
        self.holds: set[str] = set()

    @property
    def is_call(self) -> bool:
        return self.opener.endswith("(") and self.opener != "("


class _Reader:
    def __init__(self, text: str) -> None:
        self.rows: dict[str, list[list[int]]] = {}
        self.faults: dict[str, tuple[int, str]] = {}
        self._text = text
        self._levels = [_Level("", 0, "")]
        self._bracketed: set[str] = set()
        self._after_comma = self._after_several = False
        self._read(0, len(text))
        if (last := self._levels[-1]).opener:
            raise self.error(last.at, f"“{last.opener}” is never closed. Paste all of the list.")
        for name, rows in self.rows.items():
            if name not in self._bracketed and all(len(row) == 1 for row in rows):
                rows[:] = [[row[0] for row in rows]]  # One id a line is a column, not many rows.

    def error(self, at: int, problem: str) -> TokplayError:
        line = self._text.count("\n", 0, at) + 1
        column = at - self._text.rfind("\n", 0, at)
        return TokplayError(f"Line {line:,}, column {column:,}: {problem}")

    def _read(self, start: int, end: int) -> None:
        for match in _LEXEME.finditer(self._text, start, end):
            level, lexeme, at = self._levels[-1], match[0], match.start()
            match match.lastgroup:
                case "numbers" if level.name is not None and (odd := _THOUSANDS.search(lexeme)):
                    problem = f"“{odd[0]}” may be one id or two. Drop its comma, or add a space."
                    self._fault(level, at + odd.start(), problem)
                case "numbers":
                    self._add(list(map(int, _INTEGER.findall(lexeme))), at)
                case "gap":
                    self._separate(lexeme)
                case "open":
                    self._open(lexeme, at)
                case "close":
                    self._close(lexeme, at)
                case "name":
                    self._name(lexeme)
                case "string" if _QUOTED_IDS.fullmatch(lexeme):
                    self._read(at + 1, match.end() - 1)
                case "word" if _is_known(_plain_name(lexeme)):
                    self._name(lexeme)
                case "word" if _LIST_AHEAD.match(self._text, match.end()):
                    if not level.awaits_value:
                        self._name(lexeme)
                case "word" | "string" if level.is_call and "lists" in level.holds:
                    pass  # As in np.array([1, 2], np.int32).
                case "word" | "string" | "other":
                    self._refuse(lexeme, at)

    def _add(self, numbers: list[int], at: int) -> None:
        level = self._levels[-1]
        if level.name is not None and level.is_call and not _HOLDS_NUMBERS.search(level.opener):
            self._refuse(level.opener, level.at)
        elif level.name is not None and level.opener == "{" and level.name != level.outer_name:
            if not _is_for_ids(level.name):
                level.name = None  # A setting beside the ids, as in {"epoch": 2}.
        elif level.is_call and level.name == level.outer_name and "lists" not in level.holds:
            level = self._levels[-2]  # [np.int64(1), np.int64(2)] is one row.
        level.awaits_value = self._after_comma = False
        self._after_several = len(numbers) > 1
        if level.name is None:
            return
        self._hold(level, "numbers", at)
        if level.row is None:
            in_list = bool(level.opener) and level.name == level.outer_name
            level.row = self._new_row(level.name, bracketed=in_list)
        level.row += numbers

    def _new_row(self, name: str, *, bracketed: bool) -> list[int]:
        if bracketed:
            self._bracketed.add(name)
        self.rows.setdefault(name, []).append([])
        return self.rows[name][-1]

    def _hold(self, level: _Level, kind: str, at: int) -> None:
        level.holds.add(kind)
        if len(level.holds) > 1:
            self._fault(level, at, "a number stands beside a list. Put it inside, or remove it.")

    def _separate(self, gap: str) -> None:
        level = self._levels[-1]
        if gap == ",":
            self._after_comma = True
            if level.opener and level.name != level.outer_name:
                level.rename(level.outer_name, awaits_value=False)
        elif gap == ";":
            if self._after_several:  # "1 2; 3 4" is two rows, and "1;2" is one.
                level.row = None
        elif not level.opener and not self._after_comma:
            level.row = None

    def _open(self, opener: str, at: int) -> None:
        if len(self._levels) > MAX_JSON_DEPTH:
            raise self.error(at, f"the lists nest more than {MAX_JSON_DEPTH} deep. Flatten them.")
        outer = self._levels[-1]
        ignored = _NOT_IDS.search(_plain_name(opener))
        self._levels.append(_Level(opener, at, None if ignored else outer.name))

    def _close(self, closer: str, at: int) -> None:
        level = self._levels[-1]
        if closer != _CLOSERS.get(level.opener[-1:]):
            if closer == ">":
                return self._refuse(closer, at)
            raise self.error(at, f"“{closer}” closes nothing. Remove it, or paste all of the list.")
        self._levels.pop()
        outer = self._levels[-1]
        outer.awaits_value = False
        if outer.name is None and not outer.opener:
            outer.rename("", awaits_value=False)
        elif level.outer_name is not None and (level.holds or not level.is_call):
            if level.opener == "[" and not level.holds and level.name is not None:
                self._new_row(level.name, bracketed=True)
            self._hold(outer, "lists", level.at)
        return None

    def _name(self, lexeme: str) -> None:
        level = self._levels[-1]
        name = _plain_name(lexeme)
        if level.outer_name is None or _NOT_IDS.search(name):
            level.rename(None, awaits_value=True)
        elif name and not (name == "numpy" or (name == "data" and level.outer_name)):
            level.rename(name, awaits_value=True)

    def _refuse(self, lexeme: str, at: int) -> None:
        level = self._levels[-1]
        quote = lexeme[:_LONGEST_QUOTE] + "…" * (len(lexeme) > _LONGEST_QUOTE)
        problem = f"“{quote}” is not an id. Ids are whole numbers, as in [15496, 11]."
        if "..." in lexeme or "…" in lexeme:
            problem = "“...” stands for ids that were not printed. Print them all, with .tolist()."
        self._fault(level, at, problem)
        if level.name is None and level.awaits_value:
            level.rename(level.outer_name, awaits_value=False)

    def _fault(self, level: _Level, at: int, problem: str) -> None:
        if level.name is not None:
            self.faults.setdefault(level.name, (at, problem))
