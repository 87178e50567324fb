"""One loaded tokenizer, with the methods that the page and `tokplay.load` offer."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from tokplay_core.errors import TokplayError
from tokplay_core.tokenizer.batches import BatchMethods
from tokplay_core.tokenizer.chats import ChatMethods

if TYPE_CHECKING:
    from tokplay_core.presets.qwen_vl import ImageSpans


class Tokenizer(BatchMethods, ChatMethods):
    def from_parts(self, parts: Sequence[Mapping[str, Any]]) -> str:
        """A Qwen-VL prompt.

        >>> qwen_vl.from_parts([{"image": "cat.png"}, {"text": "Who?"}])
        'Picture 1: <img>cat.png</img>\\nWho?'
        """
        return self.image_spans().from_parts(parts)

    def restore_images(self, text: str, parts: Sequence[Mapping[str, Any] | str]) -> str:
        """Decoded text with its image paths put back.

        >>> qwen_vl.restore_images("<img>???</img>", [{"image": "cat.png"}])
        '<img>cat.png</img>'
        """
        return self.image_spans().restore_images(text, parts)

    def image_spans(self) -> ImageSpans:
        from tokplay_core.presets.qwen_vl import ImageSpans

        if not isinstance(self.pipeline.post_step, ImageSpans):
            raise TokplayError("Image prompts need the preset qwen-vl. Choose such a tokenizer.")
        return self.pipeline.post_step
