"""A picture's size, from its header. The page has no Pillow to ask, for a dataset's pictures."""

from __future__ import annotations

import struct
from collections.abc import Callable
from io import SEEK_CUR
from typing import Any, BinaryIO

from tokplay_core.errors import TokplayError
from tokplay_core.vision.layout import Size

_MOST_SEGMENTS = 10_000
_JPEG_FRAMES = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_JPEG_EXIF, _JPEG_SCAN = 0xE1, 0xDA
_EXIF_PREFIX = b"Exif\0\0"
_LONGEST_EXIF = 1_000_000
_ORIENTATION_TAG = 274
_QUARTER_TURNS = (5, 6, 7, 8)

Header = tuple[Size, bytes]
"""The size as stored, and the EXIF block if there is one."""


def read_size(file: BinaryIO) -> Size:
    """The size of the picture once it is turned upright, as a processor turns it."""
    opening = file.read(12)
    file.seek(0)
    readers: dict[str, tuple[bool, Callable[[BinaryIO], Header]]] = {
        "PNG": (opening.startswith(b"\x89PNG\r\n\x1a\n"), _read_png),
        "JPEG": (opening.startswith(b"\xff\xd8\xff"), _read_jpeg),
        "WebP": (opening.startswith(b"RIFF") and opening.endswith(b"WEBP"), _read_webp),
        "GIF": (opening.startswith((b"GIF87a", b"GIF89a")), _read_gif),
        "BMP": (opening.startswith(b"BM") and opening[6:10] == bytes(4), _read_bmp),
    }
    for name, (matches, read) in readers.items():
        if matches:
            try:
                size, exif = read(file)
            except (struct.error, ValueError):
                size, exif = Size(0, 0), b""
            if min(size) < 1:
                raise TokplayError(f"Its {name} header is damaged or cut off. Save it again.")
            return Size(size.height, size.width) if _is_turned(exif) else size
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
            return Size(width, height), file.read(min(length, _LONGEST_EXIF))
        if kind == b"IDAT":
            return Size(width, height), b""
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
            return size, exif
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
        return Size(width & 0x3FFF, height & 0x3FFF), b""
    if kind == b"VP8L":
        (bits,) = _take(file, "<xI")
        return Size((bits & 0x3FFF) + 1, (bits >> 14 & 0x3FFF) + 1), b""
    if kind != b"VP8X":
        raise ValueError
    flags, *sides = _take(file, "<B3x3s3s")
    size = Size(*(int.from_bytes(side, "little") + 1 for side in sides))
    has_exif = flags & 0x08
    for _ in range(_MOST_SEGMENTS if has_exif else 0):
        kind, length = _take(file, "<4sI")
        if kind == b"EXIF":
            return size, file.read(min(length, _LONGEST_EXIF))
        file.seek(length + length % 2, SEEK_CUR)
    return size, b""


def _read_gif(file: BinaryIO) -> Header:
    return Size(*_take(file, "<6xHH")), b""


def _read_bmp(file: BinaryIO) -> Header:
    (header_length,) = _take(file, "<14xI")
    width, height = _take(file, "<HH" if header_length == 12 else "<ii")
    return Size(width, abs(height)), b""  # A negative height means that the top row is first.


def _is_turned(exif: bytes) -> bool:
    exif = exif.removeprefix(_EXIF_PREFIX)
    order = "<" if exif.startswith(b"II") else ">"
    try:
        (start,) = struct.unpack_from(f"{order}I", exif, 4)
        (count,) = struct.unpack_from(f"{order}H", exif, start)
        for entry in range(count):
            tag, value = struct.unpack_from(f"{order}H6xH", exif, start + 2 + 12 * entry)
            if tag == _ORIENTATION_TAG:
                return value in _QUARTER_TURNS
    except (struct.error, OverflowError):
        pass  # Viewers show a picture with broken EXIF as it is stored.
    return False
