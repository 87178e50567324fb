"""A template's failure in words: its line, the message that caused it, and what to change."""

from __future__ import annotations

from collections.abc import Callable

from tokplay_core.chat.memory import OverBudgetError
from tokplay_core.chat.messages import Message, role_of
from tokplay_core.chat.sandbox import RaisedError
from tokplay_core.errors import TokplayError


class TemplateFailedError(TokplayError):
    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


def explain_failure(
    error: Exception,
    messages: list[Message],
    current: int | None,
    runs: Callable[[list[Message]], bool],
) -> TemplateFailedError:
    """`current` is the message that the template's loop was at. `runs` tries other messages."""
    line, trace = None, error.__traceback__
    while trace:  # Importing `traceback` would add 100 kB to every visitor's download.
        line = trace.tb_lineno if trace.tb_frame.f_code.co_filename == "<template>" else line
        trace = trace.tb_next
    if isinstance(error, RaisedError) and str(error):
        return TemplateFailedError(str(error), line)
    failed = f"The chat template failed{f' on line {line}' if line else ''}"
    reason = (str(error) or type(error).__name__).rstrip(".")
    if isinstance(error, OverBudgetError | RecursionError):
        return TemplateFailedError(f"{failed}: {reason}.", line)
    culprit, advice = _diagnose(messages, current, runs)
    if culprit is not None:
        failed += f", at message {culprit + 1} ({role_of(messages[culprit]) or 'no role'})"
    return TemplateFailedError(f"{failed}: {reason}. {advice}".rstrip(), line)


def _diagnose(
    messages: list[Message], current: int | None, runs: Callable[[list[Message]], bool]
) -> tuple[int | None, str]:
    """Content is at fault if the template runs once all of it has another form."""
    for content in ("text", [{"type": "text", "text": "text"}]):
        suspects = [
            n for n, m in enumerate(messages) if type(m.get("content")) is not type(content)
        ]
        mended = messages.copy()
        for number in suspects:
            mended[number] = {**messages[number], "content": content}
        if suspects and runs(mended):
            culprit = current if current is not None and current in suspects else suspects[0]
            state = "in another form" if "content" in messages[culprit] else "null or missing"
            form = '"…"' if content == "text" else '[{"type": "text", "text": "…"}]'
            return culprit, f'This template needs "content": {form}, and here it is {state}.'
    if current is not None and messages[current].get("tool_calls"):
        return current, "Some templates take a call's arguments as an object, others as a string."
    return current, ""
