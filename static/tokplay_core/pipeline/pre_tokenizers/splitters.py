"""The steps that cut text into words."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import pairwise

from tokplay_core.pipeline.pre_tokenizers.steps import Seam, Splitter
from tokplay_core.regex import Pattern
from tokplay_core.regex.tree import ANY, UNBOUNDED, Choice, Look, Repeat, Sequence
from tokplay_core.unicode.charset import CharSet

BEHAVIORS = ("Isolated", "Removed", "MergedWithPrevious", "MergedWithNext", "Contiguous")


class ByPattern(Splitter):
    """Reads the text as matches and gaps, of which `behavior` says what becomes."""

    def __init__(self, pattern: Pattern, behavior: str, *, invert: bool = False) -> None:
        if behavior not in BEHAVIORS:
            raise ValueError(f"{behavior!r} is none of {', '.join(BEHAVIORS)}")
        self.pattern, self.behavior, self.invert = pattern, behavior, invert

    def cut(self, text: str) -> list[tuple[int, int]]:
        words: list[tuple[int, int]] = []
        after_match = False
        for start, end, is_match in self._parts(text):
            if words and self._joins(after_match, is_match):
                words[-1] = words[-1][0], end
            elif not (is_match and self.behavior == "Removed"):
                words.append((start, end))
            after_match = is_match
        return words

    def _parts(self, text: str) -> Iterator[tuple[int, int, bool]]:
        done = 0
        for start, end in self.pattern.spans(text):
            if done < start:
                yield done, start, self.invert
            yield start, end, not self.invert
            done = end
        if done < len(text):
            yield done, len(text), self.invert

    def _joins(self, after_match: bool, is_match: bool) -> bool:
        match self.behavior:
            case "MergedWithPrevious":
                return is_match and not after_match
            case "MergedWithNext":
                return after_match and not is_match
        return self.behavior == "Contiguous" and is_match == after_match

    def across(self, seam: Seam) -> Seam | None:
        if not self.pattern.separable(seam.left, seam.right):
            return None
        matched = any(map(self.pattern.always_matches, (seam.left, seam.right)))
        return seam._replace(separated=matched and self.behavior in ("Isolated", "Removed"))


class BeforeMarks(ByPattern):
    """Starts a word at each mark. `sticky` has, by groups of marks, what they stay joined to."""

    def __init__(self, sticky: Mapping[str, str]) -> None:
        self._sticky = sticky
        # Each match is a whole word, which the kernel finds sooner than the marks alone.
        goes_on = [Sequence(CharSet.of(sticky[it]), Look(CharSet.of(it))) for it in sticky]
        goes_on.append(Sequence(ANY, Look(~CharSet.of("".join(sticky)))))
        super().__init__(Pattern(Sequence(Repeat(Choice(*goes_on), 0, UNBOUNDED), ANY)), "Isolated")

    def across(self, seam: Seam) -> Seam:
        groups = self._sticky.items()
        is_cut = any(seam.right in marks and seam.left not in joined for marks, joined in groups)
        return seam._replace(separated=is_cut)


class ByScript(Splitter):
    """Cuts where the script changes. What comes before the first script is lost."""

    def cut(self, text: str) -> list[tuple[int, int]]:
        from tokplay_core.unicode.scripts import script_of  # A large table that few need.

        starts = []
        previous = None
        for index, character in enumerate(text):
            script = "Any" if character == " " else script_of(character)
            if script in ("Hiragana", "Katakana") or character == "\u30fc":
                script = "Han"
            if script not in ("Any", previous):
                starts.append(index)
                previous = script
        return list(pairwise([*starts, len(text)]))
