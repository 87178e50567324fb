"""Choose the library that a source must equal, from the files that it turns out to have."""

import re
import tempfile
from pathlib import Path

from tokplay.references.auto_tokenizer import AutoTokenizer
from tokplay.references.base import LibraryError, Reference, library_errors
from tokplay.references.qwen_vl import QwenVL
from tokplay.references.ranks import NamedEncoding, Ranks
from tokplay.references.tokenizer_json import Florence, TokenizerJson
from tokplay.sources.encodings import get_encoding
from tokplay.sources.files import vocabulary_names
from tokplay.sources.origin import Origin
from tokplay.sources.source import HubModel, Source, TiktokenEncoding
from tokplay_core.errors import TokplayError
from tokplay_core.formats.files import decode_text, parse_json, refuse_stand_ins
from tokplay_core.formats.ranks import parse_ranks
from tokplay_core.formats.tokenizer_json import read_tokenizer_json
from tokplay_core.tokenizer import Tokenizer

_RANKS_LINE = re.compile(r"\s*[A-Za-z0-9+/]+=*[ \t]+\d+\s*[\r\n]")
_UTF8_BYTES = [*range(0xC0), *range(0xC2, 0xF5)]
_TEXT_SUFFIXES = (".json", ".txt", ".jinja")


def open_reference(origin: Origin) -> Reference:
    source = origin.source
    if isinstance(source.location, TiktokenEncoding):
        _allow_only(source, "a tiktoken encoding")
        return NamedEncoding(get_encoding(source.location.name))

    files = origin.files
    if not origin.path.is_dir():
        return _open_file(source, origin.title, files[origin.path.name])
    if name := _file_to_open_alone(source, files, origin.title):
        return _open_file(source, f"{origin.title}/{name}", files[name])
    _allow_only(source, "a model's folder")
    return _open_folder(origin)


def _file_to_open_alone(source: Source, files: dict[str, bytes], title: str) -> str | None:
    """The one file of a folder that a preset or a pattern is for, or that has no companions."""
    vocabularies = vocabulary_names(files)
    if source.options.preset == "florence-2":
        wanted = "a tokenizer.json"
        fitting = [name for name in vocabularies if name.lower() == "tokenizer.json"]
    elif source.options.preset == "qwen-vl" or source.options.pattern:
        wanted = "one ranks file (.tiktoken)"
        fitting = [name for name in vocabularies if name.lower().endswith((".tiktoken", ".model"))]
    elif vocabularies:
        alone = len(files) == 1 and not vocabularies[0].lower().endswith(_TEXT_SUFFIXES)
        return vocabularies[0] if alone else None
    else:
        wanted = "a tokenizer.json, a SentencePiece .model, or a vocab file with its config"
        fitting = []
    if len(fitting) != 1:
        raise TokplayError(f"{title} must hold {wanted}. Or give the path of the file itself.")
    return fitting[0]


def _open_file(source: Source, name: str, data: bytes) -> Reference:
    options = source.options
    if _is_sentencepiece(data):
        _allow_only(source, "a SentencePiece model")
        _check_file(name, data)
        return _open_copy({"tokenizer.model": data}, name)

    text = decode_text(data, name)
    refuse_stand_ins(text, name)
    if text.lstrip().startswith("{"):
        _allow_only(source, "not a ranks file", "preset")
        if options.preset == "qwen-vl":
            raise TokplayError(f"The preset qwen-vl needs qwen.tiktoken, and {name} is JSON.")
        return Florence(text, name) if options.preset else TokenizerJson(text, name)
    if _RANKS_LINE.match(text) or options.pattern or name.lower().endswith(".tiktoken"):
        return _open_ranks(source, name, text)
    raise TokplayError(
        f"{name} is not a tokenizer.json, a ranks file or a SentencePiece model: it starts with "
        f"{text[:20]!r}. If it is part of a model, such as its vocab.txt, give the model's folder."
    )


