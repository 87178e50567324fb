"""`tokplay.load`, and the class that it returns."""

import os
from typing import TYPE_CHECKING

import tokplay_core.api.tokenizer
from tokplay.api.arguments import StrPath, open_source
from tokplay.exporting import export_live

if TYPE_CHECKING:
    from tokplay.figures.notebook import Picture


class Tokenizer(tokplay_core.api.tokenizer.Tokenizer):
    """A loaded tokenizer, with the methods of `window.tokplay`. Get one from `tokplay.load`."""

    def show(self, text: str, *, view: str = "text", add_special_tokens: bool = True) -> "Picture":
        """A picture of the tokens of `text`, which a notebook draws with no script or network.

        >>> "<script" in bert.show("Hi!")._repr_html_()
        False
        """
        from tokplay.figures.notebook import Picture

        return Picture(self._codec, text, view=view, add_special_tokens=add_special_tokens)


def load(
    source: StrPath | object, *, config: StrPath | None = None, verify: bool = True
) -> Tokenizer:
    """The tokenizer that a site would run for `source`.

    `source` is a name or a path, or a tokenizer of `tokenizers`, `transformers` or `tiktoken`,
    which is left as it is.
    """
    if not isinstance(source, str | os.PathLike):
        return Tokenizer(export_live(source, verify=verify), type(source).__name__)
    found, codec = open_source(source, config, verify=verify)
    return Tokenizer(codec, found.id)
