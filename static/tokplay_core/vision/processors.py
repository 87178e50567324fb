"""From a model's config files to the setting in its export, and from that to its rule."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from tokplay_core.errors import TokplayError, UnsupportedError
from tokplay_core.export.schema import PictureSetting
from tokplay_core.vision.config import Config, flatten
from tokplay_core.vision.families.gemma import Gemma3, Gemma4
from tokplay_core.vision.families.idefics import Idefics
from tokplay_core.vision.families.internvl import InternVL
from tokplay_core.vision.families.llava import Llava, LlavaNext
from tokplay_core.vision.families.pixtral import Pixtral
from tokplay_core.vision.families.qwen import Qwen
from tokplay_core.vision.layout import Rule

# For each processor class of transformers: its rule, and the model types that get it by default.
_FAMILIES: dict[str, tuple[Callable[[Config], Rule], str]] = {
    "Qwen2VLProcessor": (Qwen, "qwen2_vl"),
    "Qwen2_5_VLProcessor": (Qwen, "qwen2_5_vl"),
    "Qwen3VLProcessor": (Qwen, "qwen3_vl qwen3_vl_moe qwen3_5 qwen3_5_moe"),
    "Gemma3Processor": (Gemma3, "gemma3"),
    "Gemma4Processor": (Gemma4, "gemma4"),
    "Idefics3Processor": (Idefics, "idefics3"),
    "SmolVLMProcessor": (Idefics, "smolvlm"),
    "LlavaProcessor": (Llava, "llava"),
    "LlavaNextProcessor": (LlavaNext, "llava_next"),
    "PixtralProcessor": (Pixtral, "pixtral mistral3"),
    "InternVLProcessor": (InternVL, "internvl"),
}
_COVERED = (
    "Qwen2-VL to Qwen3-VL, Gemma 3 and 4, SmolVLM, Idefics3, LLaVA-1.5 and NeXT, Pixtral, "
    "Mistral Small and InternVL"
)
_ADD_FILES = (
    "give its hub id or folder, or add its preprocessor_config.json and processor_config.json "
    "together with the tokenizer's files"
)

CONFIG_FILES = (
    "processor_config.json",
    "preprocessor_config.json",
    "tokenizer_config.json",
    "config.json",
)
"""In the order in which transformers asks them for the processor's class."""


def picture_setting(
    configs: Mapping[str, Mapping[str, Any]], tokens: Mapping[str, Any]
) -> PictureSetting | None:
    """`configs` are those of CONFIG_FILES that the model has, and `tokens` its named tokens.

    A fault in them is kept as a refusal, since the tokenizer works all the same on text.
    """
    if not (name := _processor_class(configs)):
        return None
    try:
        config = _merged(name, configs, tokens)
        _FAMILIES[name][0](config)
    except TokplayError as error:
        return {"refusal": str(error)}
    return {"processor": name, "config": config.used}


def rule_of(setting: PictureSetting | None, options: Mapping[str, Any] = {}) -> Rule:
    """`options` overrule the config files, as those of a call to the processor do."""
    if setting is None:
        raise TokplayError(
            "This tokenizer has no rule for pictures. Choose a vision model's, such as smolvlm. "
            f"If this is one, {_ADD_FILES}."
        )
    if "refusal" in setting:
        raise TokplayError(setting["refusal"])
    config = Config(setting["config"] | flatten("call", options))
    rule = _FAMILIES[setting["processor"]][0](config)
    rule.options_read = {key.split(".")[1] for key in config.used if key.startswith("call.")}
    return rule


def _processor_class(configs: Mapping[str, Mapping[str, Any]]) -> str | None:
    for file in CONFIG_FILES:
        if isinstance(name := configs.get(file, {}).get("processor_class"), str):
            return name[:100]
    model = configs.get("config.json", {})
    model_type = str(model.get("model_type"))[:100]
    for name, (_, model_types) in _FAMILIES.items():
        if model_type in model_types.split():
            return name
    return model_type if "vision_config" in model else None


def _merged(
    name: str, configs: Mapping[str, Mapping[str, Any]], tokens: Mapping[str, Any]
) -> Config:
    if name not in _FAMILIES:
        raise UnsupportedError(
            f"tokplay has no rule for how {name} turns a picture into tokens. It knows those of "
            f"{_COVERED}. Choose one of them, or take the pictures out."
        )
    processor = configs.get("processor_config.json", {})
    image = processor.get("image_processor") or configs.get("preprocessor_config.json")
    if not isinstance(image, dict):
        raise TokplayError(
            "A picture's tokens depend on the model's preprocessor_config.json, which did not "
            f"come with this tokenizer. To count pictures, {_ADD_FILES}."
        )
    return Config(
        flatten("image", image) | flatten("processor", processor) | flatten("tokenizer", tokens)
    )