def _open_ranks(source: Source, name: str, text: str) -> Reference:
    options = source.options
    ranks = parse_ranks(text, name)
    if missing := [byte for byte in _UTF8_BYTES if bytes([byte]) not in ranks]:
        raise TokplayError(
            f"{name} has no rank for the byte 0x{missing[0]:02X}, and tiktoken crashes on text "
            "that has it. If the file was cut off, download it again."
        )
    if options.preset == "qwen-vl":
        _allow_only(source, "under the preset qwen-vl", "preset", "tags")
        return QwenVL(name, ranks, options.tags)
    _allow_only(source, "a plain ranks file", "pattern", "special_tokens")
    if not options.pattern:
        raise TokplayError(
            f"{name} is a ranks file, which does not say how text is split. Give it a "
            "[[tokenizer]] table in tokplay.toml with pattern = '...', or preset = \"qwen-vl\"."
        )
    return Ranks(name, ranks, options.pattern, options.special_tokens)


def _open_folder(origin: Origin) -> Reference:
    source, files = origin.source, origin.files
    cleaned = dict(_as_transformers_reads(origin.title, *file) for file in files.items())
    trusted = source.options.trust_remote_code
    try:
        if isinstance(source.location, HubModel) and "config.json" in files:
            # By its id, not its folder: transformers treats some models' configs specially by name.
            place = source.location.repository
            return AutoTokenizer(place, place, commit=origin.commit, trust_remote_code=trusted)
        if cleaned != files and not trusted:
            return _open_copy(cleaned, origin.title)
        return AutoTokenizer(str(origin.path), origin.title, trust_remote_code=trusted)
    except LibraryError as error:
        # The library seldom says which file is at fault, or why.
        for name, data in files.items():
            _check_file(f"{origin.title}/{name}", data)
        if not cleaned.keys() & {"tokenizer.json", "tokenizer_config.json", "config.json"}:
            raise TokplayError(
                f"{origin.title} has a vocabulary, but nothing that says how to use it. "
                "Add the model's tokenizer.json, or its tokenizer_config.json and config.json."
            ) from error
        raise


def _as_transformers_reads(folder: str, name: str, data: bytes) -> tuple[str, bytes]:
    """It wants plain UTF-8 under names in lower case, and takes any text for a vocab.txt."""
    title = f"{folder}/{name}"
    if name.lower() in ("vocab.txt", "merges.txt"):
        refuse_stand_ins(decode_text(data, title), title)
    if not name.lower().endswith(_TEXT_SUFFIXES):
        return name if name.endswith(".py") else name.lower(), data
    return name if "/" in name else name.lower(), decode_text(data, title).encode()


def _open_copy(files: dict[str, bytes], title: str) -> Reference:
    with tempfile.TemporaryDirectory() as folder:
        for name, data in files.items():
            Path(folder, name).parent.mkdir(exist_ok=True)
            Path(folder, name).write_bytes(data)
        return AutoTokenizer(folder, title)


def _check_file(name: str, data: bytes) -> None:
    if _is_sentencepiece(data):
        from sentencepiece import SentencePieceProcessor

        with library_errors(f"{name} is cut off or damaged. Download it again. SentencePiece says"):
            SentencePieceProcessor(model_proto=data)
    elif name.lower().endswith("/tokenizer.json"):
        Tokenizer(read_tokenizer_json(decode_text(data, name), name))
    elif name.lower().endswith(".json"):
        parse_json(decode_text(data, name), name)
    else:
        refuse_stand_ins(data.decode(errors="replace"), name)


def _is_sentencepiece(data: bytes) -> bool:
    """Its protobuf opens with a piece: twice a tag and a length, the text, the score's tag."""
    return len(data) > 4 and data[0] == data[2] == 0x0A and data[4 + data[3] :][:1] == b"\x15"


def _allow_only(source: Source, kind: str, *allowed: str) -> None:
    """A key that would have no effect is an error, not a surprise."""
    for key in ("preset", "pattern", "special_tokens", "tags"):
        if key not in allowed and getattr(source.options, key):
            raise TokplayError(f"{key} does not apply to {source.options.source}: it is {kind}.")
