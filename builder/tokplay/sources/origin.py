"""A source pinned to its content. Making one is cheap: it is all that an unchanged rebuild does."""

from functools import cached_property
from pathlib import Path

from tokplay.console import warn
from tokplay.inputs import read_bytes
from tokplay.sources import hub
from tokplay.sources.files import licence_names, list_folder, read_local
from tokplay.sources.source import HubModel, Source, TiktokenEncoding
from tokplay_core.errors import TokplayError

_MAX_LICENCE_BYTES = 5_000_000


class Origin:
    title: str
    """Its name in messages."""
    public_name: str
    """Its name in the site, which must not show this machine's folders."""
    commit: str | None = None

    def __init__(self, source: Source, *, refresh: bool) -> None:
        self.source = source
        match source.location:
            case HubModel() as model:
                self._snapshot = hub.find_snapshot(source, model, refresh=refresh)
                self.commit = self._snapshot.commit
                self.title = self.public_name = model.repository
            case TiktokenEncoding(name):
                self.title = self.public_name = f"tiktoken:{name}"
            case Path() as path:
                self.title, self.public_name = str(path), path.name

    @cached_property
    def path(self) -> Path:
        """The file or folder, downloaded if need be. An encoding has none."""
        location = self.source.location
        if isinstance(location, HubModel):
            return hub.download(self.source, location, self._snapshot)
        assert isinstance(location, Path)
        return location

    @cached_property
    def files(self) -> dict[str, bytes]:
        return read_local(self.path, self.source)

    def identity(self) -> list[str | bytes]:
        """Values of which one changes whenever the tokenizer's files or licences do."""
        parts: list[str | bytes] = [self.public_name, self.commit or ""]
        if isinstance(self.source.location, Path):
            for files in (self.files, self.own_licences()):
                parts += [part for file in files.items() for part in file]
        return parts

    def own_licences(self) -> dict[str, bytes]:
        """The licence files that lie with the vocabulary."""
        if isinstance(self.source.location, TiktokenEncoding) or not self.path.is_dir():
            return {}
        names = licence_names(self._snapshot.files if self.commit else list_folder(self.path))
        return {name: read_bytes(self.path / name, _MAX_LICENCE_BYTES) for name in names}

    def all_licences(self, own: dict[str, bytes]) -> dict[str, bytes]:
        """`own`, with the config's files and the catalog's notice."""
        named = {path.name: read_bytes(path, _MAX_LICENCE_BYTES) for path in self._named_licences()}
        licences = own | named
        if self.commit and self._snapshot.gated and not licences:
            warn(
                f"{self.title} is gated, but has no licence file. If its terms must travel with "
                'copies, save them and add licence = "FILE" to its [[tokenizer]] table.'
            )
        if self.source.notice and not any(name.upper().startswith("NOTICE") for name in licences):
            licences["NOTICE.txt"] = f"{self.source.notice}\n".encode()
        return licences

    def _named_licences(self) -> list[Path]:
        paths = self.source.options.licence
        if len({path.name.casefold() for path in paths}) < len(paths):
            raise TokplayError(f"Two licence files of {self.source.id} share a name. Rename one.")
        return paths
