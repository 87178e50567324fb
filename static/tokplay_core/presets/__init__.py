"""Presets: data for a known model, and at most one small step after the pipeline."""

from tokplay_core.normalizers import Normalizer
from tokplay_core.presets.qwen_vl import ImageSpans
from tokplay_core.registry import Spec


def build_post_step(preset: Spec | None, normalizer: Normalizer | None) -> ImageSpans | None:
    if preset is None or "tags" not in preset or normalizer is None:
        return None
    return ImageSpans(preset["tags"], normalizer)
