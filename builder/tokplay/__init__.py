"""Build a static tokenizer playground, or use its tokenizers from Python."""

from importlib import import_module
from typing import TYPE_CHECKING

from tokplay_core.errors import TokplayError as TokplayError

# Each name is imported on first use, so that a command loads only what it needs.
_MODULES = {
    "Tokenizer": "tokenizer",
    "build": "build",
    "check": "check",
    "chunk": "chunk",
    "diff": "diff",
    "extend": "extend",
    "count": "count",
    "filter": "filter",
    "load": "tokenizer",
    "prune": "prune",
    "train": "train",
    "verify": "verify",
}
__all__ = ["TokplayError", *_MODULES]

if TYPE_CHECKING:
    from tokplay.api.build import build as build
    from tokplay.api.check import check as check
    from tokplay.api.chunk import chunk as chunk
    from tokplay.api.count import count as count
    from tokplay.api.diff import diff as diff
    from tokplay.api.extend import extend as extend
    from tokplay.api.filter import filter as filter
    from tokplay.api.prune import prune as prune
    from tokplay.api.tokenizer import Tokenizer as Tokenizer
    from tokplay.api.tokenizer import load as load
    from tokplay.api.train import train as train
    from tokplay.api.verify import verify as verify

    __version__: str
else:

    def __getattr__(name: str) -> object:
        if name == "__version__":
            return import_module("importlib.metadata").version("tokplay")
        if name not in _MODULES:
            raise AttributeError(f"module 'tokplay' has no attribute {name!r}")
        return getattr(import_module(f"tokplay.api.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
