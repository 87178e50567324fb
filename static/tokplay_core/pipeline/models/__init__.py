"""Models, named as in `tokenizer.json`; `Ranks` is tiktoken's, `ScoredBPE` llama.cpp's."""

from collections.abc import Callable

from tokplay_core.export.components import Spec, build_component
from tokplay_core.pipeline.models.base import Model
from tokplay_core.pipeline.models.bpe import BPE
from tokplay_core.pipeline.models.ranks import Ranks
from tokplay_core.pipeline.models.scored import ScoredBPE
from tokplay_core.pipeline.models.unigram import Unigram
from tokplay_core.pipeline.models.wordlevel import WordLevel
from tokplay_core.pipeline.models.wordpiece import WordPiece

__all__ = ["MODELS", "Model", "build_model"]

MODELS: dict[str, Callable[[Spec], Model]] = {
    model.__name__: model for model in (BPE, Ranks, ScoredBPE, Unigram, WordLevel, WordPiece)
}


def build_model(spec: Spec) -> Model:
    return build_component("model", MODELS, spec)
