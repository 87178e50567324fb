"""What the assistant writes, for a template that does not mark it with `{% generation %}`."""

from __future__ import annotations

import re

from tokplay_core.chat.content import shared_length
from tokplay_core.chat.frames import Frame
from tokplay_core.chat.losses import name_messages
from tokplay_core.chat.messages import Objects, role_of
from tokplay_core.chat.render import Rendering
from tokplay_core.chat.turns import Turn
from tokplay_core.errors import TokplayError

_ADD_MARKS = (
    "Put {% generation %} and {% endgeneration %} around the assistant's part of the template."
)


class NoMaskError(TokplayError):
    def __init__(self, reason: str, fix: str = _ADD_MARKS) -> None:
        super().__init__(f"The loss mask cannot be derived: {reason}. {fix}")


def derive_replies(rendering: Rendering, messages: Objects, frame: Frame | None) -> list[Turn]:
    """The assistant's turns, without their headers or what follows their end-of-turn tokens."""
    roles = list(map(role_of, messages))
    if frame is None:
        raise NoMaskError("this template does not write each message as a turn of its own")
    if frame.header_after_tool is None and "tool" in roles:
        raise NoMaskError("this template writes what tools answer inside the assistant's turn")
    replies: list[Turn] = []
    unseen = {number for number, role in enumerate(roles) if role == "assistant"}
    for number, start, end in rendering.turns:
        text = rendering.text[start:end]
        if roles[number] != "assistant" or text.isspace():
            continue
        if number in unseen:
            unseen.remove(number)
            previous = roles[number - 1] if number else None
            skipped = _header_length(text, frame, previous, "tool_calls" in messages[number])
            if skipped is None:
                raise NoMaskError(f"message {number + 1} does not open with the usual header")
            start, text = start + skipped, text[skipped:]
        text = _without_ending(text, frame, is_last=number == len(messages) - 1)
        if text:
            replies.append(Turn(number, start, start + len(text)))
    if spoken := [number for number in sorted(unseen) if messages[number].get("content")]:
        raise NoMaskError(f"this template writes no turn for {name_messages(spoken)}")
    return replies


def _header_length(text: str, frame: Frame, previous: str | None, calls: bool) -> int | None:
    headers = [frame.header]
    if previous == "tool":
        headers = sorted([frame.header, frame.header_after_tool or ""], key=len, reverse=True)
    for header in headers:
        core = header.strip()
        at = text.find(core)
        # Before the first turn's header may stand a start token or a default system prompt.
        if at >= 0 and (previous is None or not text[:at].strip()):
            end, space = at + len(core), header[len(header.rstrip()) :] if core else ""
            return end + shared_length(space, text[end : end + len(space)])
    if calls and (tags := re.match(r"(?s).*[>\]\n]", text[: shared_length(frame.header, text)])):
        return tags.end()  # The header's last tag opens a plain answer, and a call has another.
    return 0 if previous == "assistant" else None


def _without_ending(text: str, frame: Frame, *, is_last: bool) -> str:
    text = text.rstrip()
    if is_last and frame.header.strip():  # Some templates add the generation prompt in the loop.
        text = text.removesuffix(frame.header.strip()).rstrip()
    return text.removesuffix(frame.trailer)
