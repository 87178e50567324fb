"""A hub id or a folder equals `transformers.AutoTokenizer`."""

import json
from collections.abc import Mapping
from functools import partial
from typing import Any

from tokplay.references.base import Encoding, LibraryError, Reference, Text, library_errors
from tokplay.references.classes import class_settings
from tokplay.references.processor import Processor
from tokplay.references.tokenizer_json import columns_of, make_repeatable
from tokplay_core.errors import TokplayError, UnsupportedError
from tokplay_core.export.schema import Export, Settings
from tokplay_core.formats.companions import length_settings
from tokplay_core.formats.roles import ROLES
from tokplay_core.formats.tokenizer_json import read_tokenizer_json
from tokplay_core.health.changes import stage_differences

_LARGEST_STAGE = 10_000
"""A larger one holds SentencePiece's rules, which the classes keep. No site ships them twice."""
_CLEANS_UP_A_BPE = "clean_up_tokenization_spaces_for_bpe_even_though_it_will_corrupt_output"


def require_pipeline(tokenizer: Any, name: str) -> None:
    from transformers import TokenizersBackend

    if not isinstance(tokenizer, TokenizersBackend):
        raise UnsupportedError(
            f"{name} uses {type(tokenizer).__name__}, which is Python code and not a `tokenizers` "
            "pipeline, so it cannot be exported. Use a copy with a tokenizer.json or tekken.json."
        )


def skipped_tidying(tokenizer: Any) -> list[str]:
    """What this version of transformers does not do to a message before a template gets it."""
    message = {"role": "assistant", "content": "", "name": None, "reasoning_content": "Hm"}
    template = (
        "{{ 'nulls' if 'name' in messages[0] }} {{ 'reasoning' if 'thinking' not in messages[0] }}"
    )
    return str(
        tokenizer.apply_chat_template([message], chat_template=template, tokenize=False)
    ).split()


class AutoTokenizer(Reference):
    library = "transformers"

    def __init__(self, tokenizer: Any, name: str, files: Mapping[str, bytes] = {}) -> None:
        """`tokenizer` is what transformers loaded. Its padding and truncation get turned off."""
        require_pipeline(tokenizer, name)
        self._class_settings = class_settings(tokenizer, name)
        # With its vocabulary file missing, transformers makes an empty tokenizer and says nothing.
        if len(tokenizer) <= len(tokenizer.added_tokens_decoder) + 1:
            wanted = " or ".join(tokenizer.vocab_files_names.values())
            raise TokplayError(f"transformers found no vocabulary in {name}. It needs {wanted}.")
        self.tokenizer = tokenizer
        self._name, self._files = name, files
        # Taken now, since a call leaves its padding and truncation in the backend.
        with library_errors(f"{name} cannot be exported"):
            if hasattr(tokenizer, "src_lang"):  # A translator's first call sets up its template.
                tokenizer("")
            self._serialized = tokenizer.backend_tokenizer.to_str()
        make_repeatable(tokenizer.backend_tokenizer)

    def export(self) -> Export:
        export = read_tokenizer_json(self._serialized, self._name, live=True)
        export["settings"] = self._settings()
        if stages := self._ignored_stages(export):
            export["settings"]["file_stages"] = stages
        if str(getattr(self.tokenizer, "vocab_file", "")).endswith("tiktoken.model"):
            export["notes"].append(
                "A ranks file does not say how text is split, so transformers assumes GPT-4's "
                "pattern. If the model's code has another, set pattern in tokplay.toml."
            )
        return export

    def added_tokens(self) -> list[str]:
        added = self.tokenizer.added_tokens_decoder
        return [added[number].content for number in sorted(added)]

    def encode(self, text: str, *, add_special_tokens: bool) -> Encoding:
        self._refuse_infilling(text)
        result = self.tokenizer(
            text, add_special_tokens=add_special_tokens, return_offsets_mapping=True, verbose=False
        )
        return Encoding(result["input_ids"], result.tokens(), result["offset_mapping"])

    def details(self, text: Text, pair: Text | None, *, add_special_tokens: bool) -> dict[str, Any]:
        self._refuse_infilling(text, pair)
        if isinstance(text, list) and hasattr(self.tokenizer, "entity_vocab"):
            raise LibraryError("LUKE's class takes a list of words for a batch.")
        result = self.tokenizer(
            text,
            pair,
            is_split_into_words=isinstance(text, list),
            add_special_tokens=add_special_tokens,
            verbose=False,
        )
        return columns_of(result.encodings[0])

    def decode(self, ids: list[int], *, skip_special_tokens: bool) -> str:
        return str(self.tokenizer.decode(ids, skip_special_tokens=skip_special_tokens))

    def chat(self, messages: list[dict[str, Any]], **options: Any) -> dict[str, Any]:
        self._refuse_infilling(messages)
        render = partial(self.tokenizer.apply_chat_template, messages, **options)
        return {"text": render(tokenize=False), "ids": render(return_dict=True)["input_ids"]}

    def processor(self, name: str) -> Processor:
        return Processor(name, self._files, self.tokenizer)

    def _refuse_infilling(self, *inputs: object) -> None:
        """Code Llama's class would give other ids for every later text."""
        if (token := self._class_settings.get("infill_token")) and token in str(inputs):
            raise LibraryError(f"{token} asks for infilling.")

    def _settings(self) -> Settings:
        """What transformers does around the pipeline, and so is not in its JSON."""
        tokenizer = self.tokenizer
        named = tokenizer.special_tokens_map
        settings: Settings = {
            "roles": {role: named[f"{role}_token"] for role in ROLES if f"{role}_token" in named},
            "chat_variables": named,
            "split_special_tokens": bool(tokenizer.split_special_tokens),
            "clean_up_spaces": self._cleans_up_spaces(),
            "padding_side": tokenizer.padding_side,
            "truncation_side": tokenizer.truncation_side,
            "model_input_names": list(tokenizer.model_input_names),
        }
        if tokenizer.chat_template:
            settings["chat_template"] = tokenizer.chat_template
        if skipped := skipped_tidying(tokenizer):
            settings["skipped_tidying"] = skipped
        if getattr(tokenizer, "sanitize_control_tokens", False):  # Early versions lack it.
            settings["sanitize_control_tokens"] = True
            if tokenizer.chat_control_tokens is not None:
                settings["chat_control_tokens"] = list(tokenizer.chat_control_tokens)
        if tokenizer.pad_token_type_id:
            settings["pad_type_id"] = tokenizer.pad_token_type_id
        settings.update(length_settings(tokenizer.model_max_length))
        settings.update(self._class_settings)
        return settings

    def _ignored_stages(self, export: Export) -> dict[str, Any]:
        """Those of tokenizer.json that the class has rebuilt in another way. `diff` needs them."""
        file = json.loads(self._files.get("tokenizer.json", "{}"))
        stages = {name: file[name] for name in ("normalizer", "pre_tokenizer") if name in file}
        return {
            name: stage
            for name, stage in stages.items()
            if stage_differences(file, export, [name]) and len(str(stage)) <= _LARGEST_STAGE
        }

    def _cleans_up_spaces(self) -> bool:
        tokenizer = self.tokenizer
        is_bpe = type(tokenizer.backend_tokenizer.model).__name__ == "BPE"
        forced = getattr(tokenizer, _CLEANS_UP_A_BPE, True)  # Early versions always do.
        return bool(tokenizer.clean_up_tokenization_spaces and (forced or not is_bpe))
