"""A figure with its tokens, as HTML that shows with no script."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tokplay.figures.figure import Figure
from tokplay.figures.tree import Explanation, explain
from tokplay.site.prerender import Prerendered
from tokplay.site.templating import environment
from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError
from tokplay_core.spelling import plural

_PIECES_IN_MESSAGE = 12


@dataclass(frozen=True)
class Subject:
    """A tokenizer as a figure presents it."""

    id: str
    name: str
    tokenizer: Codec
    notices: Sequence[str] = ()
    """Lines that its licence wants shown."""


@dataclass(frozen=True)
class Lane:
    subject: Subject
    tokens: Prerendered

    @property
    def data(self) -> dict[str, Any]:
        return {**self.tokens.data, "name": self.subject.name, "notices": self.subject.notices}


@dataclass(frozen=True)
class Drawing:
    figure: Figure
    lanes: Sequence[Lane]
    explanation: Explanation | None

    @property
    def notices(self) -> list[str]:
        return list(dict.fromkeys(line for lane in self.lanes for line in lane.subject.notices))

    def html(self, site_url: str, *, script: bool) -> str:
        """A <tok-play>. `site_url` ends in "/". One figure on each page must bring the `script`."""
        figure, explanation = self.figure, self.explanation
        first, *others = self.lanes
        data = {
            **first.data,
            "options": {"addSpecialTokens": figure.add_special_tokens},
            "others": [lane.data for lane in others],
            "trace": explanation and explanation.trace,
        }
        attributes = {
            "tokenizer": first.subject.id,
            "tool": figure.tool,
            "with": ",".join(lane.subject.id for lane in others) or None,
            "at": explanation and explanation.at,
            "view": figure.view,
            "readonly": "" if figure.readonly else None,
            "add-special-tokens": None if figure.add_special_tokens else "false",
            "data-tokens": json.dumps(data, separators=(",", ":")),
        }
        return str(_macros().element(self, attributes, site_url, script))

    def card(self) -> str:
        """Only the tokens and counts, with no text box."""
        return str(_macros().card(self, with_box=False))

    def plain_text(self) -> str:
        """Ids, not pieces: a PDF's fonts may lack the marks that a vocabulary spells with."""
        lines = (
            f"{lane.subject.name}, {plural(len(lane.tokens.ids), 'token')}: "
            + " ".join(map(str, lane.tokens.ids))
            for lane in self.lanes
        )
        return "\n".join([self.figure.text, "", *lines, *self.notices])


def draw(figure: Figure, subjects: Sequence[Subject]) -> Drawing:
    """Tokenize the figure's text, and check the counts that its author expects."""
    options = {"add_special_tokens": figure.add_special_tokens}
    lanes = [
        Lane(each, Prerendered(each.id, each.tokenizer, figure.text, **options))
        for each in subjects
    ]
    for lane, expected in zip(lanes, figure.counts, strict=False):
        if len(lane.tokens.ids) != expected:
            raise _wrong_count(figure, lane, lanes)
    explained = figure.tool == "explain"
    return Drawing(figure, lanes, explain(figure, subjects[0].tokenizer) if explained else None)


def _wrong_count(figure: Figure, wrong: Lane, lanes: Sequence[Lane]) -> TokplayError:
    ids = wrong.tokens.ids
    pieces = [repr(wrong.subject.tokenizer.id_to_token(n)) for n in ids[:_PIECES_IN_MESSAGE]]
    right = ",".join(str(len(lane.tokens.ids)) for lane in lanes)
    return TokplayError(
        f"count is {','.join(map(str, figure.counts))}, "
        f"but {wrong.subject.id} cuts this text into {plural(len(ids), 'token')}: "
        f"[{', '.join(pieces)}{', ...' if len(ids) > len(pieces) else ''}]. "
        f"Set count to {right}, and check what the page says about it."
    )


def _macros() -> Any:
    return environment().get_template("figure.html").module
