"""Presets: data for a known model, and at most one small step after the pipeline."""

from tokplay_core.formats.registry import Spec
from tokplay_core.pipeline.normalizers import Normalizer
from tokplay_core.presets.qwen_vl import ImageSpans


def build_post_step(preset: Spec | None, normalizer: Normalizer | None) -> ImageSpans | None:
    if preset is None or "tags" not in preset or normalizer is None:
        return None
    return ImageSpans(preset["tags"], normalizer)
