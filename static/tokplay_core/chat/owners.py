"""Which message each of a prompt's tokens belongs to."""

from __future__ import annotations

from tokplay_core.chat.content import Passage
from tokplay_core.chat.frames import Frame
from tokplay_core.chat.positions import token_at
from tokplay_core.chat.render import Rendering
from tokplay_core.chat.turns import Turn
from tokplay_core.encoding import Encoding


def find_owners(
    rendering: Rendering,
    encoding: Encoding,
    passages: list[Passage],
    frame: Frame | None,
    first_role: str,
) -> list[int | None]:
    """For each token, the message whose turn holds it."""
    owners: list[int | None] = [None] * len(encoding)
    spoken = [Turn(passage.message, *span) for passage in passages for span in passage.spans]
    turns = rendering.turns
    if turns and frame:
        turns = _own_turns(rendering, spoken, frame, first_role)
    # A text wins over the turn, since a system prompt may be folded into the user's.
    for number, start, end in (*turns, *spoken):
        first, last = token_at(encoding, start), token_at(encoding, end - 1) + 1
        owners[first:last] = [number] * len(owners[first:last])
    return owners


def _own_turns(
    rendering: Rendering, spoken: list[Turn], frame: Frame, first_role: str
) -> list[Turn]:
    """The turns, with a system prompt's frame, and without a default one or a last header."""
    text, turns = rendering.text, rendering.turns.copy()
    header, last = frame.header.strip(), turns[-1]
    if header and text[last.start : last.end].rstrip().endswith(header):
        turns[-1] = last._replace(end=text.rindex(header, last.start, last.end))
    first = turns[0]
    words = min((turn for turn in spoken if turn.message == 0), default=None)
    if words and words.end <= first.start:
        return [Turn(0, 0, first.start), *turns]
    if words and first.message == 0 and first_role == "user":
        at = text.rfind(frame.user_header, first.start, words.start)
        turns[0] = first._replace(start=max(at, first.start))
    return turns
