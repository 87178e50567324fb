"""From a source to a verified export. What has not changed comes from the cache."""

import json
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.metadata import version
from typing import Any

from tokplay.assets import asset_dir, read_tree
from tokplay.cache import fingerprint, recall, remember, store
from tokplay.console import step
from tokplay.references.base import Reference
from tokplay.sources import Source, SourceUnavailableError
from tokplay.sources.licences import complete_licences
from tokplay.sources.origin import Origin
from tokplay.verification.proof import Proof, prove
from tokplay_core.errors import TokplayError
from tokplay_core.formats.export import dump_export, load_export
from tokplay_core.tokenizer import Tokenizer

_LIBRARIES = ("transformers", "tokenizers", "tiktoken")
_OPTIONS_THAT_MATTER = {"preset", "trust_remote_code", "roles", "pattern", "special_tokens", "tags"}


@dataclass
class Exported:
    source: Source
    data: bytes
    info: dict[str, Any]
    licences: dict[str, bytes]
    proof: Proof | None
    reused: bool
    _tokenizer: Tokenizer | None = None

    def tokenizer(self) -> Tokenizer:
        if self._tokenizer is None:
            self._tokenizer = Tokenizer(load_export(self.data))
        return self._tokenizer


def export_source(
    source: Source, *, texts: Sequence[str] = (), verify: bool = True, refresh: bool = False
) -> Exported:
    """Export `source`, and prove it on the built-in texts and `texts`."""
    try:
        job = ExportJob(source, refresh=refresh)
        exported = job.export()
        if verify:
            key = [job.key, *texts]
            proof = remember("proofs", key, lambda: json.dumps(job.prove(exported, texts)).encode())
            exported.proof = json.loads(proof)
    except SourceUnavailableError:
        raise
    except TokplayError as error:
        raise type(error)(f"{source.id}: {error}") from error
    return exported


def verify_source(source: Source, texts: Sequence[str]) -> tuple[str, int]:
    """Verify now, whatever was proved before. Return the reference and the count of texts."""
    job = ExportJob(source, refresh=False)
    exported = job.export()
    reference = exported.info["reference"]
    return f"{reference['library']} {reference['version']}", job.prove(exported, texts)["cases"]


class ExportJob:
    """One source's way through the cache. Its library is loaded only on a miss, and only once."""

    def __init__(self, source: Source, *, refresh: bool) -> None:
        self.source = source
        self.origin = Origin(source, refresh=refresh)
        options = source.options.model_dump_json(include=_OPTIONS_THAT_MATTER)
        self.key = fingerprint([toolchain(), options, *self.origin.identity()])

    @cached_property
    def reference(self) -> Reference:
        from tokplay.references.choose import open_reference

        return open_reference(self.origin)

    def export(self) -> Exported:
        entry = recall("exports", [self.key])
        tokenizer = None
        if entry is None:
            with step(f"Exporting {self.source.id}"):
                entry, tokenizer = self._make_entry()
            store("exports", [self.key], entry)
        header, _, data = entry.partition(b"\n")
        info, in_hex = json.loads(header)
        found = {name: bytes.fromhex(content) for name, content in in_hex.items()}
        licences = complete_licences(found, self.source, gated=self.origin.gated)
        return Exported(self.source, data, info, licences, None, tokenizer is None, tokenizer)

    def prove(self, exported: Exported, texts: Sequence[str]) -> Proof:
        with step(f"Verifying {self.source.id}"):
            return prove(exported.tokenizer(), self.reference, texts)

    def _make_entry(self) -> tuple[bytes, Tokenizer]:
        """A line of JSON about the export, then the export; and the tokenizer loaded from it."""
        export = self.reference.export()
        library = self.reference.library
        export["reference"] = {
            "library": library,
            "version": version(library),
            "source": self.origin.public_name,
        }
        if self.origin.commit:
            export["reference"]["revision"] = self.origin.commit
        roles = self.source.options.roles
        export["settings"].setdefault("roles", {}).update(roles)

        data = dump_export(export)
        # Loaded from the bytes, so that what is verified is what the browser gets.
        tokenizer = Tokenizer(load_export(data))
        for role, token in roles.items():
            if tokenizer.token_to_id(token) is None:
                raise TokplayError(f'roles.{role}: "{token}" is not in {self.origin.title}.')
        licences = {name: content.hex() for name, content in self.origin.licences().items()}
        return json.dumps([tokenizer.info(), licences]).encode() + b"\n" + data, tokenizer


@cache
def toolchain() -> str:
    """A sum of all the code that makes or proves an export, so that an upgrade starts afresh."""
    builder = asset_dir("data").parent
    code = read_tree(asset_dir("core"), "*.py") | read_tree(asset_dir("core"), "*.wasm")
    parts: list[str | bytes] = [
        data for name, data in code.items() if not name.startswith("tools/")
    ]
    for package in ("references", "sources", "verification"):
        parts += read_tree(builder / package, "*.py").values()
    parts += [(builder / name).read_bytes() for name in ("exporting.py", "data/hard_texts.toml")]
    return fingerprint([*parts, *map(version, _LIBRARIES), unicodedata.unidata_version])
