"""Have transformers load a model's files. What it fails on, it seldom says: find that out."""

import os
from contextlib import suppress
from typing import Any

from tokplay.references.auto_tokenizer import AutoTokenizer
from tokplay.references.base import LibraryError, library_errors
from tokplay.references.classes import refuse_class
from tokplay.references.model_copy import copy_of
from tokplay.sources.origin import Origin
from tokplay.sources.source import HubModel
from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError
from tokplay_core.formats.companions import read_object, template_of
from tokplay_core.formats.identify import identify
from tokplay_core.formats.ranks import parse_ranks
from tokplay_core.formats.sentencepiece import sentencepiece_export
from tokplay_core.formats.tokenizer_json import read_tokenizer_json
from tokplay_core.parsing import decode_text, refuse_stand_ins

_TEXT_SUFFIXES = (".json", ".txt", ".jinja")
_CONFIGS = {"tokenizer.json", "tokenizer_config.json", "config.json"}


def open_folder(origin: Origin) -> AutoTokenizer:
    title, location = origin.title, origin.source.location
    files = dict(_as_transformers_reads(title, *file) for file in origin.files.items())
    stated_class = ""
    with suppress(KeyError, TokplayError):
        config = read_object(files["tokenizer_config.json"], title)
        stated_class = str(config.get("tokenizer_class"))
    repository = location.repository if isinstance(location, HubModel) else None
    try:
        if not origin.source.options.trust_remote_code:
            tokenizer = load_files(files, title, repository, stated_class)
        elif repository and "tokenizer.json" in files and not origin.source.options.subfolder:
            # Its code may fetch further files of the repository.
            tokenizer = _load(repository, title, revision=origin.commit, trust_remote_code=True)
        else:
            tokenizer = _load(str(origin.path), title, trust_remote_code=True)
    except LibraryError as error:
        refuse_class(stated_class.removesuffix("Fast"), title)
        raise _explain(error, origin, files) from error
    if not tokenizer.chat_template and "chat_template.json" in files:
        name = f"{title}/chat_template.json"  # A processor's, which the tokenizer does not read.
        tokenizer.chat_template = template_of(read_object(files["chat_template.json"], name), name)
    return AutoTokenizer(tokenizer, title, files)


def load_files(
    files: dict[str, bytes], title: str, repository: str | None = None, stated_class: str = ""
) -> Any:
    with copy_of(files) as folder:
        options: dict[str, Any] = {"trust_remote_code": False, "local_files_only": True}
        if repository and "config.json" in files:
            options["config"] = _config_named(repository, folder, title)
        return _load(folder, title, stated_class, **options)


def _transformers() -> Any:
    # Else it warns that PyTorch is missing, and about settings that are of no concern here.
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    import transformers

    return transformers


def _config_named(repository: str, folder: str, title: str) -> Any:
    """transformers overrules the tokenizer class of some repositories, by their name."""
    transformers = _transformers()
    with library_errors(f"transformers cannot load {title}"):
        try:
            config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
        except (ValueError, OSError):  # AutoTokenizer too goes on without knowing the model.
            config = transformers.PreTrainedConfig.from_pretrained(folder)
    config.name_or_path = repository
    return config


def _load(place: str, title: str, stated_class: str = "", **options: Any) -> Any:
    """The result is that without mistral-common, whether that is installed or not."""
    transformers = _transformers()
    with library_errors(f"transformers cannot load {title}"):
        if stated_class == "MistralCommonBackend":
            options.pop("config", None)
            return transformers.TokenizersBackend.from_pretrained(place, **options)
        return transformers.AutoTokenizer.from_pretrained(place, mistral_format=False, **options)


def _as_transformers_reads(folder: str, name: str, data: bytes) -> tuple[str, bytes]:
    """It wants plain UTF-8 under names in lower case, and takes any text for a vocab.txt."""
    title = f"{folder}/{name}"
    if name.lower() in ("vocab.txt", "merges.txt"):
        refuse_stand_ins(decode_text(data, title), title)
    if not name.lower().endswith(_TEXT_SUFFIXES):
        return name if name.endswith(".py") else name.lower(), data
    return name if "/" in name else name.lower(), decode_text(data, title).encode()


def _explain(error: LibraryError, origin: Origin, files: dict[str, bytes]) -> TokplayError:
    title = origin.title
    way_round = ""
    if "tokenizer.json" in files:
        file = f"{title}/tokenizer.json"
        give = "download its tokenizer.json and give that" if origin.commit else f"give {file}"
        way_round = f" To use the tokenizer without the model's config, {give}."
    if not origin.source.options.trust_remote_code and "trust_remote_code" in str(error.__cause__):
        return TokplayError(
            f"{title} can only be loaded by running its own code. If you have read and trust that "
            f"code, set trust_remote_code = true in its [[tokenizer]] table.{way_round}"
        )
    for name, data in files.items():
        _check_file(f"{title}/{name}", data)
    if not files.keys() & _CONFIGS:
        return TokplayError(
            f"{title} has a vocabulary, but nothing that says how to use it. "
            "Add the model's tokenizer.json, or its tokenizer_config.json and config.json."
        )
    return LibraryError(f"{str(error).rstrip('.')}.{way_round}")


def _check_file(name: str, data: bytes) -> None:
    identity = identify(name, data)
    if identity.kind == "stand-in" and identity.use == "tokenizer":
        raise identity.refusal(name)
    if identity.kind == "sentencepiece":
        sentencepiece_export(data, name)
    elif identity.kind == "ranks":
        parse_ranks(decode_text(data, name), name)
    elif name.endswith("/tokenizer.json"):
        Codec(read_tokenizer_json(decode_text(data, name), name))
    elif name.endswith(".json"):
        read_object(data, name)
