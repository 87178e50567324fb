"""The tokenizer that `tokplay.load` returns: the core's, and what needs the builder."""

from typing import TYPE_CHECKING

import tokplay_core.tokenizer

if TYPE_CHECKING:
    from tokplay.figures.notebook import Picture


class Tokenizer(tokplay_core.tokenizer.Tokenizer):
    def show(self, text: str, *, view: str = "text", add_special_tokens: bool = True) -> "Picture":
        """A picture of the tokens of `text`, which a notebook draws with no script or network."""
        from tokplay.figures.notebook import Picture

        return Picture(self, text, view=view, add_special_tokens=add_special_tokens)
