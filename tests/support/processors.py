"""Folders of vision models around a tiny vocabulary, and their processors in transformers."""

import json
import sys
from importlib import import_module
from unittest.mock import patch

import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors

from tests.support.chats import trl_templates
from tokplay.references.processor import Processor

QWEN_TOKENS = "<|im_start|> <|im_end|> <|vision_start|> <|vision_end|> <|image_pad|> <|video_pad|>"
IDEFICS_TOKENS = (
    "<|begin_of_text|> <|im_start|> <image> <fake_token_around_image> <end_of_utterance>"
)
CLIP = {"size": {"shortest_edge": 336}, "crop_size": {"height": 336, "width": 336}}
LLAVA = {
    "patch_size": 14,
    "num_additional_image_tokens": 1,
    "vision_feature_select_strategy": "default",
}


def _template(placeholder, start=""):
    """For the families whose real template TRL does not ship."""
    return (
        start + "{% for m in messages %}{{ m.role }}: {% for part in m.content %}"
        "{% if part.type == 'image' %}" + placeholder + "{% else %}{{ part.text }}{% endif %}"
        "{% endfor %}</s>{% endfor %}{% if add_generation_prompt %}assistant: {% endif %}"
    )


def _qwen(processor_class, template, **image):
    image["image_processor_type"] = "Qwen2VLImageProcessor"
    return {"class": processor_class, "template": template, "tokens": QWEN_TOKENS, "image": image}


def _idefics(name, tile, tokens):
    return {
        "class": f"{name}Processor",
        "template": name.lower(),
        "tokens": IDEFICS_TOKENS,
        "image": {
            "image_processor_type": f"{name}ImageProcessor",
            "size": {"longest_edge": 4 * tile},
            "max_image_size": {"longest_edge": tile},
        },
        "processor": {"image_seq_len": tokens},
    }


def _pixtral(longest, patch_size, merge):
    return {
        "class": "PixtralProcessor",
        "template": _template("[IMG]", "<s>"),
        "tokens": "[IMG] [IMG_BREAK] [IMG_END]",
        "image": {
            "image_processor_type": "PixtralImageProcessor",
            "size": {"longest_edge": longest},
            "patch_size": patch_size,
        },
        "processor": {"patch_size": 14 if merge > 1 else 16, "spatial_merge_size": merge},
    }


FAMILIES = {
    "qwen2-vl": _qwen("Qwen2VLProcessor", "qwen2_5_vl"),
    "qwen2.5-vl": _qwen("Qwen2_5_VLProcessor", "qwen2_5_vl", min_pixels=3136, max_pixels=12845056),
    "qwen3-vl": _qwen(
        "Qwen3VLProcessor",
        "qwen3_vl",
        patch_size=16,
        size={"shortest_edge": 65536, "longest_edge": 16777216},
    ),
    "gemma-3": {
        "class": "Gemma3Processor",
        "template": "gemma3",
        "tokens": "<start_of_turn> <end_of_turn>",
        "named": {
            "boi_token": "<start_of_image>",
            "eoi_token": "<end_of_image>",
            "image_token": "<image_soft_token>",
        },
        "image": {
            "image_processor_type": "Gemma3ImageProcessor",
            "size": {"height": 896, "width": 896},
            "do_pan_and_scan": True,  # The processor pays no heed to this.
        },
        "processor": {"image_seq_length": 256},
    },
    "gemma-4": {
        "class": "Gemma4Processor",
        "template": "gemma4",
        "tokens": "<|turn> <turn|> <|video|>",
        "named": {
            "boi_token": "<|image>",
            "eoi_token": "<image|>",
            "image_token": "<|image|>",
            "boa_token": "<|audio>",
            "eoa_token": "<audio|>",
            "audio_token": "<|audio|>",
        },
        # As transformers 5 saves it: all in one file.
        "processor": {
            "image_processor": {
                "image_processor_type": "Gemma4ImageProcessor",
                "max_soft_tokens": 280,
            }
        },
    },
    "idefics3": _idefics("Idefics3", 364, 169),
    "smolvlm2": _idefics("SmolVLM", 384, 81),
    "llava-1.5": {
        "class": "LlavaProcessor",
        "template": _template("<image>\n"),
        "tokens": "<image>",
        "image": {"image_processor_type": "CLIPImageProcessor", **CLIP},
        "processor": LLAVA,
    },
    "llava-next": {
        "class": "LlavaNextProcessor",
        "template": "llava_next",
        "tokens": "<image>",
        "image": {"image_processor_type": "LlavaNextImageProcessor", **CLIP},
        "processor": LLAVA,
    },
    "pixtral": _pixtral(1024, {"height": 16, "width": 16}, 1),
    "mistral-small": _pixtral(1540, 14, 2),
    "internvl": {
        "class": "InternVLProcessor",
        "template": _template("<IMG_CONTEXT>\n"),
        "tokens": "",
        "named": {
            "context_image_token": "<IMG_CONTEXT>",
            "start_image_token": "<img>",
            "end_image_token": "</img>",
            "video_token": "<video>",
        },
        "image": {
            "image_processor_type": "GotOcr2ImageProcessor",
            "size": {"height": 448, "width": 448},
            "crop_to_patches": False,  # Nor does this one.
        },
        "processor": {"image_seq_length": 256},
    },
}


