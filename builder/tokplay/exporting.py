"""From a source to a verified export. What has not changed comes from the cache."""

import json
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.metadata import version
from multiprocessing.pool import AsyncResult, ThreadPool

from tokplay.references.base import Reference
from tokplay.sources import Source, SourceUnavailableError
from tokplay.sources.licences import Terms
from tokplay.sources.origin import Origin
from tokplay.sources.source import TiktokenEncoding
from tokplay.support.assets import asset_dir, read_tree
from tokplay.support.cache import fingerprint, recall, remember, store
from tokplay.support.console import step
from tokplay.verification.proof import Proof, prove
from tokplay_core.api.results import Info, info_of
from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError
from tokplay_core.export.packing import dump_export, load_export
from tokplay_core.export.schema import Export
from tokplay_core.formats import gguf
from tokplay_core.formats.companions import apply_model_files
from tokplay_core.formats.gguf.reading import gguf_export

_LIBRARIES = ("transformers", "tokenizers", "tiktoken", "sentencepiece", "protobuf", "jinja2")


@dataclass
class Exported:
    origin: Origin
    data: bytes
    info: Info
    downloaded_licences: dict[str, bytes]
    reused: bool
    proof: Proof | None = None
    _tokenizer: Codec | None = None

    @property
    def source(self) -> Source:
        return self.origin.source

    @property
    def is_gguf(self) -> bool:
        """Its reference, llama.cpp, is no Python library, so a build does not verify it."""
        return bool(self.info["reference"]["library"] == gguf.REFERENCE["library"])

    @cached_property
    def terms(self) -> Terms:
        return self.origin.terms(self.downloaded_licences)

    def tokenizer(self) -> Codec:
        if self._tokenizer is None:
            self._tokenizer = Codec(load_export(self.data))
        return self._tokenizer


def export_source(
    source: Source, *, texts: Sequence[str] = (), verify: bool = True, refresh: bool = False
) -> Exported:
    """Export `source`, and prove it on the built-in texts and `texts`."""
    return ExportJob(source, refresh=refresh).run(texts, verify=verify)


def export_live(live: object, *, verify: bool) -> Codec:
    """Export a library's own tokenizer object. It may change later, so nothing is cached."""
    from tokplay.references.live import open_live

    reference = open_live(live)
    tokenizer = Codec(load_export(dump_export(_export_of(reference, type(live).__name__))))
    if verify:
        prove(tokenizer, reference, ())
    return tokenizer


def start_jobs(sources: Sequence[Source], *, refresh: bool) -> list[AsyncResult["ExportJob"]]:
    """Reach for all sources at once, so that their waits overlap."""

    def start(source: Source) -> ExportJob:
        job = ExportJob(source, refresh=refresh)
        job.download_encoding()
        return job

    # Unlike an executor's, this pool's threads do not hold up Ctrl+C while they wait for the hub.
    with step("Looking for the tokenizers"), ThreadPool(len(sources) or 1) as pool:
        started = [pool.apply_async(start, [source]) for source in sources]
        for job in started:
            job.wait()
    return started


class ExportJob:
    """One source's way through the cache. Its library is loaded only on a miss, and only once."""

    def __init__(self, source: Source, *, refresh: bool) -> None:
        self.source = source
        self.origin = Origin(source, refresh=refresh)

    @cached_property
    def key(self) -> str:
        return fingerprint([toolchain(), self.source.export_options, *self.origin.identity()])

    @cached_property
    def reference(self) -> Reference:
        from tokplay.references.choose import open_reference

        return open_reference(self.origin)

    def download_encoding(self) -> None:
        location = self.source.location
        if isinstance(location, TiktokenEncoding) and recall("exports", [self.key]) is None:
            from tokplay.sources.encodings import download_encoding

            download_encoding(location.name)

    def run(self, texts: Sequence[str], *, verify: bool) -> Exported:
        with self._naming_the_source():
            exported = self.export()
            if verify and not exported.is_gguf:
                proof = remember(
                    "proofs",
                    [self.key, *texts],
                    lambda: json.dumps(self.prove(exported, texts)).encode(),
                )
                exported.proof = json.loads(proof)
        return exported

    def export(self) -> Exported:
        entry = recall("exports", [self.key])
        tokenizer = None
        if entry is None:
            downloaded = self.origin.downloaded_licences()
            with step(f"Exporting {self.source.id}"):
                data, tokenizer = self._make_export()
            # A line of JSON about the export, then the export.
            in_hex = {name: content.hex() for name, content in downloaded.items()}
            entry = json.dumps([info_of(tokenizer), in_hex]).encode() + b"\n" + data
            store("exports", [self.key], entry)
        header, _, data = entry.partition(b"\n")
        info, in_hex = json.loads(header)
        licences = {name: bytes.fromhex(content) for name, content in in_hex.items()}
        return Exported(self.origin, data, info, licences, tokenizer is None, None, tokenizer)

    def prove(self, exported: Exported, texts: Sequence[str]) -> Proof:
        with step(f"Verifying {self.source.id}"):
            return prove(exported.tokenizer(), self.reference, texts)

    def _make_export(self) -> tuple[bytes, Codec]:
        if header := self.origin.gguf:
            self.source.allow_only("a GGUF")
            export = gguf_export(header)
            export["reference"]["source"] = self.origin.public_name
        else:
            export = _export_of(self.reference, self.origin.public_name)
        if self.origin.commit:
            export["reference"]["revision"] = self.origin.commit
        roles = self.source.options.roles
        export["settings"].setdefault("roles", {}).update(roles)
        files = {name.lower(): data for name, data in self.origin.files.items()}
        apply_model_files(export["settings"], files)

        data = dump_export(export)
        # Loaded from the bytes, so that what is verified is what the browser gets.
        tokenizer = Codec(load_export(data))
        for role, token in roles.items():
            if tokenizer.token_to_id(token) is None:
                raise TokplayError(f'roles.{role}: "{token}" is not in {self.origin.title}.')
        return data, tokenizer

    @contextmanager
    def _naming_the_source(self) -> Iterator[None]:
        try:
            yield
        except SourceUnavailableError:
            raise
        except TokplayError as error:
            raise type(error)(f"{self.source.id}: {error}") from error


def _export_of(reference: Reference, public_name: str) -> Export:
    export = reference.export()
    export["notes"] += reference.notes
    library = reference.library
    export["reference"] = {"library": library, "version": version(library), "source": public_name}
    return export


@cache
def toolchain() -> str:
    """A sum of all the code that makes or proves an export, so that an upgrade starts afresh."""
    builder = asset_dir("data").parent
    code = read_tree(asset_dir("core"), "*.py") | read_tree(asset_dir("core"), "*.wasm")
    parts: list[str | bytes] = [data for name, data in code.items() if not name.startswith("page/")]
    for package in ("references", "sources", "verification"):
        parts += read_tree(builder / package, "*.py").values()
    parts += [(builder / name).read_bytes() for name in ("exporting.py", "data/hard_texts.toml")]
    return fingerprint([*parts, *map(version, _LIBRARIES), unicodedata.unidata_version])
