"""The keywords of `chat()` that are not its options. Only a template's variables belong there."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from tokplay_core.errors import TokplayError
from tokplay_core.spelling import did_you_mean

_OPTIONS = (
    *("messages", "tools", "documents", "chat_template", "add_generation_prompt"),
    *("continue_final_message", "return_assistant_tokens_mask", "sanitize_control_tokens"),
)
_WHOLE = 'A chat is never cut or padded. Compare len(chat["ids"]) with your limit, or slice it.'
_BOTH = 'The result is always a dict, with the prompt under "text" and a list under "ids".'
# The rest of apply_chat_template's: the values with which each changes nothing, and the advice.
_NOT_OFFERED: dict[str, tuple[tuple[object, ...], str]] = {
    "conversation": ((), "Give the messages first, or as messages."),
    "tokenize": ((True,), _BOTH),
    "return_dict": ((True,), _BOTH),
    "return_tensors": ((None,), _BOTH),
    "padding": ((False, None, "do_not_pad"), _WHOLE),
    "truncation": ((False, None, "do_not_truncate"), _WHOLE),
    "max_length": ((None,), _WHOLE),
    "tokenizer_kwargs": ((None, {}), 'To encode otherwise, pass chat["text"] to encode.'),
    "processor_kwargs": ((None, {}), "Give each as a keyword of its own: do_pan_and_scan=True."),
}
_NEAR_MISS = 0.8


def template_variables(keywords: Mapping[str, Any]) -> dict[str, Any]:
    """`keywords` without those of transformers, which are refused unless they ask for nothing."""
    for name, (harmless, advice) in _NOT_OFFERED.items():
        if name in keywords and keywords[name] not in harmless:
            raise TokplayError(f"chat() does not take {name} as transformers does. {advice}")
    return {name: value for name, value in keywords.items() if name not in _NOT_OFFERED}


def refuse_near_misses(unread: Iterable[str]) -> None:
    for name in unread:
        if hint := did_you_mean(name, [*_OPTIONS, *_NOT_OFFERED], likeness=_NEAR_MISS):
            raise TokplayError(
                f'"{name}" is not an option of chat(), and the template does not read it.{hint}'
            )
