"""Fetch a tokenizer's files from the Hugging Face hub, all from one commit."""

import hashlib
import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from tokplay.sources.cards import CARD_NAME, Card, card_of, read_card
from tokplay.sources.hub_ranges import download_header
from tokplay.sources.hub_requests import TemporaryError, request
from tokplay.sources.model_files import (
    licence_paths,
    name_a_gguf,
    source_names,
    where_else,
)
from tokplay.sources.source import ANSWER_SECONDS, HubModel, Source, SourceUnavailableError
from tokplay.support import cache
from tokplay.support.console import step, warn
from tokplay.support.inputs import read_bytes
from tokplay_core.formats.folders import inside, vocabulary_names
from tokplay_core.limits import MAX_TOKENIZER_BYTES

T = TypeVar("T")

# The hub counts requests over five minutes.
_PATIENCE_SECONDS = 310
_PATIENCE_WITH_A_FALLBACK = 30


@dataclass(frozen=True)
class Snapshot:
    commit: str
    files: dict[str, str | None]
    """Each file's sum, where the hub tells it."""
    gated: bool
    card: Card
    content: str = ""
    """A sum of the files as they were downloaded. Empty until they are."""


class HubRepository:
    """The hub is asked for the commit once, and again only on `refresh`."""

    def __init__(self, source: Source, model: HubModel, *, refresh: bool) -> None:
        """Makes at most one request, and downloads nothing."""
        self._source, self._model, self._refresh = source, model, refresh
        self._subfolder = source.options.subfolder or ""
        self._place = [os.environ.get("HF_ENDPOINT", ""), model.repository]
        self._key = [*self._place, model.revision or "", model.gguf or self._subfolder]
        self._key.append("with code" if source.options.trust_remote_code else "")
        self._earlier = _recall("snapshots", self._key)
        try:
            self._found = self._earlier if self._earlier and not refresh else self._ask()
        except TemporaryError as error:
            self._found = self._fall_back(error)

    @cached_property
    def snapshot(self) -> Snapshot:
        if self._found.content:
            return self._found
        try:
            if self._model.gguf:
                self._header(self._found.commit)
            folder = self._download(self._found, distrust=self._refresh)
        except TemporaryError as error:
            return self._fall_back(error)
        snapshot = self._with_content(self._found, folder)
        _store("snapshots", self._key, snapshot)
        return snapshot

    def folder(self) -> Path:
        """The commit's folder in the hub's own cache. Files already there need no network."""
        return self._download(self.snapshot, distrust=False)

    def gguf_header(self) -> bytes:
        return self._header(self.snapshot.commit)

    def _header(self, commit: str) -> bytes:
        """It is kept in tokplay's cache, since the hub's own holds only whole files."""
        from huggingface_hub import hf_hub_url

        repository, path = self._model.repository, self._model.gguf

        def download() -> bytes:
            url, name = hf_hub_url(repository, path, revision=commit), f"{repository}/{path}"
            with step(f"Reading the header of {name}"):
                return self._request(lambda: download_header(url, name))

        return cache.remember("headers", [*self._place, commit, path], download)

    def _ask(self) -> Snapshot:
        from huggingface_hub import model_info

        repository, revision = self._model.repository, self._model.revision
        # Unlike a download, this call neither retries nor takes its timeout from the environment.
        info = self._request(
            lambda: model_info(
                repository, revision=revision, timeout=ANSWER_SECONDS, files_metadata=True
            )
        )
        files = {
            file.rfilename: file.lfs.sha256 if file.lfs else file.blob_id
            for file in info.siblings or []
        }
        card = card_of(vars(info.card_data) if info.card_data else {})
        listing = Snapshot(str(info.sha), files, bool(info.gated), card)
        self._require_tokenizer(list(files))
        _store("listings", [*self._place, listing.commit], listing)
        return listing

    def _require_tokenizer(self, paths: list[str]) -> None:
        repository, gguf = self._model.repository, self._model.gguf
        if gguf and gguf not in paths:
            advice = name_a_gguf(repository, paths) or "It holds no GGUF."
            raise SourceUnavailableError(
                f"{repository} has no file {gguf}. {advice}", "The hub has no such file."
            )
        if not gguf and not vocabulary_names(inside(self._subfolder, paths)):
            where = f"in {self._subfolder}" if self._subfolder else "at its top"
            advice = where_else(repository, paths) or "If it is an adapter, name its base model."
            raise SourceUnavailableError(
                f"{repository} holds no tokenizer files {where}. {advice}",
                "It holds no tokenizer files.",
            )

    def _request(self, call: Callable[[], T]) -> T:
        patience = _PATIENCE_WITH_A_FALLBACK if self._earlier else _PATIENCE_SECONDS
        if self._source.optional:
            patience = ANSWER_SECONDS
        return request(call, self._source, self._model, patience=patience)

    def _vocabulary_files(self, snapshot: Snapshot) -> list[str]:
        if self._model.gguf:
            return []
        names = source_names(inside(self._subfolder, snapshot.files), self._source)
        return [f"{self._subfolder}/{name}".lstrip("/") for name in names]

    def _wanted(self, snapshot: Snapshot) -> list[str]:
        card = [CARD_NAME] if CARD_NAME in snapshot.files and not snapshot.card else []
        licences = licence_paths(snapshot.files, self._subfolder)
        return [*self._vocabulary_files(snapshot), *licences, *card]

    def _with_content(self, snapshot: Snapshot, folder: Path) -> Snapshot:
        files = (read_bytes(folder / name, MAX_TOKENIZER_BYTES) for name in self._wanted(snapshot))
        card = snapshot.card or read_card(folder)
        return replace(snapshot, content=cache.fingerprint(files), card=card)

    def _download(self, snapshot: Snapshot, *, distrust: bool) -> Path:
        """With `distrust`, a cached file is kept only if it has the sum that the hub states."""
        from huggingface_hub import try_to_load_from_cache

        folder = cache.cache_dir() / "no files"  # All that a GGUF may come with is optional.
        for name in self._wanted(snapshot):
            found = try_to_load_from_cache(self._model.repository, name, revision=snapshot.commit)
            stated = snapshot.files[name]
            path = Path(found) if isinstance(found, str) else None
            if not path or (not _has_sum(path, stated) if stated else distrust):
                path = self._download_file(name, snapshot.commit, again=path is not None)
                if stated and not _has_sum(path, stated):
                    path = self._download_file(name, snapshot.commit, again=True)
                    self._require_sum(path, stated, name)
            folder = path.parents[name.count("/")]
        return folder

    def _download_file(self, name: str, commit: str, *, again: bool) -> Path:
        from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

        repository = self._model.repository

        def download() -> str:
            # Asked first, since a download waits as long as the hub or the environment says.
            url = hf_hub_url(repository, name, revision=commit)
            get_hf_file_metadata(url, timeout=2 * ANSWER_SECONDS)
            return hf_hub_download(repository, name, revision=commit, force_download=again)

        with _quietly(), step(f"Downloading {repository}/{name}"):
            return Path(self._request(download))

    def _require_sum(self, path: Path, stated: str, name: str) -> None:
        if not _has_sum(path, stated):
            raise SourceUnavailableError(
                f"The download of {self._model.repository}/{name} is damaged: it does not have "
                "the sum that the hub states. Try again, or on another network.",
                "Its download was damaged.",
            )

    def _fall_back(self, error: TemporaryError) -> Snapshot:
        if not (found := self._earlier or self._in_hub_cache()):
            raise error
        warn(
            f"{self._model.repository} comes from its local cache, at commit "
            f"{found.commit[:7]}. {error.brief}"
        )
        return found

    def _in_hub_cache(self) -> Snapshot | None:
        """What an earlier use of transformers left on this machine, unless it is only a part."""
        from huggingface_hub import try_to_load_from_cache

        name = f"{self._subfolder}/tokenizer_config.json".lstrip("/")
        found = try_to_load_from_cache(self._model.repository, name, revision=self._model.revision)
        if self._model.gguf or not isinstance(found, str):
            return None
        folder = Path(found).parents[name.count("/")]
        names = [
            path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()
        ]
        snapshot = Snapshot(folder.name, dict.fromkeys(sorted(names)), gated=False, card={})
        whole = _recall("listings", [*self._place, snapshot.commit]) or snapshot
        if not set(self._vocabulary_files(whole)) <= set(names):
            return None
        has_vocabulary = vocabulary_names(inside(self._subfolder, names))
        return self._with_content(snapshot, folder) if has_vocabulary else None


def _recall(kind: str, key: list[str]) -> Snapshot | None:
    known = cache.recall(kind, key)
    return Snapshot(**json.loads(known)) if known else None


def _store(kind: str, key: list[str], snapshot: Snapshot) -> None:
    cache.store(kind, key, json.dumps(asdict(snapshot)).encode())


def _has_sum(path: Path, stated: str) -> bool:
    """A large file is known by its SHA-256, and any other by its id in git."""
    data = read_bytes(path, MAX_TOKENIZER_BYTES)
    return stated in (
        cache.sha256(data),
        hashlib.sha1(b"blob %d\0%b" % (len(data), data)).hexdigest(),
    )


@contextmanager
def _quietly() -> Iterator[None]:
    """The library's progress bars would fight with ours."""
    from huggingface_hub.utils import (  # type: ignore[attr-defined]
        are_progress_bars_disabled,
        disable_progress_bars,
        enable_progress_bars,
    )

    were_on = not are_progress_bars_disabled() and "HF_HUB_DISABLE_PROGRESS_BARS" not in os.environ
    if were_on:
        disable_progress_bars()
    try:
        yield
    finally:
        if were_on:
            enable_progress_bars()
