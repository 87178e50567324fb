"""A tokenizer to build: where it comes from, and the options that it was given."""

from dataclasses import dataclass
from pathlib import Path

from tokplay.config import TokenizerEntry
from tokplay.sources.catalog import CatalogEntry
from tokplay_core.errors import TokplayError

ANSWER_SECONDS = 5
_EXPORT_OPTIONS = {
    "subfolder",
    "preset",
    "trust_remote_code",
    "roles",
    "pattern",
    "special_tokens",
    "tags",
}


class SourceUnavailableError(TokplayError):
    """The tokenizer cannot be had: it is missing or gated, or there is no network."""

    def __init__(self, message: str, brief: str = "It is not available.") -> None:
        super().__init__(message)
        self.brief = brief
        """The cause in a few words, for a tokenizer that is only skipped."""


@dataclass(frozen=True)
class HubModel:
    repository: str
    revision: str | None
    gguf: str = ""
    """The path of one file in the repository, if the source is a GGUF."""


@dataclass(frozen=True)
class TiktokenEncoding:
    name: str


Location = Path | HubModel | TiktokenEncoding


@dataclass(frozen=True)
class Source:
    id: str
    name: str
    location: Location
    options: TokenizerEntry
    listed: CatalogEntry | None = None
    """What the catalog knows of it."""
    hint: str = ""
    """What the user may have meant, in case the location does not exist."""

    @property
    def optional(self) -> bool:
        return self.options.optional

    @property
    def export_options(self) -> str:
        """Those of the options that change the tokenizer, as JSON."""
        return self.options.model_dump_json(include=_EXPORT_OPTIONS)

    @property
    def local_paths(self) -> list[Path]:
        """The user's files and folders that the result depends on."""
        own = [self.location] if isinstance(self.location, Path) else []
        return own + self.options.licence

    def allow_only(self, kind: str, *allowed: str) -> None:
        """A key that would have no effect on this kind of source is an error, not a surprise."""
        for key in ("preset", "pattern", "special_tokens", "tags"):
            if key not in allowed and getattr(self.options, key):
                raise TokplayError(f"{key} does not apply to {self.options.source}: it is {kind}.")
