"""The classes in transformers that run a `tokenizers` pipeline but do more around it.

Any other such class only builds its pipeline, and so is exported as it is. A test fails when an
upgrade brings a class that overrides encoding or decoding and is in neither table.
"""

from collections.abc import Callable
from typing import Any

from tokplay_core.errors import UnsupportedError
from tokplay_core.export.schema import Settings


def _unchanged(tokenizer: Any) -> Settings:
    """It differs only when given arguments that tokplay has not, or sets up its own template."""
    return {}


def _clip(tokenizer: Any) -> Settings:
    return {"decode_word_end": tokenizer.backend_tokenizer.model.end_of_word_suffix}


def _code_llama(tokenizer: Any) -> Settings:
    return {"infill_token": str(tokenizer.fill_token)} if tokenizer.fill_token else {}


def _speech_frames(tokenizer: Any) -> Settings:
    return {"decode_blank": tokenizer.pad_token_id}


def _whisper(tokenizer: Any) -> Settings:
    prompt = tokenizer.convert_tokens_to_ids(["<|startofprev|>", "<|startoftranscript|>"])
    return {"decode_removes": tokenizer.timestamp_pat.pattern, "skipped_prompt": prompt}


REPRODUCED: dict[str, Callable[[Any], Settings]] = {
    "CLIPTokenizer": _clip,
    "CodeGenTokenizer": _unchanged,
    "CodeLlamaTokenizer": _code_llama,
    "DPRReaderTokenizer": _unchanged,
    "DPRReaderTokenizerFast": _unchanged,
    "LasrTokenizer": _speech_frames,
    "LukeTokenizer": _unchanged,
    "MBart50Tokenizer": _unchanged,
    "MBartTokenizer": _unchanged,
    "MLukeTokenizer": _unchanged,
    "NllbTokenizer": _unchanged,
    "ParakeetTokenizer": _speech_frames,
    "SeamlessM4TTokenizer": _unchanged,
    "WhisperTokenizer": _whisper,
}

_NEEDS_BOXES = "takes words with their boxes on a page, not text"
_NEEDS_JIEBA = "splits Chinese words with jieba, in Python"
REFUSED = {
    "CpmTokenizerFast": _NEEDS_JIEBA,
    "LayoutLMv2Tokenizer": _NEEDS_BOXES,
    "LayoutLMv3Tokenizer": _NEEDS_BOXES,
    "LayoutXLMTokenizer": _NEEDS_BOXES,
    "MarkupLMTokenizer": "takes HTML nodes with their paths, not text",
    "RoFormerTokenizer": _NEEDS_JIEBA,
    "UdopTokenizer": _NEEDS_BOXES,
}


def refuse_class(class_name: str, name: str) -> None:
    if reason := REFUSED.get(class_name):
        raise UnsupportedError(
            f"{name} uses {class_name}, which {reason}, and tokplay cannot reproduce that. "
            "To see its plain pipeline, give its tokenizer.json alone."
        )


def class_settings(tokenizer: Any, name: str) -> Settings:
    """What the export needs in order to equal this tokenizer's class."""
    settings: Settings = {}
    for ancestor in reversed(type(tokenizer).__mro__):
        refuse_class(ancestor.__name__, name)
        settings.update(REPRODUCED.get(ancestor.__name__, _unchanged)(tokenizer))
    return settings
