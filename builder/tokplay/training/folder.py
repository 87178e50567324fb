"""The files of an extended or pruned tokenizer, proved as transformers loads them."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from tokplay.corpus import find_files
from tokplay.exporting import Exported, ExportJob
from tokplay.references.auto_tokenizer import AutoTokenizer
from tokplay.references.base import LibraryError
from tokplay.references.folders import load_files
from tokplay.sources import Source
from tokplay.sources.cards import CARD_NAME, card_of, card_text
from tokplay.support.outputs import EditableFolder
from tokplay.training.proof import ProofError
from tokplay_core.export.schema import Export
from tokplay_core.formats.companions import read_object
from tokplay_core.formats.folders import TEMPLATE_FOLDER
from tokplay_core.formats.gguf.header import licence_card
from tokplay_core.formats.writing import GENERIC_CLASS, tokenizer_config, tokenizer_json
from tokplay_core.training.departures import in_library

EMBEDDING_MAP = "embedding_map.json"
_TITLE = "the new tokenizer"
_TEMPLATES = ("chat_template.jinja", f"{TEMPLATE_FOLDER}/")
# These would lead transformers to the old vocabulary, or to code that is not copied.
_STALE_KEY_ENDS = ("_file", "_files", "auto_map", "name_or_path")


class Folder(NamedTuple):
    files: dict[str, bytes]
    notes: list[str]


def output_folder(
    path: Path, source: Source, corpus: Sequence[Path], *, force: bool
) -> EditableFolder:
    inputs = [*source.local_paths, *corpus, *find_files(corpus)]
    return EditableFolder(path, "a tokenizer", ".tokplay-tokenizer", inputs=inputs, force=force)


class Original:
    """The tokenizer to adapt, and the files that came with it."""

    def __init__(self, source: Source) -> None:
        self._job = ExportJob(source, refresh=False)
        self._exported: Exported = self._job.run((), verify=True)
        # Files that lie beside a GGUF are no part of its tokenizer.
        self._files = {} if self._exported.is_gguf else self._job.origin.files
        self.codec = self._exported.tokenizer()
        self.in_library = in_library(self.codec)
        """The same, in the components of `tokenizers`. Adapting starts from this one."""

    def adapted(
        self, export: Export, old_ids: list[list[int]], change: str, prove: Callable[[Any], None]
    ) -> Folder:
        """`prove` is given what transformers loads, and raises ProofError if that is wrong."""
        origin = self._job.origin
        files = {
            name: data
            for name, data in self._files.items()
            if name.startswith(_TEMPLATES) or name == "normalizer.json"
        }
        files["tokenizer.json"] = tokenizer_json(export).encode()
        files, notes = self._with_proved_config(files, self._config(export), prove)
        files[EMBEDDING_MAP] = json.dumps(old_ids, separators=(",", ":")).encode() + b"\n"
        if origin.gguf and (card := card_of(licence_card(origin.gguf))):
            files[CARD_NAME] = card_text(card).encode()
        return Folder(origin.terms(self._exported.downloaded_licences, change).files | files, notes)

    def _config(self, export: Export) -> dict[str, Any]:
        files = self._files
        config: dict[str, Any] = {}
        for name in "special_tokens_map.json", "tokenizer_config.json":
            config |= read_object(files[name], name) if name in files else {}
        config = {key: value for key, value in config.items() if not key.endswith(_STALE_KEY_ENDS)}
        config |= tokenizer_config(export)
        if "chat_template.jinja" in files:
            config.pop("chat_template", None)
        return config

    def _with_proved_config(
        self, files: dict[str, bytes], config: dict[str, Any], prove: Callable[[Any], None]
    ) -> Folder:
        """The model's own class is kept, unless it rebuilds the pipeline in another way."""

        def with_class(name: str) -> dict[str, bytes]:
            text = json.dumps(config | {"tokenizer_class": name}, ensure_ascii=False, indent=2)
            return files | {"tokenizer_config.json": f"{text}\n".encode()}

        own_class = self._own_class()
        if own_class:
            with suppress(ProofError, LibraryError):
                prove(load_files(with_class(own_class), _TITLE))
                return Folder(with_class(own_class), [])
        generic = with_class(GENERIC_CLASS)
        prove(load_files(generic, _TITLE))
        if own_class and self._model_forces_class(generic, own_class):
            note = (
                f"Keep this folder apart from the model's config.json. Beside it, transformers "
                f"would load {own_class}, which ignores a part of the new tokenizer.json."
            )
            return Folder(generic, [note])
        return Folder(generic, [])

    def _own_class(self) -> str | None:
        reference = None if self._exported.is_gguf else self._job.reference
        if not isinstance(reference, AutoTokenizer):
            return None
        kind = type(reference.tokenizer)
        return kind.__name__ if kind.__module__.startswith("transformers.models.") else None

    def _model_forces_class(self, files: dict[str, bytes], class_name: str) -> bool:
        model_config = self._files.get("config.json")
        if model_config is None:
            return False
        loaded = load_files(files | {"config.json": model_config}, _TITLE)
        return type(loaded).__name__ == class_name
