"""A source pinned to its content. Making one is cheap: it is all that an unchanged rebuild does."""

from functools import cached_property
from pathlib import Path

from tokplay.sources.cards import card_of, read_card
from tokplay.sources.hub import HubRepository
from tokplay.sources.licences import CONVERTED, Terms, read_licences, terms_of
from tokplay.sources.model_files import licence_paths, list_folder, read_local, refuse_outside_links
from tokplay.sources.source import HubModel, Source, TiktokenEncoding
from tokplay_core.formats.gguf.header import Header, licence_card, parse_header
from tokplay_core.formats.identify import identify


class Origin:
    title: str
    """Its name in messages."""
    public_name: str
    """Its name in the site, which must not show this machine's folders."""

    def __init__(self, source: Source, *, refresh: bool) -> None:
        """Asks the hub at most once, and downloads nothing."""
        self.source = source
        self._hub: HubRepository | None = None
        self._subfolder = source.options.subfolder or ""
        match source.location:
            case HubModel() as model:
                self._hub = HubRepository(source, model, refresh=refresh)
                self.title = self.public_name = f"{model.repository}/{model.gguf}".rstrip("/")
            case TiktokenEncoding(name):
                self.title = self.public_name = f"tiktoken:{name}"
            case Path() as path:
                self.title, self.public_name = str(path), path.name
        if self._subfolder:
            self.title += f"/{self._subfolder}"
            self.public_name += f"/{self._subfolder}"

    @property
    def commit(self) -> str | None:
        return self._hub.snapshot.commit if self._hub else None

    @cached_property
    def _root(self) -> Path:
        if self._hub:
            return self._hub.folder()
        assert isinstance(self.source.location, Path)
        return self.source.location

    @property
    def path(self) -> Path:
        """The file or folder, downloaded if need be. An encoding has none."""
        return self._root / self._subfolder

    @cached_property
    def files(self) -> dict[str, bytes]:
        """Of a GGUF, only the header."""
        match self.source.location:
            case TiktokenEncoding():
                return {}
            case HubModel(gguf=path) if path and self._hub:
                return {path: self._hub.gguf_header()}
        return read_local(self.path, self.source)

    @cached_property
    def gguf(self) -> Header | None:
        if isinstance(self.source.location, HubModel) and not self.source.location.gguf:
            return None
        for name, data in self.files.items():
            if identify(name, data).kind == "gguf":
                is_itself = self.title.endswith(name)
                return parse_header(data, self.title if is_itself else f"{self.title}/{name}")
        return None

    def identity(self) -> list[str | bytes]:
        """Values of which one changes whenever the tokenizer's files do."""
        if self._hub:
            return [self.public_name, self._hub.snapshot.commit, self._hub.snapshot.content]
        return [self.public_name, *(part for file in self.files.items() for part in file)]

    def downloaded_licences(self) -> dict[str, bytes]:
        """A repository's licence files. They are kept with the export, to spare the hub."""
        return self._read_licences(list(self._hub.snapshot.files)) if self._hub else {}

    def terms(self, downloaded: dict[str, bytes], change: str = CONVERTED) -> Terms:
        """What a site must carry. Ask only in order to publish: this warns and refuses."""
        own_card = card_of(licence_card(self.gguf)) if self.gguf else {}
        if self._hub:
            snapshot = self._hub.snapshot
            card = snapshot.card or own_card
            return terms_of(self.source, downloaded, card, gated=snapshot.gated, change=change)
        if not isinstance(self.source.location, Path) or not self._root.is_dir():
            return terms_of(self.source, {}, own_card, gated=False, change=change)
        names = list_folder(self._root)
        if self._subfolder:
            names += [f"{self._subfolder}/{name}" for name in list_folder(self.path)]
        # These are published whatever they hold, unlike a vocabulary, which has to parse.
        templates = [name for name in names if name.lower().endswith(".jinja")]
        refuse_outside_links(self._root, [*licence_paths(names, self._subfolder), *templates])
        card = read_card(self._root) or own_card
        return terms_of(self.source, self._read_licences(names), card, gated=False, change=change)

    def _read_licences(self, names: list[str]) -> dict[str, bytes]:
        return read_licences(self._root / name for name in licence_paths(names, self._subfolder))
