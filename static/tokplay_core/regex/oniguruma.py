"""Oniguruma's syntax, as `tokenizers` uses it."""

from __future__ import annotations

from functools import cache

from tokplay_core.regex.parser import Atom, Parser
from tokplay_core.regex.properties import case_variants, ignoring_case, long_folds
from tokplay_core.regex.tree import (
    ANY,
    LINE_END,
    LINE_START,
    NEWLINE,
    TEXT_END,
    TEXT_START,
    Atomic,
    Choice,
    Look,
    Node,
    Repeat,
    Sequence,
    walk,
)
from tokplay_core.unicode.charset import CharSet

_ANCHORS: dict[str, Node] = {
    # A final newline starts no further line.
    "^": Choice(TEXT_START, Sequence(LINE_START, Look(ANY))),
    "$": LINE_END,
    r"\Z": Look(Sequence(Repeat(NEWLINE, 0, 1), TEXT_END)),
}
_BEYOND_ASCII = ~CharSet((0, 0x80, 0xD800, 0xE000))  # No text holds a surrogate.


class _LongFold(Choice):
    """One character such as ß, or the several that it folds to."""


class OnigurumaParser(Parser):
    dialect = "oniguruma"
    class_operators = ("&&",)
    flag_letters = "imx"
    dot_all_flag = "m"
    ignored_spaces = " \t\n\r\f"
    named_group_openers = ("?<", "?'")

    # The letter just read with case ignored, and whether a group's bracket has come since.
    _last_letter = ""
    _bracket_since = False
    # Where the last negated class inside another ended, and the last range from U+0000 past ASCII.
    _inner_negation_end = _wide_range_end = 0

    def bracket(self, *, outermost: bool = True) -> CharSet:
        """Oniguruma goes wrong in two cases when it negates a class inside another."""
        start, negated = self.position, self.sees("^")
        chars = super().bracket(outermost=outermost)
        if negated and not outermost:
            self._inner_negation_end = self.position
            if self._wide_range_end > start:
                raise self.unsupported("an inner negated class with a range from U+0000 past ASCII")
        elif negated and self._inner_negation_end > start and not _BEYOND_ASCII - chars:
            raise self.unsupported("a negated class around another that holds nothing past ASCII")
        return chars

    def character_range(self, first: str, last: str) -> CharSet:
        if first == "\0" and not last.isascii():
            self._wide_range_end = self.position
        return super().character_range(first, last)

    def atom(self) -> Atom:
        """Oniguruma joins letters across some brackets and not others, before it folds them."""
        is_group = self.sees("(")
        self._bracket_since |= is_group
        atom = super().atom()
        if isinstance(atom, str) and self._bracket_since and self._last_letter:
            pair = _key(self._last_letter + atom)
            if any(pair in spelt_out for spelt_out in _ligatures()):
                raise self.unsupported(f"case-insensitive {pair.lower()} split by a group")
        if not is_group:
            self._last_letter = atom if isinstance(atom, str) else ""
        self._bracket_since = is_group
        return atom

    def anchor(self) -> Node | None:
        return _ANCHORS.get(self.take(*_ANCHORS))

    def code_escape(self, letter: str) -> str | None:
        if letter == "0":
            return chr(int("0" + self.take_run("01234567", 2), 8))
        if letter == "u":
            return self.hex_character(4, 4)
        if letter != "x":
            return None
        if self.take("{"):
            return self.hex_character(1, 8, "}")
        character = self.hex_character(1, 2)
        if not character.isascii():
            raise self.unsupported(f"a raw byte (\\x{ord(character):x})")
        return character

    def property_set(self, *, in_class: bool) -> tuple[CharSet, bool]:
        if not self.take("{"):
            raise self.unsupported("\\p without braces")
        negated = bool(self.take("^"))
        spelling = self.take_until("}")
        name = "".join(letter for letter in spelling if letter not in " _-").lower()
        if not spelling.isascii() or not name.isalnum():
            raise self.invalid(f"Oniguruma has no property {spelling[:40]}")
        if name == "word":
            name = r"[\w]" if in_class else r"\w"
        return self.known_property(f"\\p{{{spelling}}}", name, f"gc={name}", f"sc={name}"), negated

    def fold_class(self, chars: CharSet, *, negated: bool) -> CharSet:
        if "i" not in self.flags:
            return chars
        if not negated and any(character in chars for character in long_folds()):
            raise self.unsupported("a case-insensitive class with a letter that folds to several")
        return ignoring_case(chars)

    def quantified(self, atom: Atom) -> Atom:
        start = self.position
        bounds = self.bounds()
        if not bounds:
            return atom
        spelling = self.source[start : self.position]
        # `{2}?` and `{1,3}+` are each two quantifiers, one on top of the other.
        lazy = (len(spelling) == 1 or "," in spelling) and bool(self.take("?"))
        possessive = len(spelling) == 1 and not lazy and self.take("+")
        node = self.repeat(atom, *bounds, lazy=lazy)
        self.skip_ignored()
        self.descend()
        result = self.quantified(atom if bounds == (1, 1) else Atomic(node) if possessive else node)
        self.ascend()
        return result

    def group_body(self) -> Node:
        outer = self.flags
        body = super().group_body()
        self.flags = outer
        return body

    def after_bare_flags(self) -> Node:
        """`a(?i)b|c` means `a(?i:b|c)`."""
        self.descend()
        body = self.alternatives()
        self.ascend()
        return body

    def branch(self) -> Node:
        if self.source.endswith("|", 0, self.position):
            self._last_letter = ""
        return super().branch()

    def look_behind(self, body: Node, *, negated: bool) -> Node:
        if any(isinstance(part, _LongFold) for part in walk(body)):
            raise self.unsupported("a case-insensitive look-behind with letters such as ss or ß")
        return super().look_behind(body, negated=negated)

    def caseless(self, letters: str) -> list[Node]:
        """Take the longest stretches first: `ss` also matches ß, and ß matches `ss`."""
        parts: list[Node] = []
        start = 0
        while start < len(letters):
            stretches = (letters[start : start + size] for size in (3, 2))
            stretch = next((s for s in stretches if _key(s) in _ligatures()), letters[start])
            start += len(stretch)
            spelt_out = long_folds().get(stretch, stretch)
            plain = super().caseless(spelt_out)
            if len(spelt_out) > 1:
                plain = [_LongFold(CharSet.of(_ligatures()[_key(spelt_out)]), Sequence(*plain))]
            parts += plain
        return parts


def _key(letters: str) -> str:
    return "".join(case_variants(letter)[0] for letter in letters)


@cache
def _ligatures() -> dict[str, str]:
    """For each spelt-out form, the single characters that fold to it."""
    found: dict[str, str] = {}
    for character, spelt_out in long_folds().items():
        found[_key(spelt_out)] = found.get(_key(spelt_out), "") + character
    return found
