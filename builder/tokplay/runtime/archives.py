"""Zip files in memory. The same files always give the same bytes."""

import io
import zipfile
from collections.abc import Mapping

_UNIX = 3


def pack(files: Mapping[str, bytes], *, onto: bytes = b"") -> bytes:
    buffer = io.BytesIO(onto)
    with zipfile.ZipFile(buffer, "a") as archive:
        for path in sorted(files):
            entry = zipfile.ZipInfo(path)
            entry.create_system = _UNIX
            archive.writestr(entry, files[path], zipfile.ZIP_DEFLATED, compresslevel=9)
    return buffer.getvalue()


def unpack(data: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {path: archive.read(path) for path in archive.namelist() if not path.endswith("/")}
