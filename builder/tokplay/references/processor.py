"""A chat with pictures equals the model's processor in transformers, where that runs."""

import copy
from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any

from tokplay.references.base import LibraryError, library_errors
from tokplay.references.model_copy import copy_of

# These need torchvision, and have no say in a picture's tokens.
_OTHER_MEDIA = ("video_processor", "feature_extractor")
# What a processor's class would trip over, given stand-ins for them.
_WITHOUT_OTHER_MEDIA = {
    "check_argument_for_proper_class": lambda *_: None,
    "__repr__": object.__repr__,
}
# The pixels' values do not matter either, so they get the least work.
_QUICKLY = {"do_rescale": False, "do_normalize": False, "resample": 0}


class Processor:
    def __init__(self, name: str, files: Mapping[str, bytes], tokenizer: Any) -> None:
        """Raises LibraryError if transformers cannot run the class `name` here."""
        import transformers

        with library_errors(f"transformers cannot load {name}"), copy_of(files) as folder:
            try:
                own_class = getattr(transformers, name)
                absent = [part for part in own_class.get_attributes() if part in _OTHER_MEDIA]
                lenient = type(name, (own_class,), _WITHOUT_OTHER_MEDIA)
                self._processor = lenient.from_pretrained(  # type: ignore[attr-defined]
                    folder,
                    tokenizer=copy.deepcopy(tokenizer),  # Some processors add tokens to it.
                    trust_remote_code=False,
                    **dict.fromkeys(absent, SimpleNamespace(num_frames=None, fps=None)),
                )
            except ImportError as error:
                wanted = "num2words" if "num2words" in str(error) else "torch and torchvision"
                raise LibraryError(f"transformers needs {wanted} to run {name}.") from error
        self._processor.chat_template = self._processor.chat_template or tokenizer.chat_template

    def chat_ids(self, messages: list[dict[str, Any]], **picture_options: Any) -> list[int]:
        """Each picture is a part with a "width" and a "height"."""
        with library_errors("transformers cannot process this chat"):
            (ids,) = self._processor.apply_chat_template(
                list(map(_with_pixels, messages)),
                add_generation_prompt=True,
                tokenize=True,
                processor_kwargs=_QUICKLY | picture_options,
            )
        return list(map(int, ids))


def _with_pixels(message: dict[str, Any]) -> dict[str, Any]:
    from PIL import Image

    def fill(part: dict[str, Any]) -> dict[str, Any]:
        if part["type"] != "image":
            return part
        return {"type": "image", "image": Image.new("RGB", (part["width"], part["height"]))}

    content = message["content"]
    return {**message, "content": content if isinstance(content, str) else list(map(fill, content))}
