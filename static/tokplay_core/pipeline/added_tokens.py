"""Added tokens: cut out of the text before the model sees it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from tokplay_core.errors import TokplayError
from tokplay_core.export.components import Spec, field
from tokplay_core.pipeline.normalizers import Normalizer
from tokplay_core.regex import word_characters
from tokplay_core.unicode.tables import table

SpecialTokens = str | Mapping[str, str] | None
FLAGS = ("special", "normalized", "single_word", "lstrip", "rstrip")
SPECIAL_MODES = ("allow", "split", "refuse")
_OPENING = 3
_SHORT_LENGTHS = (2, 1)
"""Those of the tokens that are shorter than an opening."""
_ASCII_WHITESPACE = " \t\n\v\f\r"


class AddedToken(NamedTuple):
    id: int
    content: str
    form: str
    """What it matches and decodes as: its content, normalized if the flag says so."""
    special: bool
    normalized: bool
    single_word: bool
    lstrip: bool
    rstrip: bool


_Part = tuple[int, int, AddedToken | None]


class Policy(NamedTuple):
    """The special tokens, by content, that a text may not use as such."""

    split: frozenset[str]
    refused: frozenset[str]


ALLOW_ALL = Policy(frozenset(), frozenset())


class RefusedTokenError(TokplayError):
    def __init__(self, content: str, position: int) -> None:
        super().__init__(
            f"The text has the special token {content} at offset {position}, and it is "
            'refused. Remove it, or set special tokens to "allow" or "split".'
        )
        self.content = content
        self.position = position


class Matcher:
    """Finds tokens leftmost-longest, without a regex of thousands of branches to compile."""

    def __init__(self, tokens: list[AddedToken]) -> None:
        self.by_form = {token.form: token for token in tokens if token.form}
        # The lengths to try, longest first, by a token's opening.
        lengths: dict[str, set[int]] = {}
        for form in self.by_form:
            lengths.setdefault(form[:_OPENING], {*_SHORT_LENGTHS}).add(len(form))
        self._lengths = {start: sorted(found, reverse=True) for start, found in lengths.items()}
        self.has_tokens = bool(self.by_form)
        self._search = _search_for(self.by_form)
        self._forms = "\0".join(self.by_form) + "\0"

    @property
    def is_plain(self) -> bool:
        """Whether each token is cut out just as it is found, which the kernel can do too."""
        return not any(it.lstrip or it.rstrip or it.single_word for it in self.by_form.values())

    def split(self, text: str, plain: frozenset[str]) -> list[_Part]:
        """The non-empty spans of tokens and of the text between them."""
        parts: list[_Part] = []
        done = 0
        for start, token in self._find(text) if self.has_tokens else ():
            end = start + len(token.form)
            if token.content in plain or (token.single_word and _touches_word(text, start, end)):
                continue
            if token.lstrip:
                while start > done and text[start - 1] in table("whitespace"):
                    start -= 1
                start = max(start, done)
            if token.rstrip:
                while end < len(text) and text[end] in table("whitespace"):
                    end += 1
            if done < start:
                parts.append((done, start, None))
            if start < end:
                parts.append((start, end, token))
            done = end
        return [*parts, (done, len(text), None)] if done < len(text) else parts

    def separable(self, left: str, right: str) -> bool:
        """Whether no token can end at, lie across, or strip its way over this cut."""
        return (
            left + right not in self._forms
            and left + "\0" not in self._forms
            and left not in table("whitespace")
        )

    def _find(self, text: str, *, overlapping: bool = False) -> Iterator[tuple[int, AddedToken]]:
        """Each token with its start. If `overlapping`, that is every token at every place."""
        position = 0
        while opening := self._search(text, position):
            start = opening.start()
            position = start + 1
            for length in self._lengths.get(text[start : start + _OPENING], _SHORT_LENGTHS):
                if token := self.by_form.get(text[start : start + length]):
                    yield start, token
                    if not overlapping:
                        position = start + len(token.form)
                        break


class LongestFirstMatcher(Matcher):
    """llama.cpp's way: the longest token anywhere in the text is cut out first."""

    @property
    def is_plain(self) -> bool:
        return False

    def split(self, text: str, plain: frozenset[str]) -> list[_Part]:
        found = [it for it in self._find(text, overlapping=True) if it[1].content not in plain]
        found.sort(key=lambda it: -len(it[1].form.encode()))
        taken = bytearray(len(text) if found else 0)

        def strips(at: int) -> bool:
            return 0 <= at < len(text) and text[at] in _ASCII_WHITESPACE and not taken[at]

        cut: list[_Part] = []
        for start, token in found:
            end = start + len(token.form)
            if taken.find(1, start, end) >= 0:
                continue
            while token.lstrip and strips(start - 1):
                start -= 1
            while token.rstrip and strips(end):
                end += 1
            taken[start:end] = b"\1" * (end - start)
            cut.append((start, end, token))
        parts: list[_Part] = []
        done = 0
        for part in sorted(cut):
            parts += [(done, part[0], None), part] if done < part[0] else [part]
            done = part[1]
        return [*parts, (done, len(text), None)] if done < len(text) else parts


def _search_for(forms: Iterable[str]) -> Callable[..., re.Match[str] | None]:
    """It finds the longest opening, of one or two characters, with which one of them may begin."""
    openings = sorted({form[:2] for form in forms if form}, reverse=True)
    return re.compile("|".join(map(re.escape, openings)) or r"\A(?!)").search


def _touches_word(text: str, start: int, end: int) -> bool:
    neighbours = text[max(start - 1, 0) : start] + text[end : end + 1]
    return any(character in word_characters() for character in neighbours)


class AddedTokens:
    def __init__(
        self, specs: list[Spec], normalizer: Normalizer | None, matcher: type[Matcher] = Matcher
    ) -> None:
        self.tokens = [_read(spec, normalizer) for spec in specs]
        self.may_be_in = _search_for(token.form for token in self.tokens)
        self.by_id = {token.id: token for token in self.tokens}
        self.special = frozenset(token.content for token in self.tokens if token.special)
        self.before_normalizer = matcher([token for token in self.tokens if not token.normalized])
        self.after_normalizer = Matcher([token for token in self.tokens if token.normalized])

    def policy(self, choice: SpecialTokens, default: str) -> Policy:
        if choice is None and default == "allow":
            return ALLOW_ALL

        named: Mapping[str, str] = {}
        if isinstance(choice, Mapping):
            named = choice
        elif choice is not None:
            default = choice
        for mode in (default, *named.values()):
            if mode not in SPECIAL_MODES:
                raise TokplayError(
                    f'Special tokens can be "allow", "split" or "refuse", not {mode!r}.'
                )
        for content in named:
            if content not in self.special:
                raise TokplayError(
                    f"{content!r} is not a special token of this tokenizer. info() lists them."
                )

        def having(mode: str) -> frozenset[str]:
            rest = self.special.difference(named) if default == mode else frozenset()
            return rest.union(content for content in named if named[content] == mode)

        return Policy(having("split"), having("refuse"))


def _read(spec: Spec, normalizer: Normalizer | None) -> AddedToken:
    content = field(spec, "content", str)
    flags = {flag: field(spec, flag, bool, False) for flag in FLAGS}
    form = normalizer.normalize(content)[0] if normalizer and flags["normalized"] else content
    return AddedToken(field(spec, "id", int), content, form, **flags)
