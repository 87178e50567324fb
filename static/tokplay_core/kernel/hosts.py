"""The two ways to run kernel.wasm: by the browser under Pyodide, and by wasmtime elsewhere."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import cache
from typing import Any, Protocol

Data = bytes | memoryview


class Instance(Protocol):
    def call(self, export: str, *arguments: int) -> Any: ...

    def write(self, address: int, data: Data) -> None: ...

    def read(self, address: int, size: int) -> bytes: ...


def _module_bytes() -> bytes:
    loader: Any = __spec__.loader  # It reads from a zip archive as well as from a folder.
    data: bytes = loader.get_data(__file__.rpartition("hosts.py")[0] + "kernel.wasm")
    return data


@cache
def find_host() -> Callable[[], Instance] | None:
    """What starts an instance, or None where wasmtime has no wheel or the browser no SIMD."""
    if sys.platform == "emscripten":
        return _in_browser()
    try:
        return _in_wasmtime()
    except ImportError:
        return None


def _in_browser() -> Callable[[], Instance] | None:
    js: Any = __import__("js")
    code = _module_bytes()
    buffer = js.Uint8Array.new(len(code))
    buffer.assign(code)
    if not js.WebAssembly.validate(buffer):  # Browsers leave SIMD out on the oldest processors.
        return None
    module, view = js.WebAssembly.Module.new(buffer), js.Uint8Array.new

    class BrowserInstance:
        def __init__(self) -> None:
            self._exports = js.WebAssembly.Instance.new(module).exports
            self._memory = self._exports.memory

        def call(self, export: str, *arguments: int) -> Any:
            return getattr(self._exports, export)(*arguments)

        def write(self, address: int, data: Data) -> None:
            view(self._memory.buffer, address, len(data)).assign(data)

        def read(self, address: int, size: int) -> bytes:
            data: bytes = view(self._memory.buffer, address, size).to_bytes()
            return data

    return BrowserInstance


def _in_wasmtime() -> Callable[[], Instance]:
    from weakref import finalize

    import wasmtime

    config = wasmtime.Config()
    # Without threads, signal handlers or gigabytes of address space, it survives fork and ulimit.
    config.parallel_compilation = config.signals_based_traps = False
    config.memory_reservation = config.memory_guard_size = 0
    config.memory_reservation_for_growth = 1 << 26
    engine = wasmtime.Engine(config)
    module = wasmtime.Module(engine, _module_bytes())
    # Left to the interpreter's last moments, wasmtime's own clean-up prints tracebacks.
    for each in (engine, module):
        finalize(find_host, each.close)

    class WasmtimeInstance:
        def __init__(self) -> None:
            self._store = wasmtime.Store(engine)
            self._exports: Any = wasmtime.Instance(self._store, module, []).exports(self._store)
            self._view = memoryview(b"")
            self._memory: Any = self._exports["memory"]
            finalize(self, self._store.close)

        def call(self, export: str, *arguments: int) -> Any:
            result = self._exports[export](self._store, *arguments)
            # A view is slow to make, and holds until a call grows the memory, which may move it.
            if len(self._view) != self._memory.data_len(self._store):
                self._view = memoryview(self._memory.get_buffer_ptr(self._store)).cast("B")
            return result

        def write(self, address: int, data: Data) -> None:
            self._view[address : address + len(data)] = data

        def read(self, address: int, size: int) -> bytes:
            return bytes(self._view[address : address + size])

    return WasmtimeInstance
