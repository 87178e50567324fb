"""A figure as the output of a notebook's cell: styled HTML with no script and no links."""

from functools import cache

from tokplay.figures.drawing import Subject, draw
from tokplay.figures.figure import read_figure
from tokplay.site.embed import figure_css
from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError

# JupyterLab, VS Code and Colab each mark a dark theme in a way of their own.
_DARK = '[data-jp-theme-light="false"], .vscode-dark, html[theme="dark"]'
# Else two dollar signs in the text would be typeset as a formula.
_NO_MATHJAX = "tex2jax_ignore mathjax_ignore"


class Picture:
    def __init__(self, tokenizer: Codec, text: str, *, view: str, add_special_tokens: bool):
        if not isinstance(text, str):
            raise TokplayError(f"show takes one string, not {type(text).__name__}.")
        options = {"view": view, "add-special-tokens": str(bool(add_special_tokens))}
        name = tokenizer.export["reference"].get("source") or "Tokenizer"
        self._drawing = draw(read_figure(options, text), [Subject(name, name, tokenizer)])

    def _repr_html_(self) -> str:
        card = self._drawing.card()
        return f'<div class="tokplay-picture {_NO_MATHJAX}"><style>{_css()}</style>{card}</div>'

    def __repr__(self) -> str:
        return self._drawing.plain_text()


@cache
def _css() -> str:
    """Nested under one class: notebooks insert HTML in a way that cannot make a shadow root."""
    rules = figure_css("base.css", "tokens.css", "embed.css")
    return f".tokplay-picture{{{rules}}}:is({_DARK}) .tokplay-picture{{color-scheme:dark}}"
