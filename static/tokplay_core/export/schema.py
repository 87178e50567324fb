"""What an export holds."""

from __future__ import annotations

from typing import Any, TypedDict

from tokplay_core.export.components import Spec

FORMAT = "tokplay"
VERSION = 4


class PictureSetting(TypedDict, total=False):
    """A processor's class and its values; or why its pictures cannot be counted."""

    processor: str
    config: dict[str, Any]
    refusal: str


class Settings(TypedDict, total=False):
    """What transformers keeps outside `tokenizer.json`, under its own names where it has any."""

    roles: dict[str, str]
    """Token by role: pad, eos, bos, unk, sep, cls, mask."""
    chat_template: str | dict[str, str]
    chat_variables: dict[str, Any]
    """The special tokens that a template may use."""
    pictures: PictureSetting
    picture_chat_template: str
    """The processor's, where it differs."""
    skipped_tidying: list[str]
    """What the installed transformers does not yet do to a message: see `chat.messages.tidy`."""
    sanitize_control_tokens: bool
    """Whether the `chat_control_tokens` in a chat's messages are plain text."""
    chat_control_tokens: list[str]
    split_special_tokens: bool
    """Whether special-token text is plain text by default."""
    chats_allow_special_tokens: bool
    """Whether a template can write them even so, as for `tekken.json`."""
    follows_llama_cpp: bool
    """The longest added token anywhere is cut out first, added tokens decode as their own text,
    and a chat gets the start token."""
    file_stages: dict[str, Spec | None]
    """The stages of `tokenizer.json` that transformers' class rebuilt. Only `diff` reads them."""
    clean_up_spaces: bool
    """Whether decoding closes up spaces before punctuation."""
    padding_side: str
    truncation_side: str
    model_max_length: int
    """Absent if it is unknown. A `sentence_bert_config.json` overrules it."""
    model_input_names: list[str]
    model_vocab_size: int
    """`vocab_size` in the model's `config.json`."""
    stop_ids: list[int]
    """Where generation stops. There are none if their file is damaged."""
    stop_ids_file: str
    """`generation_config.json`, or else `config.json`."""
    pad_type_id: int
    """Absent if it is 0."""
    skipped_prompt: list[int]
    """Whisper's leading prompt, from one id up to another, is skipped with the special tokens."""
    decode_removes: str
    """A Python regex that is removed from decoded text (Whisper's timestamps)."""
    decode_word_end: str
    """A suffix that decoding turns into a space, before it strips the text (CLIP)."""
    decode_blank: int | None
    """Decoding joins repeated ids, then drops this one (Parakeet)."""
    infill_token: str
    """A text that holds it is refused (Code Llama)."""


class Export(TypedDict):
    """The stages are those of `tokenizer.json`, with a few additions.

    For tiktoken, a pattern may be {"FancyRegex": ...}, in its dialect. For Qwen-VL, `NFC` may have
    "unicode": "python", to use Python's tables. For a GGUF, a pattern is {"LlamaRegex": ...}, in
    Oniguruma's syntax with the classes of Unicode 15.1, and `LlamaBertNormalizer`,
    `LlamaBertPreTokenizer` and `LongestRule` are llama.cpp's own stages.
    """

    format: str
    version: int
    reference: dict[str, Any]
    """The "library" that it must equal and its "version", with any "source" and "revision"."""
    notes: list[str]
    """Sentences for the visitor, such as that dropout was turned off."""
    settings: Settings
    preset: Spec | None
    """Its "name", and for Qwen-VL its "tags": nine pairs of text and id."""
    added_tokens: list[Spec]
    """With only the flags that are true. The ids are final: the library ignores its file's."""
    normalizer: Spec | None
    pre_tokenizer: Spec | None
    post_processor: Spec | None
    decoder: Spec | None
    model: Spec
    """Its "tokens" by id, "aliases" for further entries of an id that is taken, and the library's
    options, such as "unk_token". By its "type" it also has:

    BPE        "merges": the ids "left", "right" and "merged", in rank order. "sticky": for ▁
               and for punctuation, the characters that some merge joins to it. After any other, a
               word is cut and its parts are merged apart. It is None where that cannot be proved.
    ScoredBPE  "scores" and "sticky". This is llama.cpp's SentencePiece, for scores that tie.
    Ranks      Nothing. In tiktoken's model an id is a rank, and bytes are spelt as in GPT-2.
    Unigram    "scores", and for a GGUF "unk_score". They are exactly the library's doubles. Its
               JSON reader can land on a neighbour of the nearest double, which decides ties, so a
               raw file's scores are rounded its way.
    """


def new_export(model: Spec, added_tokens: list[Spec], stages: Spec) -> Export:
    return {
        "format": FORMAT,
        "version": VERSION,
        "reference": {},
        "notes": [],
        "settings": {},
        "preset": None,
        "added_tokens": added_tokens,
        "normalizer": stages.get("normalizer"),
        "pre_tokenizer": stages.get("pre_tokenizer"),
        "post_processor": stages.get("post_processor"),
        "decoder": stages.get("decoder"),
        "model": model,
    }
