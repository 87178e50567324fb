"""Work out what each SOURCE means. Nothing is downloaded or read here."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from tokplay.config import CONFIG_NAME, Config, TokenizerEntry, config_path
from tokplay.sources.catalog import catalog
from tokplay.sources.model_files import list_folder
from tokplay.sources.names import encoding_of_model, openai_models
from tokplay.sources.source import HubModel, Source, TiktokenEncoding
from tokplay.support.assets import asset_dir
from tokplay.support.console import warn
from tokplay.support.ids import derive_id, id_problem
from tokplay_core.errors import TokplayError
from tokplay_core.formats.folders import vocabulary_names
from tokplay_core.spelling import did_you_mean, not_one_of

_HUB_ID = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*", re.ASCII)
_HUB_GGUF = re.compile(r"(\w[\w.-]*/\w[\w.-]*)/((?:\w[^/\\]*/)*\w[^/\\]*\.gguf)", re.ASCII | re.I)
_HUB_PAGE = re.compile(
    r"https://(?:huggingface|hf)\.co/([^/]+/[^/?#]+)(?:/(?:blob|resolve)/[^/]+(/[^?#]+\.gguf))?"
)
_FILE_SUFFIXES = (".json", ".model", ".tiktoken", ".txt", ".gguf")
# The names that config files of version 1 could take from the catalog.
_FIRST_CATALOG = (
    *("gpt2", "bert", "t5", "xlm-roberta", "smollm2", "florence-2", "kannada", "qwen2"),
    *("o200k", "cl100k", "qwen-vl", "llama-2", "llama-3", "gemma-2"),
)


def resolve_sources(arguments: Sequence[str], config: Config) -> list[Source]:
    """The tokenizers named; with none, the config's, else the catalog's default set."""
    sources = _choose(arguments, config)
    for source in sources:
        if source.options.trust_remote_code and not config.may_run_code:
            raise TokplayError(
                f"{config.path} lets {source.id} run Python code of its own, but only a config "
                f"that you name may do that. If you trust it, add -c {CONFIG_NAME} (in Python, "
                f'config="{CONFIG_NAME}").'
            )
    return sources


def _choose(arguments: Sequence[str], config: Config) -> list[Source]:
    folder = config.path.parent if config.path else Path.cwd()
    configured = [_resolve(_as_it_was_meant(entry, folder), folder) for entry in config.tokenizer]
    _refuse_duplicates(configured, f"Give each [[tokenizer]] in {config.path} an id of its own.")
    if arguments:
        by_id = {source.id: source for source in configured}
        named = [
            _resolve_argument(argument, by_id, config) for argument in dict.fromkeys(arguments)
        ]
        _refuse_duplicates(named, "Write ID=SOURCE to give one of them another id.")
        return named

    sources = configured or [
        _from_catalog(name, "", TokenizerEntry(source=name, optional=entry.default == "optional"))
        for name, entry in catalog().items()
        if entry.default != "no"
    ]
    ids = [source.id for source in sources]
    if config.default is not None and config.default not in ids:
        raise TokplayError(f"{config.path}: default: {not_one_of(config.default, 'id', ids)}")
    return sources


def _as_it_was_meant(entry: TokenizerEntry, folder: Path) -> TokenizerEntry:
    """A stored config keeps its own file or folder when the catalog later takes that name."""
    name = entry.source
    is_taken = name in catalog() and name not in _FIRST_CATALOG
    if not (is_taken and _holds_a_tokenizer(folder / name)):
        return entry
    warn(f'{name} is a catalog name too. The config gets your own: write source = "./{name}".')
    return entry.model_copy(update={"source": f"./{name}"})


def _holds_a_tokenizer(path: Path) -> bool:
    return _exists(path) and (not path.is_dir() or bool(vocabulary_names(list_folder(path))))


def _resolve_argument(argument: str, configured: dict[str, Source], config: Config) -> Source:
    chosen_id, text = None, argument
    if "=" in argument and "://" not in argument and not _exists(Path(argument)):
        chosen_id, text = argument.split("=", 1)
        if problem := id_problem(chosen_id):
            raise TokplayError(problem)
    if not text.strip():
        raise TokplayError("A SOURCE cannot be empty. `tokplay list` shows some.")
    if text not in configured:
        entry = TokenizerEntry.model_construct(source=text, id=chosen_id)
        source = _resolve(entry, Path.cwd())
        return replace(source, hint=did_you_mean(text, configured) or source.hint)
    source = configured[text]
    if config.was_found and _changes_a_known_name(source):
        warn(
            f"{text} is not the usual tokenizer of that name here: {config.path} defines it, "
            f"from {source.options.source}."
        )
    # What the user asks for by name is never skipped.
    options = source.options.model_copy(update={"optional": False})
    return replace(source, id=chosen_id or source.id, options=options)


def _changes_a_known_name(source: Source) -> bool:
    """Whether its id is a catalog name or an OpenAI model's, which usually means another."""
    name = source.id
    if name in catalog():
        usual = _from_catalog(name, "", TokenizerEntry(source=name))
    elif encoding := encoding_of_model(name):
        usual = Source(name, name, TiktokenEncoding(encoding), TokenizerEntry(source=name))
    else:
        return False
    return (usual.location, usual.export_options) != (source.location, source.export_options)


