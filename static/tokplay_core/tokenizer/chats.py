"""The methods of a tokenizer that work on a chat."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NotRequired, TypedDict

from tokplay_core.errors import TokplayError
from tokplay_core.tokenizer.texts import TextMethods


class Chat(TypedDict):
    text: str
    ids: list[int]
    assistant_masks: NotRequired[list[int]]
    warnings: NotRequired[list[str]]


class ChatMethods(TextMethods):
    def chat(
        self,
        /,
        messages: Sequence[Mapping[str, Any]],
        *,
        tools: Sequence[Mapping[str, Any]] | None = None,
        documents: Sequence[Mapping[str, Any]] | None = None,
        chat_template: str | None = None,
        add_generation_prompt: bool | None = None,
        continue_final_message: bool | str = False,
        return_assistant_tokens_mask: bool = False,
        **variables: Any,
    ) -> Chat:
        """The prompt that transformers' `apply_chat_template` makes of the messages.

        The generation prompt is added unless it is turned off or the last message is continued.

        >>> messages = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Yes?"}]
        >>> chat = smollm2.chat(messages, return_assistant_tokens_mask=True)
        >>> smollm2.decode(n for n, trained in zip(chat["ids"], chat["assistant_masks"]) if trained)
        'Yes?<|im_end|>'
        """
        # In the browser, jinja2 is fetched on first use.
        from tokplay_core.chat.messages import Conversation
        from tokplay_core.chat.prompt import Prompt

        if continue_final_message and (add_generation_prompt or return_assistant_tokens_mask):
            other = (
                "add_generation_prompt" if add_generation_prompt else "return_assistant_tokens_mask"
            )
            raise TokplayError(
                f"continue_final_message and {other} cannot both be on. Turn one of them off."
            )
        if add_generation_prompt is None:
            add_generation_prompt = not continue_final_message
        key = continue_final_message if isinstance(continue_final_message, str) else "content"
        prompt = Prompt(
            self,
            Conversation(messages, tools, documents, variables),
            chat_template=chat_template,
            add_generation_prompt=add_generation_prompt,
            continued=key if continue_final_message else None,
            may_sanitize=not return_assistant_tokens_mask,  # As in transformers.
        )
        chat: Chat = {"text": prompt.text, "ids": prompt.encoding.ids.tolist()}
        if return_assistant_tokens_mask:
            chat["assistant_masks"] = prompt.loss_mask
        if prompt.losses:
            chat["warnings"] = prompt.warnings
        return chat
