"""The grammar that both dialects share: alternatives, groups, quantifiers and anchors."""

from __future__ import annotations

from itertools import groupby

from tokplay_core.regex.class_parser import ClassParser
from tokplay_core.regex.properties import case_variants, shorthand
from tokplay_core.regex.scanner import DIGITS
from tokplay_core.regex.tree import (
    ANY,
    NEWLINE,
    TEXT_END,
    TEXT_START,
    UNBOUNDED,
    Atomic,
    Choice,
    Look,
    Node,
    Repeat,
    Sequence,
    can_be_empty,
    choice,
    sequence,
    width,
)
from tokplay_core.unicode.charset import CharSet

MAX_REPEAT_COUNT = 100_000

_QUANTIFIERS = {"?": (0, 1), "*": (0, UNBOUNDED), "+": (1, UNBOUNDED)}
_REFUSED_GROUPS = {
    "?(": "a conditional group",
    "?~": "an absent group",
    "?P=": "a back-reference",
    "?P>": "a subroutine call",
    "?{": "a callout",
    "*": "a backtracking verb",
}
_LINE_BREAK = Atomic(
    Choice(Sequence(CharSet.of("\r"), NEWLINE), CharSet.of("\n\v\f\r\x85\u2028\u2029"))
)
_ESCAPED_NODES: dict[str, Node] = {
    r"\A": TEXT_START,
    r"\z": TEXT_END,
    r"\N": ~NEWLINE,
    r"\O": ANY,
    r"\R": _LINE_BREAK,
}

# A letter whose case is ignored stays a string until its neighbours are known.
Atom = Node | str


