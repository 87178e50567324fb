"""Presets: data for a known model, and at most one small step after the pipeline."""

from tokplay_core.export.schema import Export
from tokplay_core.pipeline.post_step import PostStep


def build_post_step(export: Export) -> PostStep | None:
    if token := export["settings"].get("infill_token"):
        from tokplay_core.presets.infilling import RefuseInfilling

        return RefuseInfilling(token)
    if (preset := export["preset"]) and "tags" in preset:
        from tokplay_core.presets.qwen_vl import ImageSpans

        return ImageSpans(preset["tags"])
    return None
