"""Finds the messages' own words in a rendered prompt.

Searching would take the header "user" for a message that says "user". So the chat is rendered again
with marks around each text, and the marks are believed if the prompt is otherwise the same.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from tokplay_core.chat.messages import REASONING_KEYS, Message, Objects
from tokplay_core.chat.turns import Span

_TEXT_KEYS = (*REASONING_KEYS, "content", "value")
# Unicode sets these characters aside for a program's inner use.
_OPEN, _CLOSE, _END = "\ufdd0", "\ufdd1", "\ufdd2"
_MARK = re.compile(f"([{_OPEN}{_CLOSE}])([0-9]+){_END}")


class Passage(NamedTuple):
    """One text of a message, and where the prompt has it."""

    message: int
    is_reasoning: bool
    text: str
    spans: list[Span]


def find_passages(
    prompt: str,
    messages: Objects,
    extents: dict[int, Span],
    render: Callable[[Objects], str | None],
) -> tuple[list[Passage], bool]:
    """The passages, and whether their spans are exact. `extents` are the messages' turns."""
    for trimmed in (False, True):  # A mark outside a text's spaces keeps a template from trimming.
        marked, passages = _mark(messages, trimmed=trimmed)
        copy = render(marked)
        if copy is not None and _MARK.sub("", copy) == prompt and _END not in prompt:
            _place_by_marks(copy, prompt, passages)
            return passages, True
    _place_by_search(prompt, passages, extents)
    return passages, False


def _mark(messages: Objects, *, trimmed: bool) -> tuple[list[Message], list[Passage]]:
    passages: list[Passage] = []

    def mark(value: Any, message: int, is_reasoning: bool) -> Any:
        if isinstance(value, list):
            return [mark(part, message, is_reasoning) for part in value]
        if isinstance(value, dict) and isinstance(value.get("text"), str):
            return {**value, "text": mark(value["text"], message, is_reasoning)}
        if not isinstance(value, str) or not (text := value.strip() if trimmed else value):
            return value
        number = len(passages)
        passages.append(Passage(message, is_reasoning, text, []))
        return value.replace(text, f"{_OPEN}{number}{_END}{text}{_CLOSE}{number}{_END}", 1)

    marked = [dict(message) for message in messages]
    for number, message in enumerate(marked):
        for key in _TEXT_KEYS:
            if key in message:
                message[key] = mark(message[key], number, key in REASONING_KEYS)
    return marked, passages


def _place_by_marks(copy: str, prompt: str, passages: list[Passage]) -> None:
    """A template that keeps only one end of a text, as after its reasoning, keeps one mark."""
    marks = []
    removed = 0
    for match in _MARK.finditer(copy):
        marks.append((match[1], int(match[2]), match.start() - removed))
        removed += len(match[0])
    while marks:
        kind, number, at = marks.pop()
        if number >= len(passages):
            continue
        text = passages[number].text
        if kind == _OPEN:
            start, end = at, at + shared_length(prompt[at : at + len(text)], text)
        elif marks and marks[-1][:2] == (_OPEN, number):
            start, end = marks.pop()[2], at
        else:
            start, end = (
                at - shared_length(prompt[max(0, at - len(text)) : at][::-1], text[::-1]),
                at,
            )
        if start < end:
            passages[number].spans.append((start, end))


def shared_length(first: Sequence[object], second: Sequence[object]) -> int:
    """Of the start that both have."""
    pairs = enumerate(zip(first, second, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(first), len(second)))


def _place_by_search(prompt: str, passages: list[Passage], extents: dict[int, Span]) -> None:
    """Each text is looked for in its own turn: whole, as JSON, or without its reasoning."""
    for passage in passages:
        first, last = extents.get(passage.message, (0, len(prompt)))
        escaped = (json.dumps(passage.text, ensure_ascii=only)[1:-1] for only in (False, True))
        for text in (passage.text, *escaped, passage.text.rpartition("</think>")[2].strip()):
            if text and (start := prompt.rfind(text, first, last)) >= 0:
                passage.spans.append((start, start + len(text)))
                break
