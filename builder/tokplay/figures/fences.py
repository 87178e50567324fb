"""```tokplay blocks in Python-Markdown."""

import html
import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from markdown import Markdown
from markdown.extensions import Extension
from markdown.postprocessors import Postprocessor
from markdown.preprocessors import Preprocessor

from tokplay.figures.figure import Figure, read_figure
from tokplay.support.cache import sha256
from tokplay_core.errors import TokplayError

# Before a fence may stand the margin of a list, an admonition or a quotation, and the markers that
# open a list item, a definition or a footnote.
_OPENING = re.compile(
    r"(?P<lead>[ \t>]*+(?:(?:[-*+:]|\d+[.)]|\[\^[^\]]+\]:)[ \t][ \t>]*+)*)"
    r"(?P<fence>`{3,}+(?!.*`)|~{3,})\s*(?P<info>.*)"
)
_OURS = re.compile(r"tokplay(?:\s+|$)")
# After snippets are included (32), and before tabs become spaces (30) or other fences are read.
_SET_ASIDE_PRIORITY = 31.5
_DRAW_PRIORITY = 1
# A block in indented code or in a comment is only quoted.
_QUOTES = re.compile(r"<pre[\s>].*?</pre>|<!--.*?-->", re.DOTALL | re.IGNORECASE)


@dataclass(frozen=True)
class Fence:
    start: int
    """The index of its first line."""
    lines: Sequence[str]
    lead: str
    """What stands before the fence on its first line."""
    margin: str
    """The same for the other lines."""
    options: str
    closed: bool

    def figure(self) -> Figure:
        if not self.closed:
            raise TokplayError("This figure never ends. Add its closing fence.")
        words = shlex.shlex(self.options, posix=True)
        words.whitespace_split, words.commenters, words.escape = True, "", ""
        try:
            pairs = [word.partition("=") for word in words]
        except ValueError:
            raise TokplayError("A quotation mark in the options is not closed.") from None
        options = {name: value for name, _, value in pairs}
        if len(options) < len(pairs):
            raise TokplayError("An option is given twice. Keep one of the two.")
        return read_figure(options, "\n".join(map(self._less_margin, self.lines[1:-1])))

    def _less_margin(self, line: str) -> str:
        return line.removeprefix(
            self.margin if line.startswith(self.margin) else self.margin.rstrip()
        )


def find_fences(lines: Sequence[str]) -> Iterator[Fence]:
    """The figures among these lines. One that is quoted inside another fenced block is not one."""
    at = 0
    while at < len(lines):
        start, opening = at, _OPENING.fullmatch(lines[at])
        at += 1
        if not opening:
            continue
        lead, fence = opening["lead"], opening["fence"]
        margin = re.sub(r"[^\t>]", " ", re.sub(r"\[\^[^\]]+\]:\s+", "    ", lead))
        closing = re.compile(rf"{margin} {{0,3}}{fence}{fence[0]}*\s*")
        end = next((n for n in range(at, len(lines)) if closing.fullmatch(lines[n])), None)
        at = at if end is None else end + 1
        if ours := _OURS.match(opening["info"]):
            options = opening["info"][ours.end() :]
            if end is not None and margin != lead:  # After "- ", items go on at 2 or at 4 spaces.
                margin = lines[end].partition(fence)[0]
            yield Fence(start, lines[start:at], lead, margin, options, closed=end is not None)


Draw = Callable[[Fence, bool], str]
"""The HTML for a fence, given whether it is the first of its page."""


class FenceExtension(Extension):
    def __init__(self, draw: Draw) -> None:
        self._draw = draw

    def extendMarkdown(self, md: Markdown) -> None:
        fences: dict[str, Fence] = {}
        md.preprocessors.register(_SetAside(fences), "tokplay", _SET_ASIDE_PRIORITY)
        md.postprocessors.register(_PutBack(fences, self._draw), "tokplay", _DRAW_PRIORITY)


class _SetAside(Preprocessor):
    """Leaves a word in place of each figure, so that nothing reads its text as Markdown."""

    def __init__(self, fences: dict[str, Fence]) -> None:
        self._fences = fences

    def run(self, lines: list[str]) -> list[str]:
        source = "\n".join(lines)
        lines = re.split(r"\r\n?|\n", source)
        page = sha256(source.encode(errors="replace"))[:16]
        self._fences.clear()
        self._fences.update({f"tokplay{page}at{f.start}end": f for f in find_fences(lines)})
        for word, fence in reversed(self._fences.items()):
            start, end = fence.start, fence.start + len(fence.lines)
            # A paragraph of its own, but a second blank line would end a footnote.
            before, after = (
                [fence.margin.rstrip()] if "".join(neighbour).strip(" \t>") else []
                for neighbour in (lines[start - 1 : start], lines[end : end + 1])
            )
            opens_item = fence.lead != fence.margin
            lines[start:end] = [*([] if opens_item else before), fence.lead + word, *after]
        return lines


class _PutBack(Postprocessor):
    def __init__(self, fences: dict[str, Fence], draw: Draw) -> None:
        self._fences = fences
        self._draw = draw

    def run(self, text: str) -> str:
        if not self._fences:
            return text
        words = re.compile("(<p>)?({})(?(1)</p>)".format("|".join(self._fences)))
        drawn = count()

        def quote(found: re.Match[str]) -> str:
            fence = self._fences[found[2]]
            rest = (line.removeprefix(fence.margin) for line in fence.lines[1:])
            return html.escape("\n".join([fence.lines[0].removeprefix(fence.lead), *rest]))

        text = _QUOTES.sub(lambda quoted: words.sub(quote, quoted[0]), text)
        return words.sub(lambda found: self._draw(self._fences[found[2]], not next(drawn)), text)
