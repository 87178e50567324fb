"""Normalizers, named as in `tokenizer.json`."""

from collections.abc import Callable

from tokplay_core.export.components import Spec, build_component, field
from tokplay_core.pipeline.normalizers import Normalizer
from tokplay_core.pipeline.normalizers.bert import BertNormalizer
from tokplay_core.pipeline.normalizers.characters import ByteLevel, Lowercase, Nmt, StripAccents
from tokplay_core.pipeline.normalizers.edges import Prepend, Strip
from tokplay_core.pipeline.normalizers.forms import NormalForm
from tokplay_core.pipeline.normalizers.llama_cpp import LlamaBertNormalizer, LongestRule
from tokplay_core.pipeline.normalizers.precompiled import Precompiled
from tokplay_core.pipeline.normalizers.replace import Replace
from tokplay_core.pipeline.normalizers.sequence import Chain


class Sequence(Chain):
    def __init__(self, spec: Spec) -> None:
        super().__init__(map(build_normalizer, field(spec, "normalizers", list)))


_KINDS = BertNormalizer, ByteLevel, Lowercase, Nmt, Precompiled, Prepend, Replace, Sequence, Strip
NORMALIZERS: dict[str, Callable[[Spec], Normalizer]] = {
    **{kind.__name__: kind for kind in (*_KINDS, StripAccents)},
    **{kind.__name__: kind for kind in (LlamaBertNormalizer, LongestRule)},
    **dict.fromkeys(("NFC", "NFD", "NFKC", "NFKD"), NormalForm),
}

# Old files name no type. The library then takes the first of these whose fields are all there.
_TELLING_FIELDS = {
    "BertNormalizer": {"clean_text", "handle_chinese_chars", "lowercase"},
    "Strip": {"strip_left", "strip_right"},
    "Sequence": {"normalizers"},
    "Precompiled": {"precompiled_charsmap"},
    "Replace": {"pattern", "content"},
    "Prepend": {"prepend"},
}


def build_normalizer(spec: Spec) -> Normalizer:
    if isinstance(spec, dict):
        spec = {**spec, "type": _type_of(spec)}
    return build_component("normalizer", NORMALIZERS, spec)


def _type_of(spec: Spec) -> object:
    kind = spec.get("type")
    if kind == "Bert":
        return "BertNormalizer"
    if isinstance(kind, str) and kind in NORMALIZERS:
        return kind
    return next((name for name, fields in _TELLING_FIELDS.items() if fields <= spec.keys()), kind)
