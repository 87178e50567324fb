"""A hub id or a folder equals `transformers.AutoTokenizer`."""

import os
from typing import Any

from tokplay.references.base import Encoding, LibraryError, Reference, Text, library_errors
from tokplay.references.tokenizer_json import columns_of, make_repeatable
from tokplay_core.errors import TokplayError, UnsupportedError
from tokplay_core.formats.export import Export, Settings
from tokplay_core.formats.roles import ROLES
from tokplay_core.formats.tokenizer_json import read_tokenizer_json


class AutoTokenizer(Reference):
    library = "transformers"

    def __init__(
        self, place: str, name: str, *, commit: str | None = None, trust_remote_code: bool = False
    ) -> None:
        """`place` is a folder, or a hub id whose files at `commit` are already downloaded."""
        # Else it warns that PyTorch is missing, and about settings that are of no concern here.
        os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
        import transformers

        try:
            with library_errors(f"transformers cannot load {name}"):
                self.tokenizer: Any = transformers.AutoTokenizer.from_pretrained(
                    place,
                    revision=commit,
                    trust_remote_code=trust_remote_code,
                    # Trusted code may fetch further files.
                    local_files_only=not trust_remote_code,
                )
        except LibraryError as error:
            if not trust_remote_code and "trust_remote_code" in str(error.__cause__):
                raise TokplayError(
                    f"{name} can only be loaded by running its own code. If you have read and "
                    "trust that code, set trust_remote_code = true in its [[tokenizer]] table."
                ) from error
            raise
        if not isinstance(self.tokenizer, transformers.TokenizersBackend):
            raise UnsupportedError(
                f"{name} uses {type(self.tokenizer).__name__}, which is Python code and not a "
                "`tokenizers` pipeline, so it cannot be exported. Use a copy with a tokenizer.json."
            )
        # With its vocabulary file missing, transformers makes an empty tokenizer and says nothing.
        if len(self.tokenizer) <= len(self.tokenizer.added_tokens_decoder) + 1:
            wanted = " or ".join(self.tokenizer.vocab_files_names.values())
            raise TokplayError(f"transformers found no vocabulary in {name}. It needs {wanted}.")
        self._name = name
        # Taken now, since a call leaves its padding and truncation in the backend.
        self._serialized = self.tokenizer.backend_tokenizer.to_str()
        make_repeatable(self.tokenizer.backend_tokenizer)

    def export(self) -> Export:
        export = read_tokenizer_json(self._serialized, self._name, live=True)
        export["settings"] = self._settings()
        return export

    def added_tokens(self) -> list[str]:
        added = self.tokenizer.added_tokens_decoder
        return [added[number].content for number in sorted(added)]

    def encode(self, text: str, *, add_special_tokens: bool) -> Encoding:
        result = self.tokenizer(
            text, add_special_tokens=add_special_tokens, return_offsets_mapping=True, verbose=False
        )
        return Encoding(result["input_ids"], result.tokens(), result["offset_mapping"])

    def details(self, text: Text, pair: Text | None, *, add_special_tokens: bool) -> dict[str, Any]:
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

    def _settings(self) -> Settings:
        """What transformers does around the pipeline, and so is not in its JSON."""
        tokenizer = self.tokenizer
        named = tokenizer.special_tokens_map
        settings: Settings = {
            "roles": {role: named[f"{role}_token"] for role in ROLES if f"{role}_token" in named},
            "split_special_tokens": bool(tokenizer.split_special_tokens),
            "clean_up_spaces": self._cleans_up_spaces(),
            "padding_side": tokenizer.padding_side,
            "truncation_side": tokenizer.truncation_side,
        }
        if tokenizer.chat_template:
            settings["chat_template"] = tokenizer.chat_template
            settings["chat_variables"] = named
        if hasattr(tokenizer, "timestamp_pat"):  # Whisper
            settings["decode_removes"] = tokenizer.timestamp_pat.pattern
            prompt = ["<|startofprev|>", "<|startoftranscript|>"]
            settings["skipped_prompt"] = tokenizer.convert_tokens_to_ids(prompt)
        return settings

    def _cleans_up_spaces(self) -> bool:
        tokenizer = self.tokenizer
        is_bpe = type(tokenizer.backend_tokenizer.model).__name__ == "BPE"
        forced = tokenizer.clean_up_tokenization_spaces_for_bpe_even_though_it_will_corrupt_output
        return bool(tokenizer.clean_up_tokenization_spaces and (forced or not is_bpe))
