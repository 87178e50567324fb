"""A picture's size, from its header. The page has no Pillow to ask, for a dataset's pictures."""

from __future__ import annotations

import re
import struct
from collections.abc import Callable
from io import SEEK_CUR, BytesIO
from typing import Any, BinaryIO

from tokplay_core.errors import TokplayError
from tokplay_core.vision.layout import Size

_MOST_SEGMENTS = 10_000
_JPEG_FRAMES = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_JPEG_EXIF, _JPEG_SCAN = 0xE1, 0xDA
_EXIF_PREFIX = b"Exif\0\0"
_LONGEST_BLOCK = 1_000_000
_WIDTH_TAG, _HEIGHT_TAG, _ORIENTATION_TAG = 256, 257, 274
_SHORT = 3
_QUARTER_TURNS = (5, 6, 7, 8)

Header = tuple[Size, bool]
"""The size as stored, and whether the picture lies on its side."""


def read_size(file: BinaryIO) -> Size:
    """The size of the picture once it is turned upright, as a processor turns it."""
    opening = file.read(12)
    file.seek(0)
    readers: dict[str, tuple[bool, Callable[[BinaryIO], Header]]] = {
        "PNG": (opening.startswith(b"\x89PNG\r\n\x1a\n"), _read_png),
        "JPEG": (opening.startswith(b"\xff\xd8\xff"), _read_jpeg),
        "WebP": (opening.startswith(b"RIFF") and opening.endswith(b"WEBP"), _read_webp),
        "GIF": (opening.startswith((b"GIF87a", b"GIF89a")), _read_gif),
        "TIFF": (opening.startswith((b"II*\0", b"MM\0*")), _read_tiff),
        "AVIF": (opening[4:11] == b"ftypavi", _read_avif),
        "BMP": (opening.startswith(b"BM") and opening[6:10] == bytes(4), _read_bmp),
    }
    for name, (matches, read) in readers.items():
        if matches:
            try:
                size, is_turned = read(file)
            except (struct.error, OverflowError, ValueError):
                size, is_turned = Size(0, 0), False
            if min(size) < 1:
                raise TokplayError(f"Its {name} header is damaged or cut off. Save it again.")
            return Size(size.height, size.width) if is_turned else size
    raise TokplayError(
        f"It is none of {', '.join(readers)}. Convert it to one of these, or give its "
        '"width" and "height".'
    )


def _take(file: BinaryIO, form: str) -> tuple[Any, ...]:
    return struct.unpack(form, file.read(struct.calcsize(form)))


def _read_png(file: BinaryIO) -> Header:
    kind, width, height = _take(file, ">12x4sII9x")
    if kind != b"IHDR":
        raise ValueError
    for _ in range(_MOST_SEGMENTS):
        length, kind = _take(file, ">I4s")
        if kind == b"eXIf":
            return Size(width, height), _exif_turns(*_take(file, f"{min(length, _LONGEST_BLOCK)}s"))
        if kind == b"IDAT":
            return Size(width, height), False
        file.seek(length + 4, SEEK_CUR)
    raise ValueError


def _read_jpeg(file: BinaryIO) -> Header:
    size, exif = Size(0, 0), b""
    file.seek(2)
    for _ in range(_MOST_SEGMENTS):
        lead, marker = _take(file, "BB")
        if lead != 0xFF or marker == 0xFF:  # Padding between segments.
            file.seek(-1, SEEK_CUR)
            continue
        if marker == _JPEG_SCAN:
            return size, _exif_turns(exif)
        (length,) = _take(file, ">H")
        segment = file.read(max(length - 2, 0))
        if marker in _JPEG_FRAMES:
            height, width = struct.unpack_from(">xHH", segment)
            size = Size(width, height)
        elif marker == _JPEG_EXIF and segment.startswith(_EXIF_PREFIX):
            exif = exif or segment
    raise ValueError


def _read_webp(file: BinaryIO) -> Header:
    (kind,) = _take(file, "<12x4s4x")
    if kind == b"VP8 ":
        width, height = _take(file, "<6xHH")
        return Size(width & 0x3FFF, height & 0x3FFF), False
    if kind == b"VP8L":
        (bits,) = _take(file, "<xI")
        return Size((bits & 0x3FFF) + 1, (bits >> 14 & 0x3FFF) + 1), False
    if kind != b"VP8X":
        raise ValueError
    flags, *sides = _take(file, "<B3x3s3s")
    size = Size(*(int.from_bytes(side, "little") + 1 for side in sides))
    has_exif = flags & 0x08
    for _ in range(_MOST_SEGMENTS if has_exif else 0):
        kind, length = _take(file, "<4sI")
        if kind == b"EXIF":
            return size, _exif_turns(*_take(file, f"{min(length, _LONGEST_BLOCK)}s"))
        file.seek(length + length % 2, SEEK_CUR)
    return size, False


def _read_gif(file: BinaryIO) -> Header:
    return Size(*_take(file, "<6xHH")), False


def _read_bmp(file: BinaryIO) -> Header:
    (header_length,) = _take(file, "<14xI")
    width, height = _take(file, "<HH" if header_length == 12 else "<ii")
    return Size(width, abs(height)), False  # A negative height means that the top row is first.


def _read_tiff(file: BinaryIO) -> Header:
    tags = _read_tags(file)
    return Size(tags.get(_WIDTH_TAG, 0), tags.get(_HEIGHT_TAG, 0)), _is_turned(tags)


def _read_avif(file: BinaryIO) -> Header:
    """Its tiles and thumbnails have sizes too, and all are smaller than the picture's."""
    opening = file.read(_LONGEST_BLOCK)
    boxes = opening[: opening.index(b"mdat")]
    extents = re.findall(rb"\0\0\0\x14ispe\0{4}(.{8})", boxes, re.DOTALL)
    size = max(Size(*struct.unpack(">II", extent)) for extent in extents)
    return size, bool(re.search(rb"\0\0\0\x09irot[\x01\x03]", boxes))


def _read_tags(file: BinaryIO) -> dict[int, int]:
    """The numbers in the first directory of a TIFF file, which is also the form of EXIF."""
    order = "<" if file.read(2) == b"II" else ">"
    file.seek(*_take(file, f"{order}2xI"))
    tags = {}
    for _ in range(*_take(file, f"{order}H")):
        tag, kind, value = _take(file, f"{order}HH4x4s")
        (tags[tag],) = struct.unpack_from(order + ("H" if kind == _SHORT else "I"), value)
    return tags


def _is_turned(tags: dict[int, int]) -> bool:
    return tags.get(_ORIENTATION_TAG) in _QUARTER_TURNS


def _exif_turns(exif: bytes) -> bool:
    try:
        return _is_turned(_read_tags(BytesIO(exif.removeprefix(_EXIF_PREFIX))))
    except (struct.error, OverflowError):
        return False  # Viewers show a picture with broken EXIF as it is stored.
