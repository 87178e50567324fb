"""Finds the messages' own words in a rendered prompt.

Searching would take the header "user" for a message that says "user". So the chat is rendered again
with marks around each text, and the marks are believed if the prompt is otherwise the same.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from tokplay_core.encoding import Encoding

Message = dict[str, Any]
Span = tuple[int, int]

_TEXT_KEYS = ("reasoning_content", "thinking", "reasoning", "content")
# Unicode sets these characters aside for a program's inner use.
_OPEN, _CLOSE, _END = "\ufdd0", "\ufdd1", "\ufdd2"
_MARK = re.compile(f"([{_OPEN}{_CLOSE}])([0-9]+){_END}")


def content_spans(
    prompt: str, messages: list[Message], render: Callable[[list[Message]], str | None]
) -> tuple[list[Span], bool]:
    """The spans in order, and whether they are exact."""
    for trimmed in (False, True):  # A mark outside a text's spaces keeps a template from trimming.
        marked, texts = _mark(messages, trimmed=trimmed)
        copy = render(marked)
        if copy is not None and _MARK.sub("", copy) == prompt and _END not in prompt:
            return _between_marks(copy, prompt, texts), True
    return _search(prompt, texts), False


def token_ranges(columns: Encoding, spans: list[Span]) -> list[list[int]]:
    """From and to, for each run of tokens that hold any character of the spans."""
    ranges: list[list[int]] = []
    remaining = iter(spans)
    span = next(remaining, None)
    for index, (start, end) in enumerate(zip(columns.starts, columns.ends, strict=True)):
        while span and span[1] <= start:
            span = next(remaining, None)
        if span and end > span[0]:
            if ranges and ranges[-1][1] == index:
                ranges[-1][1] += 1
            else:
                ranges.append([index, index + 1])
    return ranges


def _mark(messages: list[Message], *, trimmed: bool) -> tuple[list[Message], list[str]]:
    texts: list[str] = []

    def mark(value: Any) -> Any:
        if isinstance(value, list):
            return [
                {**part, "text": mark(part["text"])} if _is_text_part(part) else part
                for part in value
            ]
        if not isinstance(value, str) or not (text := value.strip() if trimmed else value):
            return value
        number = len(texts)
        texts.append(text)
        return value.replace(text, f"{_OPEN}{number}{_END}{text}{_CLOSE}{number}{_END}", 1)

    marked = [
        {**message, **{key: mark(message[key]) for key in _TEXT_KEYS if key in message}}
        for message in messages
    ]
    return marked, texts


def _is_text_part(part: Any) -> bool:
    return isinstance(part, dict) and isinstance(part.get("text"), str)


def _between_marks(copy: str, prompt: str, texts: list[str]) -> list[Span]:
    """A template that keeps only one end of a text, as after its reasoning, keeps one mark."""
    marks = []
    removed = 0
    for match in _MARK.finditer(copy):
        marks.append((match[1], int(match[2]), match.start() - removed))
        removed += len(match[0])
    spans = []
    while marks:
        kind, number, at = marks.pop()
        text = texts[number]
        if kind == _OPEN:
            spans.append((at, at + _agreement(prompt[at : at + len(text)], text)))
        elif marks and marks[-1][:2] == (_OPEN, number):
            spans.append((marks.pop()[2], at))
        else:
            spans.append(
                (at - _agreement(prompt[max(0, at - len(text)) : at][::-1], text[::-1]), at)
            )
    return sorted(span for span in spans if span[0] < span[1])


def _agreement(first: str, second: str) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(first), len(second)))


def _search(prompt: str, texts: list[str]) -> list[Span]:
    spans = [(0, 0)]
    for text in texts:
        if (start := prompt.find(text, spans[-1][1])) >= 0:
            spans.append((start, start + len(text)))
    return spans[1:]
