"""The one place where a preset may change tokens: after the model, before the post-processor."""

from typing import Protocol

from tokplay_core.encoding import Encoding


class PostStep(Protocol):
    def concerns(self, text: str) -> bool:
        """Whether `apply` might change this text's tokens."""

    def encloses(self, text: str, position: int) -> bool:
        """Whether the position lies inside something that `apply` must see whole."""

    def apply(self, body: Encoding, text: str) -> Encoding: ...
