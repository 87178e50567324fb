"""Pictures in a prompt. The template writes a placeholder, and the processor's rule expands it."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from itertools import count
from typing import Any

from tokplay_core.chat.messages import Conversation, Objects
from tokplay_core.chat.parts import (
    Part,
    has_pictures,
    is_picture,
    naming_picture,
    parts_of,
    refuse_media,
)
from tokplay_core.chat.render import Rendering
from tokplay_core.chat.turns import Span
from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError
from tokplay_core.limits import MAX_TEXT_CHARACTERS
from tokplay_core.vision.layout import Layout, Rule, Size
from tokplay_core.vision.pictures import UnknownSizeError, size_of
from tokplay_core.vision.processors import rule_of

_ANY_SIZE = Size(1, 1)


class Pictures:
    """`messages` are the chat's, with each picture as a part that holds only its size."""

    def __init__(self, tokenizer: Codec, chat: Conversation) -> None:
        for number, message in enumerate(chat.messages, 1):
            refuse_media(message, number)
        self.messages = chat.messages
        self.rule: Rule | None = None
        self._layouts: dict[Size, Layout] = {}
        setting = tokenizer.settings.get("pictures")
        if has_pictures(chat.messages):
            self.rule = rule = rule_of(setting, chat.variables)
            _require_tokens(tokenizer, rule)
            self.messages = list(self._measured(rule, chat))
        elif setting and "processor" in setting:
            self.rule = rule_of(setting)

    def layouts(self, messages: Objects) -> list[Layout]:
        parts = (part for message in messages for part in parts_of(message) if is_picture(part))
        return [self._layouts[Size(part["width"], part["height"])] for part in parts]

    def expand(self, rendering: Rendering, messages: Objects) -> Rendering:
        if self.rule is None:
            return rendering
        placeholder, layouts = self.rule.placeholder, self.layouts(messages)
        first, *rest = rendering.text.split(placeholder)
        if len(rest) != len(layouts):
            raise _out_of_step(placeholder, len(rest), len(layouts))
        pieces, spans = [first], list[Span]()
        old_ends, growths = [], [0]
        length = len(first)
        for layout, after in zip(layouts, rest, strict=True):
            spelt = self.rule.spell(layout)
            pieces += [spelt, after]
            spans.append((length, length + len(spelt)))
            old_ends.append(length - growths[-1] + len(placeholder))
            growths.append(growths[-1] + len(spelt) - len(placeholder))
            length += len(spelt) + len(after)
            if length > MAX_TEXT_CHARACTERS:
                raise TokplayError(
                    f"With its pictures' tokens, the prompt has over {MAX_TEXT_CHARACTERS:,} "
                    "characters, which is the limit. Use fewer or smaller pictures."
                )
        moved = rendering.rewritten(
            "".join(pieces), lambda at: at + growths[bisect_right(old_ends, at)]
        )
        return moved._replace(pictures=spans)

    def _measured(self, rule: Rule, chat: Conversation) -> Iterator[Mapping[str, Any]]:
        numbers = count(1)
        for number, message in enumerate(chat.messages, 1):
            parts = list(map(_without_nulls, parts_of(message)))
            for at, part in enumerate(parts):
                if is_picture(part):
                    with naming_picture(next(numbers), number):
                        parts[at] = self._measure(rule, part)
            yield {**message, "content": parts} if parts else message

    def _measure(self, rule: Rule, part: Part) -> Part:
        try:
            size = size_of(part)
        except UnknownSizeError:
            if not rule.is_fixed:
                raise
            size = _ANY_SIZE
        if size not in self._layouts:
            self._layouts[size] = rule.lay_out(size)
        return {"type": "image", **size._asdict()}


def _without_nulls(part: Any) -> Any:
    """Qwen's template takes a text part with "image": null, as Parquet gives it, for a picture."""
    if not isinstance(part, Mapping):
        return part
    return {key: value for key, value in part.items() if value is not None}


def _require_tokens(tokenizer: Codec, rule: Rule) -> None:
    for token in (rule.token, rule.placeholder):
        if tokenizer.token_to_id(token) is None:
            raise TokplayError(
                f"The model's processor writes {token} for a picture, and this tokenizer has no "
                "such token. Use the tokenizer and the config files of one model."
            )


def _out_of_step(placeholder: str, written: int, given: int) -> TokplayError:
    counts = f"The chat has {given:,} picture(s), and its prompt has {written:,} {placeholder}."
    if written > given:
        return TokplayError(
            f"{counts} The model's processor refuses that too. Take {placeholder} out of the "
            'text, and give each picture as a part: {"type": "image", "width": 640, "height": 480}.'
        )
    return TokplayError(
        f"{counts} The template may take pictures only from the user, or none. Move them to a "
        "user's message, or use the model's own template."
    )
