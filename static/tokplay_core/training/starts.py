"""What training can start from. From nothing is from a tokenizer that has no merges yet."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError, UnsupportedError
from tokplay_core.export.components import Spec
from tokplay_core.export.schema import Export, new_export
from tokplay_core.pipeline import Options
from tokplay_core.pipeline.models.base import SPACE_MARKER
from tokplay_core.training import marks
from tokplay_core.training.corpus import batches
from tokplay_core.training.growth import Growth
from tokplay_core.training.scripts import Scripts
from tokplay_core.unicode.byte_alphabet import ALPHABET
from tokplay_core.work import Work

_UNKNOWN = "[UNK]"


def from_characters(lines: Iterable[str]) -> Growth:
    alphabet = {SPACE_MARKER}.union(*map(set, lines)) - {" "}
    spaces = {"type": "Metaspace", "replacement": SPACE_MARKER, "prepend_scheme": "first"}
    export = _blank([_UNKNOWN, *sorted(alphabet)], spaces)
    export["model"]["unk_token"] = _UNKNOWN
    export["added_tokens"].append({"id": 0, "content": _UNKNOWN, "special": True})
    return Growth(export)


def from_bytes() -> Growth:
    spelling = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": False}
    return Growth(_blank(sorted(ALPHABET), spelling))


def from_tokenizer(
    codec: Codec, lines: Sequence[str], limit: int, *, scripts: Scripts | None, keep_marks: bool
) -> Work[Growth]:
    """`codec` is in the library's form. The scripts default to the main one of `lines`."""
    characters = yield from _count_characters(codec, lines)
    scripts = scripts or Scripts.main(characters)
    if not scripts.occur_in("".join(characters)):
        raise TokplayError(f"The corpus has no {scripts} text. Name the script that it is in.")
    start = codec.export
    growth = Growth(marks.keep_marks(start, scripts) if keep_marks else start, scripts)
    growth.add_characters(characters, limit)
    return growth


def require_extensible(codec: Codec, name: str) -> None:
    model = codec.pipeline.model
    kind, affix = model.name, model.prefix or model.suffix
    if kind == "BPE" and affix:
        kind = f'BPE with the mark "{affix}"'
    if kind != "BPE":
        raise UnsupportedError(
            f"{name} uses {kind}, and only byte-level and SentencePiece-style BPE can "
            "be extended. Choose one such as GPT-2, Llama, Qwen or Gemma."
        )


def _blank(alphabet: list[str], stage: Spec) -> Export:
    model = {"type": "BPE", "tokens": alphabet, "merges": {"left": [], "right": [], "merged": []}}
    return new_export(model, [], {"pre_tokenizer": stage, "decoder": stage})


def _count_characters(codec: Codec, texts: Sequence[str]) -> Work[Counter[str]]:
    """As the model meets them: normalized, and without added tokens."""
    counts: Counter[str] = Counter()
    for batch, progress in batches(texts):
        for text in batch:
            for segment in codec.pipeline.segments(text, Options(False)):
                counts.update("" if segment.token else segment.text)
        yield progress
    return counts
