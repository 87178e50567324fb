"""The size of a picture, in whichever way a chat gives it. Nothing is ever fetched."""

from __future__ import annotations

import os.path
import re
import sys
from binascii import a2b_base64
from collections.abc import Mapping
from io import BytesIO
from typing import Any

from tokplay_core.errors import TokplayError
from tokplay_core.limits import MAX_PICTURE_PIXELS
from tokplay_core.vision.headers import read_size
from tokplay_core.vision.layout import Size

# Those of transformers, OpenAI, Anthropic and the datasets library.
SOURCE_KEYS = ("bytes", "image", "path", "url", "image_url", "base64", "source", "data")

_GIVE_SIZE = 'give its "width" and "height"'
# How PNG, JPEG, WebP and GIF files start, in base64.
_BARE_BASE64 = ("iVBORw0KGgo", "/9j/", "UklGR", "R0lGOD")
_ESCAPE = re.compile(rb"%([0-9a-fA-F]{2})")


class UnknownSizeError(TokplayError):
    """The picture is out of reach, which does no harm where every picture costs the same."""


def size_of(picture: Mapping[str, Any]) -> Size:
    """`picture` is a message's part. Its path may start from its "folder"."""
    size = _read(picture, str(picture.get("folder") or ""))
    if size.width * size.height > MAX_PICTURE_PIXELS:
        raise TokplayError(
            f"It has {size} pixels, and the limit is {MAX_PICTURE_PIXELS // 10**6} million. "
            "Scale it down."
        )
    return size


def address_of(picture: Any) -> str:
    """The path or URL that a message's part gives, if any."""
    if isinstance(picture, Mapping):
        return address_of(_source(picture))
    return picture.strip() if isinstance(picture, str) else ""


def _source(picture: Mapping[str, Any]) -> Any:
    return next((picture[key] for key in SOURCE_KEYS if picture.get(key) is not None), "")


def _read(picture: Any, folder: str) -> Size:
    if isinstance(picture, Mapping):
        if picture.get("width") is not None or picture.get("height") is not None:
            return Size(*(_side(picture.get(name), name) for name in Size._fields))
        return _read(_source(picture), folder)
    if isinstance(picture, bytes | bytearray | memoryview):
        return read_size(BytesIO(picture))
    if isinstance(picture, str | os.PathLike):
        return _read_address(str(picture).strip(), folder)
    if hasattr(picture, "width") and hasattr(picture, "height"):  # Pillow's, already opened.
        return _read({"width": picture.width, "height": picture.height}, folder)
    raise TokplayError(
        f"It is given as {type(picture).__name__}. Give a path, a data: URL or bytes, or "
        f"{_GIVE_SIZE}."
    )


def _side(value: Any, name: str) -> int:
    if isinstance(value, str) and re.fullmatch("[0-9]{1,12}", value.strip()):
        value = int(value)
    if type(value) not in (int, float) or not 1 <= value < 1e15 or value != int(value):
        raise TokplayError(f'Its "{name}" must be a whole number of pixels, from 1 up.')
    return int(value)


def _read_address(address: str, folder: str) -> Size:
    scheme = re.match(r"(\w\w+):(//)?", address)
    if not address:
        raise UnknownSizeError(f"Its size is unknown. Give its file, or {_GIVE_SIZE}.")
    if address.startswith(_BARE_BASE64):
        return _read_base64(address)
    if scheme and scheme[1].lower() == "data":
        return _read_base64(address.partition(",")[2])
    if scheme and scheme[1].lower() == "file":
        path = _ESCAPE.sub(lambda code: bytes([int(code[1], 16)]), os.fsencode(address))
        return _read_file(re.sub(r"^/(?=\w:)", "", os.fsdecode(path)[scheme.end() :]), folder)
    if scheme and scheme[2]:
        raise UnknownSizeError(
            "It is at a URL, which tokplay never fetches, so its size is unknown. Download it, "
            f"or {_GIVE_SIZE}."
        )
    return _read_file(address, folder)


def _read_base64(text: str) -> Size:
    try:
        data = a2b_base64(f"{text}==")
    except ValueError:
        raise TokplayError("Its base64 is damaged or cut off. Encode it again.") from None
    return read_size(BytesIO(data))


def _read_file(path: str, folder: str) -> Size:
    # pathlib would be one more download for every visitor.
    if sys.platform == "emscripten":
        raise UnknownSizeError(
            f"It is the file {path[:200]}, which a web page cannot open, so its size is unknown. "
            f"Use a data: URL or the command line, or {_GIVE_SIZE}."
        )
    for place in (os.path.join(folder, path), os.path.expanduser(path)):
        if os.path.isfile(place):
            try:
                with open(place, "rb") as file:
                    return read_size(file)
            except OSError as error:
                raise TokplayError(f"{place} cannot be read: {error.strerror}.") from None
    raise UnknownSizeError(
        f"There is no file {path[:200]}, so its size is unknown. Correct the path, or {_GIVE_SIZE}."
    )
