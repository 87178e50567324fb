"""A fork waits until no thread is in a kernel, or the child would wait for that thread for ever."""

from __future__ import annotations

import os
from _thread import RLock
from _weakref import ReferenceType, ref  # `weakref` would cost every visitor its import.

_locks: dict[ReferenceType[RLock], None] = {}
_held: list[RLock] = []
_changing = RLock()


def guard(lock: RLock) -> None:
    with _changing:
        _locks[ref(lock, _locks.pop)] = None


def _acquire_all() -> None:
    _changing.acquire()
    # A tokenizer's kernel is taken before the shared one, which is the oldest.
    for reference in reversed(list(_locks)):
        if lock := reference():
            lock.acquire()
            _held.append(lock)


def _release_all() -> None:
    while _held:
        _held.pop().release()
    _changing.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_acquire_all, after_in_parent=_release_all, after_in_child=_release_all
    )
