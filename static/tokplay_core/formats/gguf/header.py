"""Reads the keys and values at the start of a GGUF file, and stops before its tensors."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from io import BytesIO
from struct import Struct, calcsize, unpack_from
from typing import Any, NamedTuple, TypeVar

from tokplay_core.errors import TokplayError, UnsupportedError
from tokplay_core.limits import MAX_TOKEN_ID, MAX_TOKENIZER_BYTES

T = TypeVar("T")

MAGIC = b"GGUF"
_VERSIONS = (2, 3)
_STRING, _ARRAY = 8, 9
# The other types of value, as `struct` names them.
_FORMATS = dict(zip((*range(8), 10, 11, 12), "BbHhIif?Qqd", strict=True))
_LENGTH = Struct("<Q")
_CHUNK_BYTES = 1 << 20
_MOST_KEYS = 10_000
_MOST_STRINGS = 2 * MAX_TOKEN_ID
_PART_NUMBER = re.compile(r"-\d{5}(?=-of-\d{5}\.gguf$)", re.IGNORECASE)


class CutOffError(TokplayError):
    """The file ends inside its header."""


class _Numbers(NamedTuple):
    """An array that is unpacked only if it is asked for."""

    format: str
    count_: int
    start: int


class Header:
    def __init__(self, name: str, data: bytes, values: dict[str, Any]) -> None:
        self.name = name
        self.data = data
        """The start of the file, up to the end of the last value."""
        self._values = values

    def __contains__(self, key: str) -> bool:
        return key in self._values

    def get(self, key: str, kind: type[T], default: T) -> T:
        value = self._values.get(key, default)
        if isinstance(value, bytes):
            value = self._text(key, value)
        if type(value) is not kind:
            raise self._wrong_type(key)
        return value

    def texts(self, key: str) -> list[str]:
        values = self._values.get(key, [])
        if not isinstance(values, list):
            raise self._wrong_type(key)
        return [self._text(key, value) for value in values]

    def numbers(self, key: str, formats: str) -> tuple[Any, ...]:
        """An array of one of `formats`, as `struct` names them."""
        if (array := self._values.get(key)) is None:
            return ()
        if not isinstance(array, _Numbers) or array.format not in formats:
            raise self._wrong_type(key)
        return unpack_from(f"<{array.count_}{array.format}", self.data, array.start)

    def without_tensors(self) -> bytes:
        """A whole file with these values, from which llama.cpp can load the vocabulary."""
        start = len(MAGIC) + calcsize("I")
        values = self.data[start + _LENGTH.size :].replace(b"split.count", b"split-count", 1)
        return self.data[:start] + _LENGTH.pack(0) + values

    def damaged(self, cause: str) -> TokplayError:
        return _damaged(self.name, cause)

    def _text(self, key: str, value: bytes) -> str:
        try:
            return value.partition(b"\0")[0].decode()  # llama.cpp reads up to a NUL.
        except UnicodeDecodeError:
            raise UnsupportedError(
                f"{self.name} has {value[:40]!r} in {key}, which is not UTF-8. "
                "Use the tokenizer of the model that it was converted from."
            ) from None

    def _wrong_type(self, key: str) -> TokplayError:
        return self.damaged(f"{key} has the wrong type")


def read_header(read: Callable[[int], bytes], name: str) -> Header:
    """`read` gives the file's next bytes, about as many as it is asked for, or none at its end."""
    reader = _Reader(read, name)
    reader.check_version()
    reader.number("Q")  # How many tensors there are.
    if (count := reader.number("Q")) > _MOST_KEYS:
        raise _damaged(name, f"it claims to have {count:,} keys")
    values: dict[str, Any] = {}
    for _ in range(count):
        key = reader.strings(1)[0].decode(errors="replace")
        if key in values:
            raise _damaged(name, f"it has the key {key[:80]!r} twice")
        values[key] = reader.value()
    return Header(name, bytes(reader.data[: reader.at]), values)


