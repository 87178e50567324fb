"""A site while it is being put together, in memory."""

from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import TypedDict

from tokplay.support.cache import fingerprint, sha256

_HASH_LENGTH = 12


class File(TypedDict):
    """How the manifest points to a file. The browser checks the size and the sum."""

    path: str
    bytes: int
    sha256: str


class SiteFiles:
    """Contents by path. A hashed path changes with its content, so a cached copy is never stale."""

    def __init__(self) -> None:
        self.contents: dict[str, bytes] = {}
        self.hashed: dict[str, File] = {}
        """Each hashed file, by its path without the hash."""

    def add(self, path: str, data: bytes) -> str:
        self.contents[path] = data
        return path

    def add_hashed(self, name: str, data: bytes) -> File:
        """Add "folder/name.json" as "folder/name.<hash>.json"."""
        plain = PurePosixPath(name)
        path = plain.with_suffix(f".{sha256(data)[:_HASH_LENGTH]}{plain.suffix}")
        return self._add_as(name, str(path), data)

    def add_hashed_folder(self, parent: str, files: Mapping[str, bytes]) -> str:
        """Add files that refer to each other by name, under "parent/<hash>/"."""
        folder = f"{parent}/{short_hash(files)}/"
        for name, data in files.items():
            self._add_as(f"{parent}/{name}", folder + name, data)
        return folder

    def _add_as(self, name: str, path: str, data: bytes) -> File:
        self.hashed[name] = File(path=self.add(path, data), bytes=len(data), sha256=sha256(data))
        return self.hashed[name]


def short_hash(files: Mapping[str, bytes]) -> str:
    return fingerprint(part for item in sorted(files.items()) for part in item)[:_HASH_LENGTH]
