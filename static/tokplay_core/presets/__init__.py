"""Presets: data for a known model, and at most one small step after the pipeline."""

from tokplay_core.formats.export import Export
from tokplay_core.pipeline.post_step import PostStep
from tokplay_core.presets.infilling import RefuseInfilling
from tokplay_core.presets.qwen_vl import ImageSpans


def build_post_step(export: Export) -> PostStep | None:
    if token := export["settings"].get("infill_token"):
        return RefuseInfilling(token)
    preset = export["preset"]
    return ImageSpans(preset["tags"]) if preset and "tags" in preset else None
