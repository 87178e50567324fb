"""What the page's worker may ask of the core. Requests and answers are JSON or packed integers."""

import gc
import json
import sys
from array import array
from collections.abc import Callable
from typing import Any

from tokplay_core import limits
from tokplay_core.editing.document import Document
from tokplay_core.errors import TokplayError
from tokplay_core.formats.export import dump_export, load_export
from tokplay_core.pipeline import Options
from tokplay_core.tokenizer import Tokenizer


class Bridge:
    """The loaded tokenizers and the texts being edited. Each method is one operation."""

    def __init__(self) -> None:
        self._tokenizers: dict[str, Tokenizer] = {}
        self._documents: dict[int, tuple[str, dict[str, Any], Document]] = {}

    def answer(self, operation: str, arguments: str, text: Any, files: Any) -> object:
        """Run one operation. Failures are answered too: a traceback is of no use to a visitor.

        `text` (a buffer of UTF-8) and `files` (pairs of name and buffer) are too large for JSON.
        """
        try:
            keywords = json.loads(arguments)
            if text is not None:
                keywords["text"] = text.to_bytes().decode()
            if files:
                keywords["files"] = {name: buffer.to_bytes() for name, buffer in files}
            value = getattr(self, operation)(**keywords)
            if isinstance(value, bytes | array):
                return value
            return json.dumps({"value": value}, allow_nan=False, separators=(",", ":"))
        except TokplayError as error:
            return json.dumps({"error": str(error)})
        except MemoryError:
            return json.dumps({"crash": "it ran out of memory"})
        except RecursionError:
            return json.dumps({"error": "The input is nested too deeply. Flatten it."})
        except Exception as error:
            fault = f"{type(error).__name__}: {error}"
            return json.dumps({"error": f"tokplay met a bug ({fault}). Please report it."})

    def limits(self) -> dict[str, int]:
        return {"characters": limits.MAX_TEXT_CHARACTERS, "bytes": limits.MAX_TOKENIZER_BYTES}

    def add_library(self, path: str) -> None:
        sys.path.append(path)

    def convert(self, files: dict[str, bytes], pattern: str | None = None) -> bytes:
        """A visitor's files as an export, which the page keeps and loads like any other."""
        from tokplay_core.formats.dropped import read_dropped

        return dump_export(read_dropped(files, pattern=pattern))

    def load(self, name: str, files: dict[str, bytes]) -> object:
        tokenizer = self._tokenizers[name] = Tokenizer(load_export(files.pop(name)))
        return tokenizer.info()

    def unload(self, name: str) -> None:
        self._tokenizers.pop(name, None)
        self._documents = {key: held for key, held in self._documents.items() if held[0] != name}
        gc.collect()

    def call(self, name: str, method: str, keywords: dict[str, Any]) -> object:
        return getattr(self._tokenizers[name], method)(**keywords)

    def tool(
        self,
        tool: str,
        names: list[str],
        keywords: dict[str, Any],
        files: dict[str, bytes] | None = None,
    ) -> object:
        module, _, function = tool.rpartition(".")
        run: Callable[..., object] = getattr(
            __import__(f"tokplay_core.tools.{module}", fromlist=[function]), function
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

    def edit(self, key: int, name: str, options: dict[str, Any], text: str) -> "array[int] | None":
        """Give a text box its new text, and start on it."""
        held = self._documents.get(key)
        if held is None or held[:2] != (name, options):
            document = Document(self._tokenizers[name], Options(**options))
            held = self._documents[key] = (name, options, document)
        held[2].set_text(text)
        return self.work(key)

    def work(self, key: int) -> "array[int] | None":
        """One slice of work; after the last, the changes as worker/columns.js reads them."""
        document = self._documents[key][2]
        if not document.work():
            return None
        head, tail, blocks = document.changes()
        packed = array("i", (head, tail))
        for template_ids in (document.prefix_ids, document.suffix_ids):
            packed.append(len(template_ids))
            packed.extend(template_ids)
        for block in blocks:
            packed.extend((block.length, len(block.ids)))
            for column in (block.ids, block.starts, block.ends):
                packed.extend(column)
        return packed

    def close(self, key: int) -> None:
        self._documents.pop(key, None)
