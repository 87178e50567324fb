"""From a GGUF's header to the pipeline that llama.cpp runs for it."""

from __future__ import annotations

from tokplay_core.errors import TokplayError, UnsupportedError
from tokplay_core.export.components import Spec
from tokplay_core.export.schema import Export, Settings, new_export
from tokplay_core.formats.companions import length_settings
from tokplay_core.formats.gguf import REFERENCE
from tokplay_core.formats.gguf.bpe import bpe_stages
from tokplay_core.formats.gguf.encoders import unigram_stages, wordpiece_stages
from tokplay_core.formats.gguf.header import Header, first_part, licence_card
from tokplay_core.formats.gguf.scored import scored_stages
from tokplay_core.formats.gguf.splitting import SPLITTINGS, Splitting
from tokplay_core.formats.gguf.stages import unsupported
from tokplay_core.formats.gguf.tokens import KEY, Tokens

# The kinds of vocabulary, with the ids that llama.cpp takes where the file gives none.
_DEFAULT_IDS = {
    "gpt2": {"bos": 11, "eos": 11},
    "gemma4": {},
    "llama": {"bos": 1, "eos": 2, "unk": 0},
    "bert": {"bos": 101, "unk": 100, "sep": 102, "pad": 0, "mask": 103},
    "t5": {"eos": 1, "unk": 2, "pad": 0},
}
_STAGES = {"llama": scored_stages, "bert": wordpiece_stages, "t5": unigram_stages}
# Keys that only later builds of llama.cpp read, with the value that changes nothing.
_LATER_KEYS: dict[str, dict[str, object]] = {
    "bert": {"normalizer.lowercase": True, "normalizer.strip_accents": True},
    "t5": {"normalizer.nfc": False},
    "gpt2": {"metaspace.prepend_scheme": "never"},
    "gemma4": {"metaspace.prepend_scheme": "never"},
}
_TEMPLATE = "tokenizer.chat_template"


def gguf_export(header: Header) -> Export:
    kind = _kind(header)
    splitting = None if kind in _STAGES else _splitting(header, kind)
    has_no_bos = header.get(KEY + "pre", str, "") in ("glm4", "chatglm-bpe")
    tokens = Tokens(header, {"eos": 11} if has_no_bos else _DEFAULT_IDS[kind])
    stages = bpe_stages(header, tokens, splitting) if splitting else _STAGES[kind](header, tokens)
    stages["post_processor"] = _frame(header, tokens, kind, splitting)
    export = new_export(stages["model"], tokens.added(), stages)
    export["reference"] = dict(REFERENCE)
    card = licence_card(header)
    if licence := card["license_name"] or card["license"]:
        export["reference"]["licence"] = licence
    export["settings"] = _settings(header, tokens, kind)
    if splitting and splitting.note:
        export["notes"].append(splitting.note)
    return export


def _kind(header: Header) -> str:
    kind = header.get(KEY + "model", str, "")
    if not kind and header.get("split.no", int, 0):
        first = first_part(header.name)
        raise TokplayError(
            f"{header.name} is a later part of a split model, and the tokenizer is in the first. "
            f"Use {first if first != header.name else 'the part named 00001'}."
        )
    if kind in ("", "none", "no_vocab"):
        raise TokplayError(
            f"{header.name} holds no tokenizer. If it is an adapter or a projector (mmproj), use "
            "the language model's own GGUF."
        )
    if kind not in _DEFAULT_IDS:
        raise unsupported(header, f"has the unknown kind of vocabulary {kind[:80]!r}")
    for key, harmless in _LATER_KEYS.get(kind, {}).items():
        if header.get(KEY + key, type(harmless), harmless) != harmless:
            raise unsupported(header, f"sets the unknown option {KEY + key}")
    return kind


def _splitting(header: Header, kind: str) -> Splitting:
    name = "gemma4" if kind == "gemma4" else header.get(KEY + "pre", str, "")
    if not name:
        raise UnsupportedError(
            f"{header.name} does not say how text is split: {KEY}pre is missing, and llama.cpp "
            "would guess. Convert the model again, or use its own tokenizer."
        )
    if name not in SPLITTINGS:
        raise unsupported(header, f"names the unknown pre-tokenizer {name[:80]!r}")
    return SPLITTINGS[name]


def _frame(header: Header, tokens: Tokens, kind: str, splitting: Splitting | None) -> Spec | None:
    """The tokens around a text. llama.cpp has no pairs, so each text of one is framed alike."""

    def token(role: str) -> tuple[str, int]:
        if role not in tokens.roles:
            raise header.damaged(f"it adds a {role} token, but has none")
        return tokens.texts[tokens.roles[role]], tokens.roles[role]

    if kind == "bert":
        return {"type": "BertProcessing", "cls": [*token("bos")], "sep": [*token("sep")]}
    usually_starts = splitting.add_bos if splitting else kind == "llama"
    starts = header.get(KEY + "add_bos_token", bool, usually_starts)
    starts |= kind == "gemma4" or header.get(KEY + "pre", str, "") == "gemma4"
    ends = header.get(KEY + "add_eos_token", bool, kind == "t5")
    before, after = ["bos"] * starts, ["eos"] * ends
    if not (starts or ends):
        return None

    def framed(text: str) -> list[Spec]:
        kinds = ["SpecialToken"] * starts + ["Sequence"] + ["SpecialToken"] * ends
        items = zip(kinds, [*before, text, *after], strict=True)
        return [{kind: {"id": name, "type_id": 0}} for kind, name in items]

    specials = {role: token(role) for role in before + after}
    return {
        "type": "TemplateProcessing",
        "single": framed("A"),
        "pair": framed("A") + framed("B"),
        "special_tokens": {
            role: {"id": role, "tokens": [text], "ids": [number]}
            for role, (text, number) in specials.items()
        },
    }


def _settings(header: Header, tokens: Tokens, kind: str) -> Settings:
    roles = {role: tokens.texts[number] for role, number in tokens.roles.items()}
    if kind == "bert":
        roles["cls"] = roles.pop("bos")
    architecture = header.get("general.architecture", str, "")
    settings: Settings = {
        "follows_llama_cpp": True,
        "roles": roles,
        "chat_variables": {f"{role}_token": token for role, token in roles.items()},
        "stop_ids": sorted(tokens.stop_ids),
        "stop_ids_file": "the GGUF",
    }
    settings.update(length_settings(header.get(f"{architecture}.context_length", int, 0)))
    keys = {"default": _TEMPLATE}
    keys |= {name: f"{_TEMPLATE}.{name}" for name in sorted(header.texts(f"{_TEMPLATE}s"))}
    templates = {name: source for name in keys if (source := header.get(keys[name], str, ""))}
    if templates:
        is_single = list(templates) == ["default"]
        settings["chat_template"] = templates["default"] if is_single else templates
    return settings
