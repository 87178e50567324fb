"""The parts of a message that are not text: pictures are found, and video and audio refused."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from tokplay_core.errors import TokplayError
from tokplay_core.vision.pictures import SOURCE_KEYS

Part = Mapping[str, Any]

_PICTURE_TYPES = ("image", "image_url", "input_image")
_MEDIA = {
    "video": ("video", "video_url", "input_video"),
    "audio": ("audio", "audio_url", "input_audio"),
}
# Where a picture goes in the text, in the datasets of LLaVA and LLaMA-Factory.
_MARK = "<image>"
_MEDIA_FILE = re.compile(
    r"data:|https?://|\S{200}"
    r"|.*\.(png|jpe?g|webp|gif|tiff?|avif|heic|bmp|mp[34]|avi|mkv|mov|webm|wav|flac|ogg|m4a)\s*$",
    re.IGNORECASE,
)


def is_picture(part: object) -> bool:
    return _has_type(part, _PICTURE_TYPES)


def has_pictures(messages: Sequence[Mapping[str, Any]]) -> bool:
    return any(is_picture(part) for message in messages for part in parts_of(message))


def parts_of(message: Mapping[str, Any]) -> list[Any]:
    content = message.get("content")
    return list(content) if isinstance(content, list | tuple) else []


def with_parts(message: Mapping[str, Any]) -> dict[str, Any]:
    """Many vision models' templates drop content that is a string."""
    content = message.get("content")
    parts = [{"type": "text", "text": content}] if isinstance(content, str) else content
    return {**message, "content": parts}


@contextmanager
def naming_picture(picture: int, message: int) -> Iterator[None]:
    try:
        yield
    except TokplayError as error:
        raise TokplayError(
            f"Picture {picture:,}, in message {message:,}, cannot be counted. {error}"
        ) from None


def refuse_media(message: Mapping[str, Any], number: int) -> None:
    for part in parts_of(message):
        for name, types in _MEDIA.items():
            if _has_type(part, types):
                raise no_rule_for(name, f"Message {number}")


def no_rule_for(medium: str, holder: str) -> TokplayError:
    return TokplayError(
        f"{holder} holds {medium}, whose tokens depend on its length and on how it is sampled. "
        f"tokplay counts only text and pictures, so take the {medium} out."
    )


def is_media(value: object, messages: object = ()) -> bool:
    """Whether a row's "image", "video" or "audio" is one, and not a container's name or a voice."""
    if isinstance(value, str):
        return bool(_MEDIA_FILE.match(value) or (value and _MARK in str(messages)))
    if isinstance(value, Mapping):
        return any(value.get(key) is not None for key in (*SOURCE_KEYS, "width", "array"))
    return isinstance(value, list | bytes) and bool(value)


def place_pictures(messages: list[Any], pictures: list[Any]) -> list[Any]:
    """Put a row's `images` into its messages, whose content all becomes parts, as in TRL.

    They go to the empty picture parts, or else to each <image>, or else before the first question.
    """
    messages = list(map(with_parts, messages))
    given = [part for message in messages for part in parts_of(message) if is_picture(part)]
    if len(given) == len(pictures) and not any(map(_is_empty, given)):
        return messages
    if not given:
        messages = _with_places(messages, len(pictures))
    places = sum(_is_empty(part) for message in messages for part in parts_of(message))
    if places != len(pictures):
        raise TokplayError(
            f'The chat has places for {places:,} picture(s), and "images" has {len(pictures):,}. '
            f'Give each one a {{"type": "image"}} part or an {_MARK} in the text.'
        )
    waiting = iter(pictures)
    return _map_parts(
        messages, lambda part: [{**part, "image": next(waiting)} if _is_empty(part) else part]
    )


def in_folder(messages: Sequence[Any], folder: str) -> list[Any]:
    """The messages of a file, whose pictures' paths may start from the file's own folder."""
    return _map_parts(messages, lambda it: [{**it, "folder": folder} if is_picture(it) else it])


def _has_type(part: object, types: tuple[str, ...]) -> bool:
    """Qwen's examples leave the type out, and Parquet gives each part all the keys, with nulls."""
    if not isinstance(part, Mapping):
        return False
    if part.get("type") is not None:
        return part["type"] in types
    return any(part.get(key) is not None for key in types)


def _is_empty(part: Any) -> bool:
    return is_picture(part) and all(part.get(key) is None for key in (*SOURCE_KEYS, "width"))


def _with_places(messages: list[Any], count: int) -> list[Any]:
    marked = _map_parts(messages, lambda part: list(_split_at_marks(part)))
    if not any(is_picture(part) for message in marked for part in parts_of(message)):
        for message in marked:
            if message.get("role") == "user":
                message["content"] = [*[{"type": "image"}] * count, *parts_of(message)]
                break
    return marked


def _split_at_marks(part: Any) -> Iterator[Any]:
    text = part.get("text") if isinstance(part, Mapping) else None
    if not isinstance(text, str) or _MARK not in text:
        yield part
        return
    for number, piece in enumerate(text.split(_MARK)):
        if number:
            yield {"type": "image"}
        if piece:
            yield {"type": "text", "text": piece}


def _map_parts(messages: Sequence[Any], change: Callable[[Any], list[Any]]) -> list[Any]:
    return [
        {**message, "content": [new for part in parts for new in change(part)]}
        if (parts := parts_of(message))
        else message
        for message in messages
    ]
