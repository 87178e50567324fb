"""The methods of a tokenizer that work on a chat."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

from tokplay_core.errors import TokplayError
from tokplay_core.tokenizer.texts import TextMethods


class Chat(TypedDict):
    text: str
    ids: list[int]


class ChatMethods(TextMethods):
    def chat(
        self,
        messages: Sequence[Mapping[str, Any]],
        *,
        tools: Sequence[Mapping[str, Any]] | None = None,
        add_generation_prompt: bool = True,
    ) -> Chat:
        if not self.settings.get("chat_template"):
            raise TokplayError(
                "This tokenizer has no chat template. Choose an instruction-tuned model's, or add "
                "its tokenizer_config.json or chat_template.jinja."
            )
        from tokplay_core.chat.render import (
            render_chat,  # In the browser, jinja2 is fetched on first use.
        )

        text = render_chat(self.settings, messages, tools, add_generation_prompt)
        return {"text": text, "ids": self.encoding(text, add_special_tokens=False).ids.tolist()}
