"""Edits to Pyodide's script and WebAssembly module that save time and change no result."""

import re
from collections import Counter
from collections.abc import Iterator

_HEADER_SIZE = 8
_EXPORT_SECTION, _CODE_SECTION = 7, 10
_WORD = re.compile(rb"\w+")
_BINDING = re.compile(rb'\b(\w+)=Module\["\1"\]=wasmExports\["\w+"\];')
# `if (0) try { throw 0 } catch {}`. V8 bets on the targets of a function's indirect calls, and
# compiles it anew each time that it loses. It makes no bets in a function that catches.
_CATCH_NOTHING = bytes.fromhex("4100 0440 0640 4100 0800 19 0b 0b")


def tuned_script(script: bytes) -> bytes:
    """Without the thousands of C functions that it binds only for compiled packages to call."""
    mentions = Counter(_WORD.findall(script))
    # A variable is declared once, and its binding names it twice.
    return _BINDING.sub(lambda binding: binding[0] if mentions[binding[1]] > 3 else b"", script)


def tuned_module(module: bytes, script: bytes) -> bytes:
    """It exports only what the script names, and its interpreter is compiled only once."""
    parts, at = [module[:_HEADER_SIZE]], _HEADER_SIZE
    while at < len(module):
        kind = module[at]
        section, at = _read_sized(module, at + 1)
        if kind == _EXPORT_SECTION:
            named = set(_WORD.findall(script))
            section = _vector([entry for name, entry in _exports(section) if name in named])
        elif kind == _CODE_SECTION:
            bodies = list(_bodies(section))
            interpreter = max(bodies, key=len)
            bodies[bodies.index(interpreter)] = _starting_with(_CATCH_NOTHING, interpreter)
            section = _vector([_sized(body) for body in bodies])
        parts += (bytes([kind]), _sized(section))
    return b"".join(parts)


def _exports(section: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Each name, and its whole entry, in which a kind and an index follow."""
    count, start = _read_number(section, 0)
    for _ in range(count):
        name, at = _read_sized(section, start)
        _, end = _read_number(section, at + 1)
        yield name, section[start:end]
        start = end


def _bodies(section: bytes) -> Iterator[bytes]:
    count, at = _read_number(section, 0)
    for _ in range(count):
        body, at = _read_sized(section, at)
        yield body


def _starting_with(instructions: bytes, body: bytes) -> bytes:
    """A body opens with its local variables, in groups of a count and a type."""
    groups, at = _read_number(body, 0)
    for _ in range(groups):
        at = _read_number(body, at)[1] + 1
    return body[:at] + instructions + body[at:]


def _read_number(data: bytes, at: int) -> tuple[int, int]:
    """An unsigned LEB128 number, and where it ends."""
    if data[at] < 0x80:
        return data[at], at + 1
    higher, end = _read_number(data, at + 1)
    return higher << 7 | data[at] & 0x7F, end


def _read_sized(data: bytes, at: int) -> tuple[bytes, int]:
    size, start = _read_number(data, at)
    return data[start : start + size], start + size


def _number(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + _number(value >> 7)


def _sized(data: bytes) -> bytes:
    return _number(len(data)) + data


def _vector(items: list[bytes]) -> bytes:
    return _number(len(items)) + b"".join(items)
