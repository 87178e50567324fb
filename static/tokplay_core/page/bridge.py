"""What the page's worker may ask of the core. Requests and answers are JSON or packed integers."""

from __future__ import annotations

import gc
import io
import json
import sys
from collections.abc import Callable, Generator, Sequence
from itertools import count
from time import monotonic
from typing import Any, NamedTuple

from tokplay_core import kernel, limits
from tokplay_core.api.results import info_of
from tokplay_core.api.tokenizer import Tokenizer
from tokplay_core.codec import Codec
from tokplay_core.editing.document import Document
from tokplay_core.errors import TokplayError
from tokplay_core.export.packing import dump_export, load_export
from tokplay_core.pipeline import Options
from tokplay_core.work import Work

# How long a keystroke may have to wait for a long tool.
_SLICE_SECONDS = 0.05
_READ_BYTES = 1 << 20


class _Unfinished(NamedTuple):
    job: int
    progress: float


class _VisitorsFile(io.RawIOBase):
    """A file on the visitor's disk, of which the worker copies only the part that is read."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream
        self._at = 0
        self.name: str = stream.name

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._at = max(0, offset + (0, self._at, int(self._stream.size))[whence])
        return self._at

    def readinto(self, buffer: Any) -> int:
        part = self._stream.read(self._at, self._at + len(buffer))
        if part is None:
            raise TokplayError(
                f"{self.name} could not be read. It may be a folder, or have changed since you "
                "opened it. Open the file again."
            )
        data = part.to_bytes()
        buffer[: len(data)] = data
        self._at += len(data)
        return len(data)


def _receive(file: Any) -> bytes | list[io.BufferedReader]:
    if hasattr(file, "streams"):
        # Large reads are faster, but a folder may hold thousands of files.
        size = max(min(_READ_BYTES, 32 * _READ_BYTES // len(file.streams)), 512)
        return [io.BufferedReader(_VisitorsFile(stream), size) for stream in file.streams]
    data: bytes = file.to_bytes()
    return data


def _reply(**fields: object) -> bytearray:
    return bytearray(json.dumps(fields, allow_nan=False, separators=(",", ":")), "ascii")


class Bridge:
    """The loaded tokenizers and the texts being edited. Each method is one operation."""

    def __init__(self) -> None:
        self._tokenizers: dict[str, Codec] = {}
        self._documents: dict[int, tuple[str, dict[str, Any], Document]] = {}
        self._jobs: dict[int, Work[object]] = {}
        self._job_numbers = count()
        gc.freeze()  # All that the start made lasts, so no collection need go through it.
        gc.enable()

    def answer(self, operation: str, arguments: Any, text: Any, files: Any) -> object:
        """Run one operation, and give its bytes, or else JSON as a bytearray.

        `arguments` (JSON) and `text` are buffers of UTF-8; `files` are pairs of name and content.
        Failures are answered too: a traceback is of no use to a visitor.
        """
        try:
            value = self._run(operation, json.loads(arguments.to_bytes()), text, files)
            if isinstance(value, bytes):
                return value
            if isinstance(value, _Unfinished):
                return _reply(unfinished=value._asdict())
            return _reply(value=value)
        except TokplayError as error:
            return _reply(error=str(error))
        except MemoryError:
            return _reply(crash="it ran out of memory")
        except RecursionError:
            return _reply(error="The input is nested too deeply. Flatten it.")
        except Exception as error:
            fault = f"{type(error).__name__}: {error}"
            return _reply(error=f"tokplay met a bug ({fault}). Please report it.")

    def _run(self, operation: str, keywords: dict[str, Any], text: Any, files: Any) -> object:
        if text is not None:
            keywords["text"] = text.to_bytes().decode()
        if files:
            keywords["files"] = {name: _receive(file) for name, file in files}
        value = getattr(self, operation)(**keywords)
        if not isinstance(value, Generator):
            return value
        job = next(self._job_numbers)
        self._jobs[job] = value
        return self.resume(job)

    def resume(self, job: int) -> object:
        """Give a long tool one slice of time."""
        steps = self._jobs.pop(job)
        until = monotonic() + _SLICE_SECONDS
        try:
            progress = next(steps)
            while monotonic() < until:
                progress = next(steps)
        except StopIteration as end:
            return end.value
        self._jobs[job] = steps
        return _Unfinished(job, progress)

    def cancel(self, job: int) -> None:
        if steps := self._jobs.pop(job, None):
            steps.close()

    def limits(self) -> dict[str, int]:
        return {"characters": limits.MAX_TEXT_CHARACTERS, "bytes": limits.MAX_TOKENIZER_BYTES}

    def add_library(self, path: str) -> None:
        sys.path.append(path)

    def label(
        self, files: dict[str, bytes], pattern: str | None = None, name: str | None = None
    ) -> dict[str, str]:
        """A name for a visitor's tokenizer, and a hash of all that it is made from."""
        # Browsers offer no hash on plain http, and hashlib would add to every visitor's download.
        from _blake2 import blake2b

        from tokplay_core.formats.dropped import main_file

        parts = sorted((file, blake2b(data).hexdigest()) for file, data in files.items())
        whole = blake2b(json.dumps([parts, pattern, name]).encode(), digest_size=8)
        return {"name": name or main_file(files), "hash": whole.hexdigest()}

    def convert(self, files: dict[str, bytes], pattern: str | None = None) -> bytes:
        """A visitor's files as an export, which the page keeps and loads like any other."""
        from tokplay_core.formats.dropped import read_dropped

        return dump_export(read_dropped(files, pattern=pattern))

    def load(self, name: str, files: dict[str, bytes]) -> object:
        tokenizer = self._tokenizers[name] = Codec(load_export(files.pop(name)))
        return info_of(tokenizer)

    def unload(self, name: str) -> None:
        self._tokenizers.pop(name, None)
        self._documents = {key: held for key, held in self._documents.items() if held[0] != name}
        gc.collect()

    def call(self, name: str, method: str, keywords: dict[str, Any]) -> object:
        variables = keywords.pop("variables", {})
        return getattr(Tokenizer(self._tokenizers[name], name), method)(**keywords, **variables)

    def tool(
        self,
        tool: str,
        names: list[str],
        keywords: dict[str, Any],
        files: dict[str, bytes | list[io.BufferedReader]] | None = None,
    ) -> object:
        module, _, function = tool.rpartition(".")
        run: Callable[..., object] = getattr(
            __import__(f"tokplay_core.page.{module}", fromlist=[function]), function
        )
        return run(*(self._tokenizers[name] for name in names), **keywords, **(files or {}))

    def describe(self, name: str, keywords: dict[str, list[int]]) -> object:
        vocabulary = self._tokenizers[name].vocabulary
        return [
            {
                "piece": vocabulary.token(n),
                "bytes": list(vocabulary.bytes_of(n)),
                "kind": vocabulary.kind(n),
            }
            for n in keywords["ids"]
        ]

    def edit(self, key: int, name: str, options: dict[str, Any], text: str) -> bytes:
        """Give a text box its new text, and start on it."""
        held = self._documents.get(key)
        if held is None or held[:2] != (name, options):
            document = Document(self._tokenizers[name], Options(**options))
            held = self._documents[key] = (name, options, document)
        held[2].set_text(text)
        return self.work(key)

    def work(self, key: int) -> bytes:
        """One more block, and after the last the order of all, as worker/columns.js reads them."""
        document = self._documents[key][2]
        rows: list[Sequence[int]] = [()] * 4
        if not document.is_finished:
            block, tokens = document.encode_next_block()
            rows = [(block.number, block.length), tokens.ids, tokens.starts, tokens.ends]
        if document.is_finished:
            rows += (document.prefix_ids, [b.number for b in document.blocks], document.suffix_ids)
        return b"".join(kernel.pack(rows))

    def close(self, key: int) -> None:
        self._documents.pop(key, None)
