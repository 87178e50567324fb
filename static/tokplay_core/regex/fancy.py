"""The syntax of Rust's fancy-regex, as tiktoken uses it."""

from __future__ import annotations

from tokplay_core.regex.fancy_rewrites import altered_shape
from tokplay_core.regex.parser import Atom, Parser
from tokplay_core.regex.properties import ignoring_case
from tokplay_core.regex.tree import (
    LINE_END,
    LINE_START,
    NEWLINE,
    TEXT_END,
    TEXT_START,
    UNBOUNDED,
    Atomic,
    Look,
    Node,
    Repeat,
    Sequence,
)
from tokplay_core.unicode.charset import CharSet

_BEFORE_FINAL_NEWLINES = Look(Sequence(Repeat(NEWLINE, 0, UNBOUNDED), TEXT_END))
_HEX_ESCAPE_DIGITS = {"x": 2, "u": 4, "U": 8}
_PROPERTY_KINDS = {"generalcategory": "gc", "script": "sc"}


class FancyParser(Parser):
    dialect = "fancy"
    class_operators = ("&&", "--", "~~")
    flag_letters = "imsxU"
    dot_all_flag = "s"
    ignored_spaces = " \t\n\r"
    named_group_openers = ("?<", "?'", "?P<")

    def parse(self) -> Node:
        tree = super().parse()
        if shape := altered_shape(tree):
            raise self.unsupported(shape)
        return tree

    def anchor(self) -> Node | None:
        if self.take("^"):
            return LINE_START if "m" in self.flags else TEXT_START
        if self.take("$"):
            return LINE_END if "m" in self.flags else TEXT_END
        if edge := self.take(r"\<", r"\>"):
            return self.word_edge(edge == r"\>", edge == r"\<")
        return _BEFORE_FINAL_NEWLINES if self.take(r"\Z") else None

    def code_escape(self, letter: str) -> str | None:
        digits = _HEX_ESCAPE_DIGITS.get(letter)
        if digits is None:
            return None
        found = self.hex_character(*((1, 8, "}") if self.take("{") else (digits, digits, "")))
        if "\ud800" <= found <= "\udfff":
            raise self.invalid("a surrogate is not a character")
        return found

    def property_set(self, *, in_class: bool) -> tuple[CharSet, bool]:
        spelling = self.take_until("}") if self.take("{") else self.take_character()
        loose = "".join(letter for letter in spelling if letter not in " _-").lower()
        negated = spelling.startswith("^")
        kind, _, name = loose[negated:].replace(":", "=").rpartition("=")
        name = name.removeprefix("is") if name != "isc" else name
        kinds = [_PROPERTY_KINDS.get(kind, kind) + "="] if kind else ["", "gc=", "sc="]
        if spelling[negated:].lower() == "word":
            names = [r"\w"]
        else:
            names = [kind + name for kind in kinds if name.isalnum() and spelling.isascii()]
        return self.known_property(f"\\p{{{spelling}}}", *names), negated

    def fold_member(self, chars: CharSet) -> CharSet:
        return ignoring_case(chars) if "i" in self.flags else chars

    def quantified(self, atom: Atom) -> Atom:
        bounds = self.bounds()
        if not bounds:
            return atom
        self.skip_ignored()
        node = self.repeat(atom, *bounds, lazy=bool(self.take("?")) != ("U" in self.flags))
        return Atomic(node) if self.take("+") else node

    def after_bare_flags(self) -> Node:
        """The flags simply stay set, even past the end of a capturing group."""
        return Sequence()
