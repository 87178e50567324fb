"""A source pinned to its content. Making one is cheap: it is all that an unchanged rebuild does."""

from functools import cached_property
from pathlib import Path

from tokplay.sources import hub
from tokplay.sources.files import licence_names, list_folder, read_local
from tokplay.sources.licences import read_licences
from tokplay.sources.source import HubModel, Source, TiktokenEncoding


class Origin:
    title: str
    """Its name in messages."""
    public_name: str
    """Its name in the site, which must not show this machine's folders."""
    commit: str | None = None
    gated = False

    def __init__(self, source: Source, *, refresh: bool) -> None:
        self.source = source
        match source.location:
            case HubModel() as model:
                self._snapshot = hub.find_snapshot(source, model, refresh=refresh)
                self.commit, self.gated = self._snapshot.commit, self._snapshot.gated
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
            for files in (self.files, self.licences()):
                parts += [part for file in files.items() for part in file]
        return parts

    def licences(self) -> dict[str, bytes]:
        """The licence files that lie with the vocabulary."""
        if isinstance(self.source.location, TiktokenEncoding) or not self.path.is_dir():
            return {}
        names = licence_names(self._snapshot.files if self.commit else list_folder(self.path))
        return read_licences(self.path / name for name in names)
