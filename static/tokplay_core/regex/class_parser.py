"""The syntax that stands for one character: escapes, properties and bracketed classes."""

from __future__ import annotations

from tokplay_core.regex.properties import Dialect, named_set, shorthand
from tokplay_core.regex.scanner import DIGITS, HEX_DIGITS, Scanner
from tokplay_core.unicode.charset import CODE_POINT_COUNT, CharSet

_CONTROLS = dict(zip("abefnrtv", "\a\b\x1b\f\n\r\t\v", strict=True))
_LOWER_CASE = "abcdefghijklmnopqrstuvwxyz"
_REFUSED_ESCAPES = {
    **dict.fromkeys(DIGITS + "k", "a back-reference"),
    **dict.fromkeys("Xy", "a grapheme cluster test"),
    "g": "a subroutine call",
    "G": "the end of the previous match",
    "K": "a reset of the match's start",
}


class ClassParser(Scanner):
    """The dialects fill in the methods that raise NotImplementedError."""

    dialect: Dialect
    class_operators: tuple[str, ...]
    flags: frozenset[str] = frozenset()

    def code_escape(self, letter: str) -> str | None:
        """Read the rest of an escape that gives a character by number, if this starts one."""
        raise NotImplementedError

    def property_set(self, *, in_class: bool) -> tuple[CharSet, bool]:
        """Read what follows `\\p`: the set, and whether it is negated."""
        raise NotImplementedError

    def fold_member(self, chars: CharSet) -> CharSet:
        """Apply the case flag to a part of a class, before that part is negated."""
        return chars

    def fold_class(self, chars: CharSet, *, negated: bool) -> CharSet:
        """Or apply it to a whole class, before that is negated. Each dialect does one."""
        return chars

    def escape(self, *, in_class: bool) -> str | CharSet:
        """Read what follows a backslash."""
        letter = self.take_character()
        if letter in "dDhHsSwW":
            spelling = "\\" + letter.lower()
            chars = shorthand(self.dialect, f"[{spelling}]" if in_class else spelling)
            return ~chars if letter.isupper() else chars
        if letter in "pP":
            chars, negated = self.property_set(in_class=in_class)
            chars = self.fold_member(chars)
            return ~chars if negated != (letter == "P") else chars
        if character := _CONTROLS.get(letter) or self.code_escape(letter):
            return character
        if letter.isascii() and letter.isalnum():
            raise self.unsupported(f"{_REFUSED_ESCAPES.get(letter, 'an escape')} (\\{letter})")
        return letter

    def hex_character(self, fewest: int, most: int, closer: str = "") -> str:
        digits = self.take_run(HEX_DIGITS, most)
        if len(digits) < fewest or self.take(closer) != closer:
            raise self.unsupported("an incomplete hexadecimal escape")
        if int(digits, 16) >= CODE_POINT_COUNT:
            raise self.unsupported(f"a code point beyond Unicode ({digits})")
        return chr(int(digits, 16))

    def known_property(self, spelling: str, *names: str) -> CharSet:
        chars = named_set(self.dialect, *names)
        if chars is None:
            raise self.unsupported(f"the property {spelling[:40]}")
        return chars

    def bracket(self, *, outermost: bool = True) -> CharSet:
        """Read what follows `[`."""
        self.descend()
        negated = bool(self.take("^"))
        chars = self._members(opening=True)
        while operator := self.take(*self.class_operators):
            other = self._members(opening=False)
            if operator == "&&":
                chars &= other
            else:
                chars = chars - other if operator == "--" else (chars - other) | (other - chars)
        self.take("]")
        self.ascend()
        if outermost:
            chars = self.fold_class(chars, negated=negated)
        return ~chars if negated else chars

    def _members(self, *, opening: bool) -> CharSet:
        members = []
        start = self.position
        if opening and self.sees("]-") and not self.sees("]-]"):
            raise self.unsupported("a range that starts at an unescaped ]")
        if opening and self.take("]"):
            members.append(CharSet.of("]"))
        while not self.sees("]", *self.class_operators):
            members.append(self._range())
            self.count_ranges(1)
        if self.position == start:
            raise self.unsupported("a class operator with nothing on one side")
        return self.fold_member(CharSet.union(members))

    def _range(self) -> CharSet:
        if self.sees("--"):
            raise self.unsupported("a range that starts at an unescaped -")
        first = self._member()
        if not self.sees("-") or self.sees("-]", *self.class_operators):
            return CharSet.of(first) if isinstance(first, str) else first
        self.take("-")
        if self.sees("[", "&&"):
            raise self.unsupported("a range that ends at an unescaped [ or &&")
        last = self._member()
        if not isinstance(first, str) or not isinstance(last, str):
            raise self.unsupported("a class as one end of a range")
        return self.character_range(first, last)

    def character_range(self, first: str, last: str) -> CharSet:
        if first > last:
            raise self.invalid("a range runs backwards")
        return CharSet((ord(first), ord(last) + 1))

    def _member(self) -> str | CharSet:
        if self.at_end():
            raise self.invalid("a closing ] is missing")
        member: str | CharSet
        if self.take("[:"):
            negated = self.take("^")
            spelling = f"[:{self.take_run(_LOWER_CASE)}{self.take(':]')}"
            chars = self.fold_member(self.known_property(spelling, spelling))
            member = ~chars if negated else chars
        elif self.take("["):
            member = self.bracket(outermost=False)
        else:
            member = self.escape(in_class=True) if self.take("\\") else self.take_character()
        if isinstance(member, CharSet):
            self.count_ranges(len(member.bounds) // 2)
        return member