class Parser(ClassParser):
    """The dialects fill in the methods that raise NotImplementedError."""

    flag_letters: str
    dot_all_flag: str
    ignored_spaces: str
    named_group_openers: tuple[str, ...]

    def anchor(self) -> Node | None:
        """Read an anchor that the dialects disagree on, if one comes next."""
        raise NotImplementedError

    def quantified(self, atom: Atom) -> Atom:
        """Read the quantifiers after an atom, if any."""
        raise NotImplementedError

    def after_bare_flags(self) -> Node:
        """Read as much as a group like `(?i)` takes into itself."""
        raise NotImplementedError

    def caseless(self, letters: str) -> list[Node]:
        return [CharSet.of(case_variants(letter)) for letter in letters]

    def parse(self) -> Node:
        node = self.alternatives()
        if not self.at_end():
            raise self.invalid("a ) closes nothing")
        return node

    def alternatives(self) -> Node:
        branches = [self.branch()]
        while self.take("|"):
            branches.append(self.branch())
        return choice(branches)

    def branch(self) -> Node:
        atoms = []
        self.skip_ignored()
        while not self.at_end() and not self.sees("|", ")"):
            atom = self.atom()
            self.skip_ignored()
            atoms.append(self.quantified(atom))
            self.skip_ignored()
        return self.joined(atoms)

    def joined(self, atoms: list[Atom]) -> Node:
        parts: list[Node] = []
        for are_letters, run in groupby(atoms, lambda atom: isinstance(atom, str)):
            if are_letters:
                parts += self.caseless("".join(map(str, run)))
            else:
                parts += (atom for atom in run if not isinstance(atom, str))
        return sequence(parts)

    def skip_ignored(self) -> None:
        while True:
            if self.take("(?#"):
                while (character := self.take_character()) != ")":
                    if character == "\\":
                        self.take_character()
            elif "x" in self.flags and self.take("#"):
                self.position = self.source.find("\n", self.position) + 1 or len(self.source)
            elif "x" not in self.flags or not self.take_run(self.ignored_spaces):
                return

    def atom(self) -> Atom:
        if self.take("("):
            return self._group()
        if self.take("["):
            return self.bracket()
        if self.sees(*_QUANTIFIERS):
            raise self.invalid("a quantifier has nothing to repeat")
        if self.sees("{") and self.bounds():
            raise self.unsupported("a count in braces with nothing to repeat")
        if node := self.anchor() or self._special():
            return node
        found = self.escape(in_class=False) if self.take("\\") else self.take_character()
        if isinstance(found, CharSet):
            self.count_ranges(len(found.bounds) // 2)
            return found
        if "\ud800" <= found <= "\udfff":
            raise self.unsupported("a lone surrogate")
        return found if "i" in self.flags else CharSet.of(found)

    def _special(self) -> Node | None:
        if self.take("."):
            return ANY if self.dot_all_flag in self.flags else ~NEWLINE
        if boundary := self.take(r"\b", r"\B"):
            if self.sees("{"):
                raise self.unsupported(f"braces after {boundary}")
            start, end = self.word_edge(False, True), self.word_edge(True, False)
            if boundary == r"\b":
                return Choice(start, end)
            return Choice(self.word_edge(True, True), self.word_edge(False, False))
        return _ESCAPED_NODES.get(self.take(*_ESCAPED_NODES))

    def word_edge(self, word_before: bool, word_after: bool) -> Node:
        word = shorthand(self.dialect, r"\w")
        self.count_ranges(len(word.bounds))
        return Sequence(
            Look(word, behind=True, negated=not word_before), Look(word, negated=not word_after)
        )

    def bounds(self) -> tuple[int, int] | None:
        """Read a quantifier. Braces that hold no count are ordinary characters."""
        if symbol := self.take(*_QUANTIFIERS):
            return _QUANTIFIERS[symbol]
        start = self.position
        if not self.take("{"):
            return None
        low, comma, high = self.take_run(DIGITS), self.take(","), self.take_run(DIGITS)
        if self.sees("(?#") or ("x" in self.flags and self.sees("#", *self.ignored_spaces)):
            raise self.unsupported("a space or comment inside braces")
        if any(len(count) > 9 or int(count or 0) > MAX_REPEAT_COUNT for count in (low, high)):
            raise self.unsupported(f"a count above {MAX_REPEAT_COUNT:,}")
        if not (low or comma) or not self.take("}"):
            self.position = start
            return None
        if not low and not high:
            raise self.unsupported("the quantifier {,}")
        if high and int(low or 0) > int(high):
            raise self.unsupported("a count whose bounds are reversed")
        return int(low or 0), int(high or UNBOUNDED) if comma else int(low)

    def repeat(self, atom: Atom, low: int, high: int, *, lazy: bool) -> Repeat:
        body = self.joined([atom])
        if width(body)[1] == 0:
            raise self.unsupported("a quantifier on something that takes no characters")
        # Each engine has its own rule for leaving such a loop.
        if high > 1 and can_be_empty(body):
            raise self.unsupported("a repeated group that can match the empty string")
        return Repeat(body, low, high, lazy=lazy)

    def _group(self) -> Node:
        if opener := self.take(*_REFUSED_GROUPS):
            raise self.unsupported(f"{_REFUSED_GROUPS[opener]} ({opener}…)")
        kind = self.take("?=", "?!", "?<=", "?<!", "?>")
        if not kind and (opener := self.take(*self.named_group_openers)):
            if not self.take_until("'" if opener == "?'" else ">").isidentifier():
                raise self.unsupported("a group name that is not a plain word")
        elif not kind and self.take("?"):
            return self._flag_group()
        body = self.group_body()
        if kind in ("?<=", "?<!"):
            return self.look_behind(body, negated=kind == "?<!")
        if kind in ("?=", "?!"):
            return Look(body, negated=kind == "?!")
        return Atomic(body) if kind else body

    def group_body(self) -> Node:
        self.descend()
        body = self.alternatives()
        self.ascend()
        if not self.take(")"):
            raise self.invalid("a closing ) is missing")
        return body

    def _flag_group(self) -> Node:
        outer = self.flags
        added = self.take_run(self.flag_letters)
        removed = self.take_run(self.flag_letters) if self.take("-") else None
        self.flags = outer.union(added).difference(removed or "")
        closer = self.take_character()
        if closer not in ":)":
            raise self.unsupported(f"the group option {closer}")
        if not added and not removed and (closer == ")" or removed is not None):
            raise self.invalid("a group names no option")
        if closer == ")":
            return self.after_bare_flags()
        body = self.group_body()
        self.flags = outer
        return body

    def look_behind(self, body: Node, *, negated: bool) -> Node:
        """The matchers look behind by a fixed width, so each alternative gets a test of its own."""
        options = body.parts if isinstance(body, Choice) else (body,)
        for fewest, most in map(width, options):
            if fewest != most or most > MAX_REPEAT_COUNT:
                raise self.unsupported("a look-behind of varying or huge length")
        looks = (Look(option, behind=True, negated=negated) for option in options)
        return sequence(looks) if negated else choice(looks)