def _resolve(entry: TokenizerEntry, folder: Path) -> Source:
    source = _locate(entry, folder)
    if entry.revision and not isinstance(source.location, HubModel):
        raise TokplayError(f"{entry.source} is not on the hub, so it cannot have a revision.")
    if entry.subfolder and isinstance(source.location, TiktokenEncoding):
        raise TokplayError(f"{entry.source} is a tiktoken encoding, so it has no subfolder.")
    if entry.subfolder and isinstance(source.location, HubModel) and source.location.gguf:
        raise TokplayError(f"{entry.source} is a file. Write its subfolder as part of its path.")
    if entry.id and entry.id != source.id:
        source = replace(source, id=entry.id, name=entry.id)
    return replace(source, name=entry.name or source.name)


def _locate(entry: TokenizerEntry, folder: Path) -> Source:
    text = entry.source
    if text.startswith("tiktoken:"):
        encoding = text.removeprefix("tiktoken:")
        return Source(derive_id(encoding), encoding, TiktokenEncoding(encoding), entry)

    path = config_path(folder, text)
    exists = _exists(path)
    name, _, revision = text.partition("@")
    if text in catalog() or (name in catalog() and not exists):
        if _holds_a_tokenizer(path):
            warn(f"{text} means the catalog's tokenizer. For the one in {folder}, write ./{text}")
        return _from_catalog(name, revision, entry)
    if "://" in text:
        page = _HUB_PAGE.match(text)
        fix = "Download the file, and give its path."
        if page:
            fix = f"Write its hub id: {page[1]}{page[2] or ''}"
        raise TokplayError(f"A SOURCE cannot be a URL. {fix}")
    # Where the first folder is one of the user's, the path is mistyped, and is not for the hub.
    if (gguf := _HUB_GGUF.fullmatch(name)) and not _exists(folder / name.partition("/")[0]):
        model = HubModel(gguf[1], _one_revision(entry, revision), gguf[2])
        stem = PurePosixPath(name).stem
        return Source(derive_id(stem), stem, model, entry)
    is_path = exists or name.lower().endswith(_FILE_SUFFIXES)
    if not is_path and not re.search(r"[/\\@]", text) and (used := encoding_of_model(text)):
        return Source(derive_id(text), text, TiktokenEncoding(used), entry)
    if is_path or not _HUB_ID.fullmatch(name):
        # Not resolve(): the target of a link in the hub's cache has a sum for a name.
        path = Path(os.path.normpath(path))
        last = path.name if exists and path.is_dir() else path.stem
        return Source(derive_id(last), derive_id(last), path, entry)

    last = name.rpartition("/")[2]
    model = HubModel(name, _one_revision(entry, revision))
    rows = (row for row in catalog().values() if row.preset in (None, entry.preset))
    listed = next((row for row in rows if row.source.lower() == name.lower()), None)
    hint = "" if "/" in name else did_you_mean(name, [*catalog(), *openai_models()])
    return Source(derive_id(last), last, model, entry, listed, hint)


def _one_revision(entry: TokenizerEntry, after_name: str) -> str | None:
    if after_name and entry.revision and after_name != entry.revision:
        raise TokplayError(
            f'{entry.source} also has revision = "{entry.revision}". Keep one of the two.'
        )
    return after_name or entry.revision


def _from_catalog(name: str, revision: str, entry: TokenizerEntry) -> Source:
    row = catalog()[name]
    spelt_out = {
        "source": f"{row.source}@{revision}" if revision and "/" in row.source else row.source,
        "preset": entry.preset or row.preset,
        "revision": entry.revision or revision or None,
    }
    source = _resolve(entry.model_copy(update=spelt_out), asset_dir("data"))
    return replace(source, id=name, name=row.name, listed=row)


def _refuse_duplicates(sources: Sequence[Source], fix: str) -> None:
    seen: dict[str, Source] = {}
    for source in sources:
        # Ids become file names, and some file systems ignore case.
        other = seen.setdefault(source.id.casefold(), source)
        if other is not source:
            raise TokplayError(
                f'Duplicate id "{source.id}": both {other.options.source} '
                f"and {source.options.source} have it. {fix}"
            )


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except OSError:  # Too long a name, or no right to look: reading it will say which.
        return False
