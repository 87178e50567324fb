"""A tokenizer that a program has already loaded. A reference changes its own, so it gets a copy."""

import copy
import sys
from typing import Any

import tokenizers

from tokplay.references.auto_tokenizer import AutoTokenizer, require_pipeline
from tokplay.references.base import Reference, library_errors
from tokplay.references.ranks import NamedEncoding
from tokplay.references.tokenizer_json import TokenizerJson, make_repeatable
from tokplay_core.errors import TokplayError
from tokplay_core.export.schema import Export
from tokplay_core.formats.tokenizer_json import read_tokenizer_json


class _LivePipeline(TokenizerJson):
    def __init__(self, pipeline: tokenizers.Tokenizer, name: str) -> None:
        super().__init__(pipeline.to_str(), name)
        make_repeatable(pipeline)
        self.tokenizer = pipeline

    def export(self) -> Export:
        export = read_tokenizer_json(self._text, self._name, live=True)
        export["settings"]["split_special_tokens"] = self.tokenizer.encode_special_tokens
        return export


def open_live(live: Any) -> Reference:
    name = f"The {type(live).__name__}"
    if _is_instance(live, "transformers", "PreTrainedTokenizerBase"):
        require_pipeline(live, name)
        pipeline = live.backend_tokenizer
        with library_errors(f"{name} cannot be exported"):
            twin = copy.deepcopy(live, {id(pipeline): _copy_pipeline(pipeline, name)})
        return AutoTokenizer(twin, name)
    if _is_instance(live, "tiktoken", "Encoding"):
        return NamedEncoding(live)
    if isinstance(live, tokenizers.Tokenizer | tokenizers.implementations.BaseTokenizer):
        return _LivePipeline(_copy_pipeline(live, name), name)
    raise TokplayError(
        f"Cannot load a {type(live).__name__}. Give a name, a path, or a tokenizer of "
        "`tokenizers`, `transformers` or `tiktoken`. A processor has one as its .tokenizer."
    )


def _is_instance(value: object, library: str, class_name: str) -> bool:
    """Without importing the library: if it is not loaded, nothing is an instance."""
    return library in sys.modules and isinstance(value, getattr(sys.modules[library], class_name))


def _copy_pipeline(pipeline: Any, name: str) -> tokenizers.Tokenizer:
    with library_errors(f"{name} cannot be exported"):
        twin: tokenizers.Tokenizer = tokenizers.Tokenizer.from_str(pipeline.to_str())
    if isinstance(pipeline, tokenizers.Tokenizer):  # Not a wrapper, like BertWordPieceTokenizer.
        twin.encode_special_tokens = pipeline.encode_special_tokens
        vars(twin).update(vars(pipeline))  # CLIP's class replaces the `decode` of its pipeline.
    if isinstance(pipeline.model, tokenizers.models.Unigram):
        twin.model = pipeline.model  # Reading scores back from JSON would round them.
    return twin
