"""One loaded tokenizer, with the methods that the page and `tokplay.load` offer."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from tokplay_core.errors import TokplayError
from tokplay_core.presets.qwen_vl import ImageSpans
from tokplay_core.tokenizer.batches import BatchMethods
from tokplay_core.tokenizer.chats import ChatMethods


class Tokenizer(BatchMethods, ChatMethods):
    def from_parts(self, parts: Sequence[Mapping[str, Any]]) -> str:
        return self.image_spans().from_parts(parts)

    def restore_images(self, text: str, parts: Sequence[Mapping[str, Any] | str]) -> str:
        return self.image_spans().restore_images(text, parts)

    def image_spans(self) -> ImageSpans:
        if not isinstance(self.pipeline.post_step, ImageSpans):
            raise TokplayError("Image prompts need the preset qwen-vl. Choose such a tokenizer.")
        return self.pipeline.post_step
