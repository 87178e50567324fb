"""Which message a template was working on as it wrote each part of the prompt.

Nearly every template is a loop over the messages. Its loops are made to report their current
item, so one rendering tells where each turn lies, even if earlier turns are rewritten.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from tokplay_core.chat.messages import Message

Span = tuple[int, int]


class Turn(NamedTuple):
    message: int
    start: int
    end: int


class Recorder:
    def __init__(self, messages: Sequence[Message]) -> None:
        self.length = 0
        self.turns: list[Turn] = []
        self.generated: list[Span] = []
        self._numbers: dict[int, int | None] = {id(m): n for n, m in enumerate(messages)}
        # Gemma 4 keeps what tools answered inside the assistant's message.
        for message in messages:
            if isinstance(responses := message.get("tool_responses"), list):
                self._numbers.update((id(item), None) for item in responses if type(item) is dict)
        self._open: list[int | None] = [None]

    @property
    def current(self) -> int | None:
        return self._open[-1]

    def begin_loop(self) -> None:
        self._open.append(self.current)

    def next_item(self, item: object, indexed: object = None) -> None:
        """`indexed` is the list that the loop's body looks `item` up in, if any."""
        if isinstance(indexed, list) and isinstance(item, int) and 0 <= item < len(indexed):
            item = indexed[item]
        outer = self._open[-2]
        number = self._numbers.get(id(item), outer)
        # An inner loop that looks back, as for a tool's name, is still writing the outer turn.
        looks_back = outer is not None and number is not None and number < outer
        self._open[-1] = outer if looks_back else number

    def end_loop(self) -> None:
        self._open.pop()

    def wrote(self, chunk: str) -> None:
        start, number = self.length, self._open[-1]
        self.length += len(chunk)
        if number is None or not chunk:
            return
        if self.turns and self.turns[-1].message == number and self.turns[-1].end == start:
            start = self.turns.pop().start
        self.turns.append(Turn(number, start, self.length))

    def will_generate(self, text: str) -> None:
        self.generated.append((self.length, self.length + len(text)))
