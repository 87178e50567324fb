"""Reads the files that a visitor gives the page."""

from __future__ import annotations

from tokplay_core.errors import TokplayError
from tokplay_core.export.schema import Export, Settings
from tokplay_core.formats import companions
from tokplay_core.formats.gguf.header import parse_header
from tokplay_core.formats.gguf.reading import gguf_export
from tokplay_core.formats.identify import check_tokenizer_file, identify
from tokplay_core.formats.ranks import parse_ranks, ranks_export
from tokplay_core.formats.sentencepiece import sentencepiece_export
from tokplay_core.formats.tekken import parse_tekken, tekken_export
from tokplay_core.formats.tokenizer_json import read_tokenizer_json
from tokplay_core.formats.vocab_files import byte_level_export, wordpiece_export
from tokplay_core.formats.well_known_ranks import QWEN_VL, qwen_vl_export, recognize
from tokplay_core.parsing import decode_text, parse_json

# A model's folder often has its vocabulary in several forms. The earlier ones say more.
_LIBRARY_BY_KIND = {
    "tokenizer.json": "tokenizers",
    "tekken": "tiktoken",
    "ranks": "tiktoken",
    "sentencepiece": "transformers",
    "vocab.txt": "tokenizers",
    "vocab.json": "tokenizers",
    "gguf": "llama.cpp",
}
WHOLE_KINDS = _LIBRARY_BY_KIND.keys() - {"vocab.json"}
"""The kinds of file that are a tokenizer by themselves."""
SETTINGS_KINDS = (
    *("tokenizer_config", "special_tokens", "chat_template", "model_config"),
    *("generation_config", "sentence_bert_config", "preprocessor_config", "processor_config"),
)


class _Files:
    def __init__(self, files: dict[str, bytes]) -> None:
        self.data = files
        self.identities = {name: identify(name, data) for name, data in files.items()}

    def named(self, *kinds: str) -> list[str]:
        """The names of the files of these kinds, in the order of the kinds."""
        found = sorted(self.identities.items())
        return [name for kind in kinds for name, identity in found if identity.kind == kind]

    def by_usual_name(self) -> dict[str, bytes]:
        """The JSON files, each under the name that its kind has in a model's folder."""
        return {
            f"{identity.kind.removeprefix('model_')}.json": self.data[name]
            for name, identity in self.identities.items()
            if not name.lower().endswith(".jinja")
        }

    def refuse_stand_ins(self, *name_starts: str) -> None:
        """A failed download of one of these would change the result if it were passed over."""
        for name in self.named("stand-in"):
            if name.lower().startswith(name_starts):
                raise self.identities[name].refusal(name)

    def text(self, name: str) -> str:
        return decode_text(self.data[name], name)


def read_dropped(files: dict[str, bytes], *, pattern: str | None = None) -> Export:
    """One vocabulary, under any name, and the settings that came with it."""
    given = _Files(files)
    name = main_file(files)
    check_tokenizer_file(name, len(files[name]), files[name])
    kind = given.identities[name].kind
    if kind == "gguf":
        export = gguf_export(parse_header(files[name], name))
        _read_templates(given, export["settings"])  # llama.cpp reads no other file.
        return export
    export = _read_vocabulary(given, name, pattern)
    export["reference"] = {"library": _LIBRARY_BY_KIND[kind]}
    _read_companions(given, export["settings"])
    return export


def main_file(files: dict[str, bytes]) -> str:
    """The name of the file that holds the vocabulary."""
    given = _Files(files)
    given.refuse_stand_ins("tokenizer.json")
    for kind in _LIBRARY_BY_KIND:
        names = given.named(kind)
        names = [name for name in names if name.lower() == "tokenizer.json"] or names
        if len(names) > 1:
            raise TokplayError(f"Both {names[0]} and {names[1]} were given. Add one at a time.")
        if names:
            return names[0]
    if not files:
        raise TokplayError("No file was given. Pick a tokenizer.json or a .tiktoken file.")
    name = max(files, key=lambda name: given.identities[name].use == "tokenizer")
    if given.identities[name].kind == "json":
        parse_json(given.text(name), name)  # It may be a tokenizer that is broken at its start.
    raise given.identities[name].refusal(name)


def _read_vocabulary(given: _Files, name: str, pattern: str | None) -> Export:
    match given.identities[name].kind:
        case "tokenizer.json":
            return read_tokenizer_json(given.text(name), name)
        case "tekken":
            return tekken_export(parse_tekken(parse_json(given.text(name), name), name))
        case "ranks":
            return _read_ranks(given.text(name), name, pattern)
        case "sentencepiece":
            return sentencepiece_export(given.data[name], name)
        case "vocab.txt":
            return wordpiece_export(given.text(name), name, lowercase=_lowercase(given))
    vocabulary = companions.read_object(given.data[name], name)
    if not (merges := given.named("merges")):
        given.refuse_stand_ins("merges")
        raise given.identities[name].refusal(name)
    return byte_level_export(vocabulary, given.text(merges[0]), name)


def _lowercase(given: _Files) -> bool | None:
    for name in given.named("tokenizer_config"):
        stated = companions.read_object(given.data[name], name).get("do_lower_case")
        if isinstance(stated, bool):
            return stated
    return None


def _read_ranks(text: str, name: str, pattern: str | None) -> Export:
    ranks = parse_ranks(text, name)
    known = recognize(ranks)
    if pattern:
        special_tokens = known.special_tokens if known else {}
        return ranks_export(ranks, pattern=pattern, special_tokens=special_tokens)
    if not known:
        raise TokplayError(
            f"{name} is not one of tiktoken's own encodings, and a ranks file does not hold the "
            "pattern that splits text into words. Enter its pattern (pat_str in the model's code)."
        )
    if known.name == QWEN_VL:
        export = qwen_vl_export(ranks)
    else:
        export = ranks_export(ranks, pattern=known.pattern, special_tokens=known.special_tokens)
    export["notes"].append(known.note)
    return export


def _read_companions(given: _Files, settings: Settings) -> None:
    given.refuse_stand_ins("tokenizer_config", "chat_template")
    for name in given.named("special_tokens", "tokenizer_config"):
        config = companions.read_object(given.data[name], name)
        companions.apply_tokenizer_config(settings, config, name)
    _read_templates(given, settings)
    companions.apply_model_files(settings, given.by_usual_name())


def _read_templates(given: _Files, settings: Settings) -> None:
    templates = given.named("chat_template")
    sources = [name for name in templates if name.lower().endswith(".jinja")]
    if len(sources) == 1:
        settings["chat_template"] = given.text(sources[0])
    elif sources:
        stems = (name[: -len(".jinja")] for name in sources)
        names = ("default" if stem.lower() == "chat_template" else stem for stem in stems)
        settings["chat_template"] = dict(zip(names, map(given.text, sources), strict=True))
    elif templates and "chat_template" not in settings:
        config = companions.read_object(given.data[templates[0]], templates[0])
        if template := companions.template_of(config, templates[0]):
            settings["chat_template"] = template
