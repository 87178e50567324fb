"""Finds the messages' own words in a rendered prompt.

Searching would take the header "user" for a message that says "user". So the chat is rendered again
with marks around each text, and the marks are believed if the prompt is otherwise the same.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any, NamedTuple

from tokplay_core.chat.messages import REASONING_KEYS, Message, Objects
from tokplay_core.chat.turns import Span

_TEXT_KEYS = (*REASONING_KEYS, "content", "value")
_NOT_PLAIN_KEYS = frozenset(("tool_calls", "value", *REASONING_KEYS))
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


def find_plainly(prompt: str, messages: Objects) -> list[Span] | None:
    """A place for each message's trimmed text, if all are only text and stand there in order."""
    spans, end = [], 0
    for message in messages:
        content = message.get("content")
        if not isinstance(content, str) or not _NOT_PLAIN_KEYS.isdisjoint(message):
            return None
        if (start := prompt.find(words := content.strip(), end)) < 0:
            return None
        end = start + len(words)
        spans.append((start, end))
    return spans


def are_certain(prompt: str, messages: Objects, spans: list[Span]) -> bool:
    """Whether the texts have nothing to trim, and no other place than `find_plainly` gave."""
    edges = [0, *chain.from_iterable(spans), len(prompt)]
    around = _END.join({prompt[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True)})
    for message, (start, end) in zip(messages, spans, strict=True):
        text = message["content"]
        overlaps = prompt.find(text, start + 1, end + len(text) - 1) >= 0
        if len(text) != end - start or overlaps or text in around:
            return False
    return True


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
    if first == second:
        return len(first)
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
