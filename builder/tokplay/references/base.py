"""What every reference offers: an export, and the answers that the export must give."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from tokplay_core.errors import TokplayError
from tokplay_core.export.schema import Export

if TYPE_CHECKING:
    from tokplay.references.processor import Processor

Span = tuple[int, int]
Text = str | list[str]
"""A text, or its words when they are already split."""


class Encoding(NamedTuple):
    ids: list[int]
    tokens: list[str]
    offsets: list[Span] | None
    """None where the reference gives nothing to derive them from."""


class LibraryError(TokplayError):
    """The reference library refused a file or a text."""


class Reference(ABC):
    """A tokenizer as its own library runs it. The answers never pass through the core."""

    library: ClassVar[str]
    notes: Sequence[str] = ()
    """What had to be assumed in order to open it, besides what its export says."""

    @abstractmethod
    def export(self) -> Export: ...

    @abstractmethod
    def added_tokens(self) -> list[str]: ...

    @abstractmethod
    def encode(self, text: str, *, add_special_tokens: bool) -> Encoding: ...

    @abstractmethod
    def details(self, text: Text, pair: Text | None, *, add_special_tokens: bool) -> dict[str, Any]:
        """Those of the columns of `encode(..., details=True)` that the library has a word on."""

    @abstractmethod
    def decode(self, ids: list[int], *, skip_special_tokens: bool) -> str: ...

    def chat(self, messages: list[dict[str, Any]], **options: Any) -> dict[str, Any]:
        """The "text" and "ids" of a chat."""
        raise LibraryError(f"{self.library} has no chat templates.")

    def processor(self, name: str) -> "Processor":
        """The processor of that class, which gives the ids of a chat with pictures."""
        raise LibraryError(f"{self.library} has no processors for pictures.")


@contextmanager
def library_errors(preface: str) -> Iterator[None]:
    """The libraries raise plain Exception, and a panic in Rust is not even that."""
    try:
        yield
    except (TokplayError, KeyboardInterrupt, SystemExit, MemoryError):
        raise
    except BaseException as error:
        reason = " ".join(str(error).split())[:400] or type(error).__name__
        raise LibraryError(f"{preface}: {reason}") from error
