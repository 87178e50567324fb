"""A chat template, chosen and rendered as transformers does it. Imports jinja2: load late."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from jinja2 import TemplateSyntaxError

from tokplay_core.chat.failures import TemplateFailedError, explain_failure
from tokplay_core.chat.hooks import BUDGET, RECORDER
from tokplay_core.chat.memory import Budget
from tokplay_core.chat.messages import REASONING_KEYS, Conversation, Message, tidy
from tokplay_core.chat.parts import has_pictures
from tokplay_core.chat.sandbox import Program, RaisedError, compile_template
from tokplay_core.chat.support import template_advice
from tokplay_core.chat.turns import Recorder, Span, Turn
from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError
from tokplay_core.export.schema import Settings
from tokplay_core.limits import MAX_TEXT_CHARACTERS

MAX_TEMPLATE_CHARACTERS = 200_000

# transformers' own, since a template that measures or alters the text must see the same.
_CUT_HERE = "CONTINUE_FINAL_MESSAGE_TAG "


class Rendering(NamedTuple):
    text: str
    turns: list[Turn]
    generated: list[Span]
    pictures: Sequence[Span] = ()

    def rewritten(self, text: str, moved: Callable[[int], int]) -> Rendering:
        """`moved` takes a place in the old text to its place in the new one."""
        turns = [Turn(number, moved(start), moved(end)) for number, start, end in self.turns]
        return Rendering(text, turns, [(moved(a), moved(b)) for a, b in self.generated])


def choose_template(tokenizer: Codec, given: str | None, chat: Conversation) -> str:
    """The source of the template that `given` names or is, else of the tokenizer's own."""
    own = tokenizer.settings.get("chat_template")
    if has_pictures(chat.messages):
        own = tokenizer.settings.get("picture_chat_template", own)
    if given is not None and not isinstance(given, str):
        raise TokplayError("chat_template must be a template's name or its text.")
    if own and isinstance(own, dict) and "{" not in (given or ""):
        name = given or ("tool_use" if chat.tools is not None and "tool_use" in own else "default")
        if name not in own:
            lack = f'none named "{given}"' if given else "no default"
            raise TokplayError(
                f"This tokenizer has the chat templates {', '.join(sorted(own))}, and {lack}. "
                "Name one of them as chat_template."
            )
        return own[name]
    if given is None and not own:
        raise TokplayError(f"This tokenizer has no chat template. {template_advice(tokenizer)}")
    return str(own) if given is None else given


def token_variables(settings: Settings) -> dict[str, Any]:
    """`bos_token` and its like. A bare tokenizer file has only its roles to give."""
    roles = {f"{role}_token": token for role, token in settings.get("roles", {}).items()}
    return settings.get("chat_variables", roles)


def compiled(source: str) -> Program:
    if len(source) > MAX_TEMPLATE_CHARACTERS:
        raise TemplateFailedError(
            f"The chat template has {len(source):,} characters, and the limit is "
            f"{MAX_TEMPLATE_CHARACTERS:,}. Check that it is the right file."
        )
    try:
        return compile_template(source)
    except TemplateSyntaxError as error:
        message = f"The chat template has an error on line {error.lineno}: {error.message}"
        raise TemplateFailedError(message, error.lineno) from None
    except (SyntaxError, RecursionError, ValueError) as error:  # From compiling Jinja's Python.
        reason = getattr(error, "msg", error)
        raise TemplateFailedError(f"The chat template cannot be compiled: {reason}.") from None


def render(
    source: str,
    chat: Conversation,
    *,
    add_generation_prompt: bool = False,
    continued: str | None = None,
    skipped_tidying: Sequence[str] = (),
) -> Rendering:
    """`continued` is the key of the last message's text that is to end the prompt, left open."""
    messages = [tidy(message, skipped_tidying) for message in chat.messages]
    open_text = _tag_open_end(source, messages[-1], continued) if continued else ""
    context = {
        **chat.variables,
        "tools": chat.tools,
        "documents": chat.documents,
        "add_generation_prompt": add_generation_prompt,
    }
    program, recorder = compiled(source), Recorder(messages)
    try:
        text = _run(program, context, messages, recorder)
    except Exception as error:  # A template is a program, and can fail in any of Python's ways.

        def runs(mended: list[Message]) -> bool:
            try:
                _run(program, context, mended, Recorder(mended))
            except Exception:
                return False
            return True

        raise explain_failure(error, messages, recorder.current, runs) from None
    if not continued:
        return Rendering(text, recorder.turns, recorder.generated)
    text = _cut_at_tag(text, open_text)
    turns = [
        turn._replace(end=min(turn.end, len(text)))
        for turn in recorder.turns
        if turn.start < len(text)
    ]
    return Rendering(text, turns, [])


def _run(
    program: Program, context: dict[str, Any], messages: list[Message], recorder: Recorder
) -> str:
    chunks = []
    state = {"messages": messages, BUDGET: Budget(), RECORDER: recorder}
    for chunk in program.template.generate(context | state):
        if chunk:
            chunks.append(chunk)
        recorder.wrote(chunk)
        if recorder.length > MAX_TEXT_CHARACTERS:
            raise RaisedError(
                f"The chat template wrote more than {MAX_TEXT_CHARACTERS:,} characters. "
                "Shorten the chat, or fix the template's loop."
            )
    return "".join(chunks)


def _tag_open_end(source: str, message: Message, key: str) -> str:
    """Put a tag after the text that is to be continued, and return that text."""
    value = message.get(key)
    keys = [key]
    if key in REASONING_KEYS:
        keys = [alias for alias in REASONING_KEYS if message.get(alias) == value]
    if value is not None and not any(alias in source for alias in keys):
        raise TokplayError(f'continue_final_message: this template does not read "{key}".')
    if isinstance(value, str):
        message.update(dict.fromkeys(keys, value + _CUT_HERE))
        return value
    parts = list(value) if isinstance(value, list | tuple) else []
    for number, part in reversed(list(enumerate(parts))):
        if isinstance(part, dict) and isinstance(text := part.get("text"), str):
            parts[number] = {**part, "text": text + _CUT_HERE}
            message[key] = parts
            return text
    raise TokplayError(f'continue_final_message: the last message has no text under "{key}".')


def _cut_at_tag(text: str, open_text: str) -> str:
    at = text.rfind(_CUT_HERE.strip())
    if at < 0 or open_text.strip() not in text:
        raise TokplayError(
            "continue_final_message: this template drops or changes the last message's text, so "
            "it cannot be continued."
        )
    # A template that trimmed the tag's space would have trimmed the message's too.
    return text[:at] if text.startswith(_CUT_HERE, at) else text[:at].rstrip()
