"""A tokenizer with only some of its entries, numbered from 0 in their old order."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from tokplay_core.export.components import Spec
from tokplay_core.export.schema import Export
from tokplay_core.pipeline.models.bpe import with_fresh_cuts


def with_only(export: Export, kept: Sequence[int]) -> Export:
    new_ids = {old: new for new, old in enumerate(kept)}
    processor = export["post_processor"]
    return {
        **export,
        "model": with_fresh_cuts(_model(export["model"], new_ids)),
        "added_tokens": [{**token, "id": new_ids[token["id"]]} for token in export["added_tokens"]],
        "post_processor": processor and _post_processor(processor, new_ids),
    }


def _model(spec: Spec, new_ids: Mapping[int, int]) -> Spec:
    tokens = spec["tokens"]
    own = [old for old in new_ids if old < len(tokens)]
    model = {**spec, "tokens": [tokens[old] for old in own]}
    aliases = spec.get("aliases", {}).items()
    model["aliases"] = {token: new_ids[old] for token, old in aliases if old in new_ids}
    if "scores" in spec:
        model["scores"] = [spec["scores"][old] for old in own]
    if "unk_id" in spec:
        model["unk_id"] = new_ids[spec["unk_id"]]
    if "merges" in spec:
        merges = zip(*spec["merges"].values(), strict=True)
        left_over = [ids for ids in merges if all(old in new_ids for old in ids)]
        model["merges"] = {
            side: [new_ids[ids[column]] for ids in left_over]
            for column, side in enumerate(spec["merges"])
        }
    return model


def _post_processor(spec: Spec, new_ids: Mapping[int, int]) -> Spec:
    spec = dict(spec)
    if "processors" in spec:
        spec["processors"] = [_post_processor(part, new_ids) for part in spec["processors"]]
    for role in spec.keys() & {"cls", "sep"}:
        token, old = spec[role]
        spec[role] = [token, new_ids[old]]
    if "special_tokens" in spec:
        spec["special_tokens"] = {
            name: {**special, "ids": [new_ids[old] for old in special["ids"]]}
            for name, special in spec["special_tokens"].items()
            if new_ids.keys() >= set(special["ids"])
        }
    return spec