def parse_header(data: bytes, name: str) -> Header:
    return read_header(BytesIO(data).read, name)


def licence_card(header: Header) -> dict[str, str]:
    """What the file says of its licence, under the names that a model card uses."""
    keys = {"license": "license", "license_name": "license.name", "license_link": "license.link"}
    return {name: header.get(f"general.{key}", str, "") for name, key in keys.items()}


def model_names(names: Iterable[str]) -> list[str]:
    """Those of a folder's files that should be GGUFs with a tokenizer.

    >>> model_names(["a-00001-of-00002.gguf", "a-00002-of-00002.gguf", "mmproj-a.gguf", "a.txt"])
    ['a-00001-of-00002.gguf']
    """
    ggufs = [name for name in names if name.lower().endswith(".gguf")]
    models = [name for name in ggufs if name == first_part(name) and "mmproj" not in name.lower()]
    return models or ggufs[:1]


def first_part(name: str) -> str:
    """The name of the first file of a split model, given that of any.

    >>> first_part("model-00002-of-00003.gguf")
    'model-00001-of-00003.gguf'
    """
    return _PART_NUMBER.sub("-00001", name)


def _damaged(name: str, cause: str) -> TokplayError:
    return TokplayError(f"{name} is damaged: {cause}. Download or convert it again.")


class _Reader:
    def __init__(self, read: Callable[[int], bytes], name: str) -> None:
        self._read, self._name = read, name
        self.data = bytearray()
        self.at = 0
        self._string_count = 0

    def check_version(self) -> None:
        self.at = self._reach(len(MAGIC))
        if not self.data.startswith(MAGIC):
            raise _damaged(self._name, "it does not start with GGUF")
        if (version := self.number("I")) not in _VERSIONS:
            kind = "big-endian" if version and not version & 0xFFFF else f"version {version}"
            raise UnsupportedError(
                f"{self._name} is a {kind} GGUF, and tokplay reads little-endian files of "
                "versions 2 and 3. Convert the model again."
            )

    def number(self, form: str) -> Any:
        start, self.at = self.at, self._reach(self.at + calcsize(form))
        return unpack_from(f"<{form}", self.data, start)[0]

    def value(self) -> Any:
        kind = self.number("I")
        if kind == _STRING:
            return self.strings(1)[0]
        if kind != _ARRAY:
            return self.number(self._format(kind))
        kind, count = self.number("I"), self.number("Q")
        if kind == _STRING:
            return self.strings(count)
        array = _Numbers(self._format(kind), count, self.at)
        self.at = self._reach(self.at + count * calcsize(array.format))
        return array

    def strings(self, count: int) -> list[bytes]:
        self._string_count += count
        if self._string_count > _MOST_STRINGS:
            raise _damaged(self._name, f"it claims to hold {self._string_count:,} strings")
        data, at, found = self.data, self.at, []
        for _ in range(count):
            start = at + _LENGTH.size
            if start > len(data):
                self._reach(start)
            at = start + _LENGTH.unpack_from(data, at)[0]
            if at > len(data):
                self._reach(at)
            found.append(bytes(data[start:at]))
        self.at = at
        return found

    def _format(self, kind: int) -> str:
        if kind == _ARRAY:
            raise _damaged(self._name, "it has an array of arrays, which llama.cpp refuses too")
        if kind not in _FORMATS:
            raise _damaged(self._name, f"it has a value of the unknown type {kind}")
        return _FORMATS[kind]

    def _reach(self, end: int) -> int:
        """Read on until the data is `end` bytes long."""
        if end > MAX_TOKENIZER_BYTES:
            limit = MAX_TOKENIZER_BYTES // 1_000_000
            raise _damaged(self._name, f"its header claims to be over the limit of {limit} MB")
        while len(self.data) < end:
            if not (chunk := self._read(_CHUNK_BYTES)):
                raise CutOffError(
                    f"{self._name} is cut off inside its header, after {len(self.data):,} bytes. "
                    "Download it again."
                )
            self.data += chunk
        return end
