"""Compare the core's chats with a reference's: the prompt, and its ids."""

from collections.abc import Sequence
from itertools import product
from typing import Any

from tokplay.references.base import LibraryError, Reference, library_errors
from tokplay.verification.compare import MismatchError, describe
from tokplay_core.api.tokenizer import Tokenizer
from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError
from tokplay_core.vision.processors import rule_of

_TOOL = {
    "type": "function",
    "function": {
        "name": "weather",
        "description": "Today's <weather> in a town, in °C",
        "parameters": {
            "type": "object",
            "properties": {"town": {"type": "string", "description": "Its name"}},
            "required": ["town"],
        },
    },
}
_CALL = {"type": "function", "function": {"name": "weather", "arguments": {"town": "ಮೈಸೂರು"}}}


def _conversations(added_tokens: Sequence[str]) -> list[list[dict[str, Any]]]:
    def turns(*pairs: tuple[str, str]) -> list[dict[str, Any]]:
        return [{"role": role, "content": content} for role, content in pairs]

    markers = " x".join(dict.fromkeys([*added_tokens[:4], *added_tokens[-3:]]))
    call = {"role": "assistant", "content": "", "tool_calls": [_CALL]}
    return [
        turns(("system", " Be brief. "), ("user", "ನಮಸ್ಕಾರ {{ 1 + 1 }}\r\n")),
        turns(("user", "Hi"), ("assistant", "Hello 🙂"), ("user", f"Say {markers}.")),
        [*turns(("user", "Is it warm?")), call, *turns(("tool", "24"))],
        [*turns(("user", "Is it cold?")), call | {"reasoning_content": "Look.", "name": None}],
    ]


def check_chats(tokenizer: Codec, reference: Reference) -> int:
    """Return how many chats were compared. One that the template refuses has no right answer."""
    if not tokenizer.settings.get("chat_template"):
        return 0
    compared = 0
    added_tokens = reference.added_tokens()
    if "processor" in (pictures := tokenizer.settings.get("pictures", {})):
        # With no picture for it, a placeholder is refused, as the processor refuses it.
        placeholder = rule_of(pictures).placeholder
        added_tokens = [token for token in added_tokens if token != placeholder]
    conversations = _conversations(added_tokens)
    for messages, with_tools in product(conversations, (False, True)):
        options: Any = {"tools": [_TOOL] if with_tools else None}
        options["add_generation_prompt"] = with_tools or len(messages) < 3
        try:
            # A template may write the time, so a difference counts only if it comes twice.
            difference = _difference(tokenizer, reference, messages, options)
            difference = difference and _difference(tokenizer, reference, messages, options)
        except LibraryError:
            continue
        if difference:
            raise MismatchError(
                f"tokplay differs from {reference.library} on the chat {messages!r}"
                f"{', with a tool' if with_tools else ''}.\n{difference}"
            )
        compared += 1
    return compared


def _difference(
    tokenizer: Codec, reference: Reference, messages: list[dict[str, Any]], options: Any
) -> str | None:
    from tokplay_core.chat.memory import OverBudgetError
    from tokplay_core.chat.sandbox import RaisedError

    found: Any = None
    try:
        found = Tokenizer(tokenizer).chat(messages, **options)
    except TokplayError as error:
        # The library has no limits, so a template that passed ours must not run in it.
        if isinstance(error.__context__, OverBudgetError | RaisedError):
            raise LibraryError(str(error)) from error
        refusal = f"  tokplay refuses it: {error}"
    with library_errors(f"{reference.library} cannot render this chat"):
        expected = reference.chat(messages, **options)
    if found is None:
        return refusal
    for key, theirs in expected.items():
        if (ours := found[key]) != theirs:
            return describe(key, ours, theirs, reference.library)
    return None
