"""Choose the library that a source must equal, from the files that it turns out to have."""

from tokplay.references.auto_tokenizer import AutoTokenizer
from tokplay.references.base import Reference, library_errors
from tokplay.references.folders import load_files, open_folder
from tokplay.references.qwen_vl import QwenVL
from tokplay.references.ranks import NamedEncoding, Ranks
from tokplay.references.tekken import Tekken
from tokplay.references.tokenizer_json import Florence, TokenizerJson
from tokplay.references.vocab_files import VocabAndMerges, VocabTxt
from tokplay.sources.encodings import get_encoding
from tokplay.sources.model_files import where_else
from tokplay.sources.origin import Origin
from tokplay.sources.source import Source, TiktokenEncoding
from tokplay_core.errors import TokplayError
from tokplay_core.formats.dropped import main_file
from tokplay_core.formats.folders import vocabulary_names
from tokplay_core.formats.identify import identify
from tokplay_core.formats.ranks import parse_ranks, require_all_bytes
from tokplay_core.formats.tekken import parse_tekken
from tokplay_core.formats.well_known_ranks import QWEN_VL, recognize
from tokplay_core.parsing import decode_text, parse_json

# The names under which transformers looks for ranks.
_RANKS_NAMES = ("tiktoken.model", "tokenizer.model")


def open_reference(origin: Origin) -> Reference:
    source = origin.source
    if isinstance(source.location, TiktokenEncoding):
        source.allow_only("a tiktoken encoding")
        return NamedEncoding(get_encoding(source.location.name))

    if not origin.path.is_dir():
        folder = origin.title.removesuffix(origin.path.name)
        return _open_files(source, {folder + name: data for name, data in origin.files.items()})
    if names := _files_to_open_alone(origin):
        return _open_files(source, {f"{origin.title}/{n}": origin.files[n] for n in names})
    source.allow_only("a model's folder")
    return open_folder(origin)


def _files_to_open_alone(origin: Origin) -> list[str]:
    """Those that a preset or a pattern is for, or that transformers has no way to use."""
    options, files = origin.source.options, origin.files
    vocabularies = vocabulary_names(files)
    if not vocabularies:
        raise _no_vocabulary(origin)
    if options.preset == "florence-2":
        wanted = "a tokenizer.json"
        fitting = [name for name in vocabularies if name.lower() == "tokenizer.json"]
    elif options.preset == "qwen-vl" or options.pattern:
        wanted = "one ranks file (.tiktoken)"
        fitting = [name for name in vocabularies if name.lower().endswith((".tiktoken", ".model"))]
    else:
        return [] if _suits_transformers(origin, vocabularies) else list(files)
    if len(fitting) != 1:
        raise TokplayError(
            f"{origin.title} must hold {wanted}. Or give the path of the file itself."
        )
    return fitting


def _suits_transformers(origin: Origin, vocabularies: list[str]) -> bool:
    names = {name.lower() for name in origin.files}
    if "tokenizer.json" in names or origin.source.options.trust_remote_code:
        return True
    kinds = {identify(name, origin.files[name]).kind: name for name in vocabularies}
    has_settings = any(name.startswith(("tokenizer_config.", "chat_template.")) for name in names)
    if "tekken" in kinds:
        return has_settings
    has_settings |= "config.json" in names
    if set(kinds) != {"ranks"}:
        return has_settings or ("sentencepiece" in kinds and len(names) > 1)
    name = kinds["ranks"]
    if name.lower() not in _RANKS_NAMES:
        return False
    title = f"{origin.title}/{name}"
    return has_settings or not recognize(parse_ranks(decode_text(origin.files[name], title), title))


def _no_vocabulary(origin: Origin) -> TokplayError:
    nearby = [*origin.path.glob("*"), *origin.path.glob("*/*")]
    advice = where_else(origin.title, [path.relative_to(origin.path).as_posix() for path in nearby])
    return TokplayError(
        f"{origin.title} must hold a tokenizer.json, a tekken.json, a SentencePiece .model, a "
        f"ranks file or a vocab file. {advice or 'Or give the path of the file itself.'}"
    )


def _open_files(source: Source, files: dict[str, bytes]) -> Reference:
    options = source.options
    name = main_file(files)
    data, identity = files[name], identify(name, files[name])
    if identity.kind == "ranks":
        return _open_ranks(source, name, decode_text(data, name))
    if options.preset == "qwen-vl":
        raise TokplayError(
            f"The preset qwen-vl needs qwen.tiktoken, and {name} is {identity.description}."
        )
    if identity.kind == "tokenizer.json":
        source.allow_only("not a ranks file", "preset")
        return (Florence if options.preset else TokenizerJson)(decode_text(data, name), name)

    source.allow_only(identity.description)
    match identity.kind:
        case "sentencepiece":
            return _open_sentencepiece(name, data)
        case "tekken":
            return Tekken(name, parse_tekken(parse_json(decode_text(data, name), name), name))
        case "vocab.txt":
            return VocabTxt(decode_text(data, name), name)
    for other, merges in files.items():
        if identify(other, merges).kind == "merges":
            return VocabAndMerges(data, decode_text(merges, other), name)
    raise identity.refusal(name)


def _open_sentencepiece(name: str, data: bytes) -> Reference:
    from sentencepiece import SentencePieceProcessor

    with library_errors(f"{name} is cut off or damaged. Download it again. SentencePiece says"):
        SentencePieceProcessor(model_proto=data)
    return AutoTokenizer(load_files({"tokenizer.model": data}, name), name)


def _open_ranks(source: Source, name: str, text: str) -> Reference:
    options = source.options
    ranks = parse_ranks(text, name)
    require_all_bytes(ranks, name)
    if options.preset == "qwen-vl":
        source.allow_only("under the preset qwen-vl", "preset", "tags")
        return QwenVL(name, ranks, options.tags)
    source.allow_only("a plain ranks file", "pattern", "special_tokens")
    if options.pattern:
        return Ranks(name, ranks, options.pattern, options.special_tokens)
    if not (known := recognize(ranks)):
        raise TokplayError(
            f"{name} is a ranks file, which does not say how text is split, and its ranks are not "
            "well-known ones. Give the model's folder, or a [[tokenizer]] table in tokplay.toml "
            "with pattern = '...' (pat_str in the model's code)."
        )
    reference: Ranks
    if known.name == QWEN_VL and not options.special_tokens:
        reference = QwenVL(name, ranks, {})
    else:
        special_tokens = known.special_tokens | options.special_tokens
        reference = Ranks(name, ranks, known.pattern, special_tokens)
    reference.notes = [known.note]
    return reference
