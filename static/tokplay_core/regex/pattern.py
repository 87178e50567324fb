"""A pattern of either dialect, with the reference engines' way of finding all matches."""

from __future__ import annotations

import re
from functools import lru_cache, partial
from itertools import chain, pairwise
from typing import Literal

from tokplay_core import kernel
from tokplay_core.lazy import lazy
from tokplay_core.regex.analysis import reads_across, succeeds_at
from tokplay_core.regex.program import Program, compile_program
from tokplay_core.regex.properties import Dialect
from tokplay_core.regex.tree import UNBOUNDED, Node, Repeat, can_be_empty, sequence, sets_in
from tokplay_core.unicode.charset import CharSet


class Pattern:
    def __init__(self, tree: Node, source: str = "") -> None:
        self._tree = tree
        self._source = source
        self.can_be_empty = can_be_empty(tree)

    def __str__(self) -> str:
        return self._source

    @lazy
    def program(self) -> Program | None:
        return compile_program(self._tree)

    def handle_in(self, running: kernel.Kernel) -> int:
        return running.handle(self, partial(self._load, running))

    def _load(self, running: kernel.Kernel, handle: int) -> None:
        entry, code, sets, behind_count = self.program or (0, [], [], 0)
        bounds = (chars.bounds for chars in sets)
        running.ask(kernel.LOAD_PATTERN, (handle, entry, len(sets), behind_count), code, *bounds)

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where the matches are. An empty text has none: `tokenizers` never searches one."""
        if not text:
            return []
        if not (kernel.is_available() and self.program):
            from tokplay_core.regex.matching import Search

            return Search(self._tree, text, self._source).spans()
        with kernel.shared as running:
            (bounds,) = running.ask(kernel.FIND_SPANS, [self.handle_in(running)], text)
        return list(zip(bounds[::2], bounds[1::2], strict=True))

    def split(self, text: str) -> list[str]:
        """Gaps and matches in turn. The first and last are gaps, and a gap may be empty."""
        cuts = chain([0], chain.from_iterable(self.spans(text)), [len(text)])
        return [text[start:end] for start, end in pairwise(cuts)]

    def never_matches(self, character: str) -> bool:
        """Whether it is proved that no match holds this character."""
        return not any(character in chars for chars in sets_in(self._tree))

    def separable(self, left: str, right: str) -> bool:
        """Whether it is proved that a text cut between these characters keeps its matches."""
        return not self.can_be_empty and not reads_across(self._tree, left, right)

    def always_matches(self, character: str) -> bool:
        """Whether it is proved that this character lies in a match, wherever it stands."""
        return not self.can_be_empty and succeeds_at(self._tree, character)


class _Literal(Pattern):
    """Decoders search each token for one, and a call to the kernel would cost more than that."""

    def spans(self, text: str) -> list[tuple[int, int]]:
        return [found.span() for found in re.finditer(re.escape(self._source), text) if text]


@lru_cache(64)
def compile_pattern(source: str, dialect: Dialect | Literal["llama.cpp"]) -> Pattern:
    """Parse now, so that a refusal comes at once; compile when the first text arrives."""
    if dialect == "fancy":
        from tokplay_core.regex.fancy import FancyParser

        return Pattern(FancyParser(source).parse(), source)
    if dialect == "llama.cpp":
        from tokplay_core.regex.llama_cpp import LlamaCppParser

        return Pattern(LlamaCppParser(source).parse(), source)
    from tokplay_core.regex.oniguruma import OnigurumaParser

    return Pattern(OnigurumaParser(source).parse(), source)


def literal_pattern(text: str) -> Pattern:
    return _Literal(sequence(map(CharSet.of, text)), text)


def class_pattern(chars: CharSet, *, runs: bool = False) -> Pattern:
    """One character of the set, or a run of them."""
    return Pattern(Repeat(chars, 1, UNBOUNDED) if runs else chars)