def model_files(family):
    """The files of the family's folder, by name. The tokenizer adds <s>, as Llama's does."""
    model = FAMILIES[family]
    named = model.get("named", {})
    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    backend = Tokenizer(models.BPE({letter: n for n, letter in enumerate(alphabet)}, []))
    backend.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    backend.decoder = decoders.ByteLevel()
    backend.add_special_tokens(["<s>", "</s>", *model["tokens"].split(), *named.values()])
    backend.post_processor = processors.TemplateProcessing("<s> $A", special_tokens=[("<s>", 256)])
    roles = {"bos_token": "<s>", "eos_token": "</s>", "pad_token": "</s>"}
    configs = {
        "tokenizer_config.json": {"tokenizer_class": "TokenizersBackend", **roles, **named},
        "preprocessor_config.json": model.get("image"),
        "processor_config.json": model.get("processor"),
    }
    return {
        "tokenizer.json": backend.to_str().encode(),
        "chat_template.jinja": trl_templates().get(model["template"], model["template"]).encode(),
        **{
            name: json.dumps({**config, "processor_class": model["class"]}).encode()
            for name, config in configs.items()
            if config
        },
    }


def write_model(folder, family, changes=()):
    """`changes` replaces files. One whose content is None is left out."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in (model_files(family) | dict(changes)).items():
        if data is not None:
            (folder / name).write_bytes(data)
    return folder


def open_processor(folder, name):
    """Two classes import what this machine lacks, and what a picture's tokens do not need."""
    files = {path.name: path.read_bytes() for path in folder.iterdir()}
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    if name == "PixtralProcessor":
        package = "transformers.models.pixtral"
        without_torch = import_module(f"{package}.image_processing_pil_pixtral")
        sys.modules.setdefault(f"{package}.image_processing_pixtral", without_torch)
        real = import_module(f"{package}.processing_pixtral").PixtralProcessor
        for_numpy = type(name, (real,), {"text_kwargs": {}, "images_kwargs": {}})
        with patch.object(sys.modules["transformers"], name, for_numpy):
            return Processor(name, files, tokenizer)
    with patch("transformers.models.smolvlm.processing_smolvlm.num2words", str):
        return Processor(name, files, tokenizer)


def picture(width, height):
    return {"type": "image", "width": width, "height": height}


def says(role, *parts):
    content = [{"type": "text", "text": it} if isinstance(it, str) else it for it in parts]
    return {"role": role, "content": content}
