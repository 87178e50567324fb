"""The tokenizer as users see it. Most visits make no batch or chat, so those are imported late."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from tokplay_core.api.results import Chat, Encoded, Info, encoded, info_of
from tokplay_core.codec import Codec, Text
from tokplay_core.errors import TokplayError
from tokplay_core.pipeline.added_tokens import SpecialTokens

if TYPE_CHECKING:
    from tokplay_core.batching.chunks import Chunk
    from tokplay_core.batching.padding import Batch

Dicts = Sequence[Any]
"""Not of Mapping: a type checker takes a list of unlike dicts for a list of objects."""


class Tokenizer:
    """A loaded tokenizer. Get one from `tokplay.load`."""

    def __init__(self, codec: Codec, name: str = "tokenizer") -> None:
        self._codec = codec
        self._name = name

    def __repr__(self) -> str:
        model = self._codec.pipeline.model.name
        return f"<tokplay.Tokenizer {self.name!r}: {model}, {self.vocab_size:,} entries>"

    @property
    def name(self) -> str:
        """The id that it has in commands and on a site.

        >>> bert.name
        'bert'
        """
        return self._name

    @property
    def vocab_size(self) -> int:
        """The number of entries, added tokens included, as `len(tokenizer)` in transformers.

        >>> bert.vocab_size
        30522
        """
        return self._codec.size

    @property
    def max_length(self) -> int | None:
        """The most tokens that the model takes, or None if its files do not say.

        >>> bert.max_length
        512
        """
        return self._codec.settings.get("model_max_length")

    def info(self) -> Info:
        """Sizes, special tokens, roles, the maximum length, notes and the reference.

        >>> bert.info()["roles"]["pad"]
        {'token': '[PAD]', 'id': 0}
        """
        return info_of(self._codec)

    def token_to_id(self, token: str) -> int | None:
        """The id of a token, or None.

        >>> bert.token_to_id("##ing")
        2075
        """
        if not isinstance(token, str):
            raise TokplayError(f"A token must be a string, not {token!r}.")
        return self._codec.token_to_id(token)

    def id_to_token(self, token_id: int) -> str | None:
        """The token with an id, or None.

        >>> bert.id_to_token(2075)
        '##ing'
        """
        if not hasattr(token_id, "__index__"):
            raise TokplayError(f"An id must be a whole number, not {token_id!r}.")
        return self._codec.id_to_token(token_id)

    def encode(
        self,
        text: Text,
        *,
        text_pair: Text | None = None,
        is_split_into_words: bool = False,
        add_special_tokens: bool = True,
        special_tokens: SpecialTokens = None,
        details: bool = False,
    ) -> Encoded:
        """The tokens of a text or a pair: their ids, strings, and offsets in code points.

        >>> bert.encode("Hi!")["offsets"]
        [(0, 0), (0, 2), (2, 3), (0, 0)]
        >>> bert.encode("Hi", text_pair="Bye", details=True)["type_ids"]
        [0, 0, 0, 1, 1]
        >>> bert.encode(["in", "Mysuru"], is_split_into_words=True, details=True)["word_ids"]
        [None, 0, 1, 1, 1, None]
        """
        encoding = self._codec.encoding(
            text,
            text_pair=text_pair,
            is_split_into_words=is_split_into_words,
            add_special_tokens=add_special_tokens,
            special_tokens=special_tokens,
            details=details,
        )
        return encoded(self._codec, encoding, details=details)

    def count(
        self, text: str, *, add_special_tokens: bool = True, special_tokens: SpecialTokens = None
    ) -> int:
        """How many tokens `encode` would give, without making them.

        >>> bert.count("Hi!"), bert.count("Hi!", add_special_tokens=False)
        (4, 2)
        """
        return self._codec.count(
            text, add_special_tokens=add_special_tokens, special_tokens=special_tokens
        )

    def decode(
        self, ids: Iterable[int], *, skip_special_tokens: bool = False, errors: str = "replace"
    ) -> str:
        """The text of some ids. `errors` is for bytes that are not UTF-8, as in `bytes.decode`.

        >>> bert.decode([101, 7632, 999, 102], skip_special_tokens=True)
        'hi!'
        """
        return self._codec.decode(ids, skip_special_tokens=skip_special_tokens, errors=errors)

    def decode_batch(
        self,
        rows: Iterable[Iterable[int]],
        *,
        skip_special_tokens: bool = False,
        errors: str = "replace",
    ) -> list[str]:
        """The text of each row.

        >>> bert.decode_batch([[7632], [7632, 999]])
        ['hi', 'hi!']
        """
        if not isinstance(rows, Iterable):
            raise TokplayError("Rows must be lists of ids, such as [[1, 2], [3]].")
        return [
            self.decode(row, skip_special_tokens=skip_special_tokens, errors=errors) for row in rows
        ]

    def batch(
        self,
        texts: Sequence[str],
        *,
        text_pairs: Sequence[str] | None = None,
        padding: bool | str = True,
        truncation: bool | str | None = None,
        max_length: int | None = None,
        stride: int = 0,
        return_overflowing_tokens: bool = False,
        padding_side: str | None = None,
        truncation_side: str | None = None,
        add_special_tokens: bool = True,
        details: bool = False,
    ) -> Batch:
        """Texts or pairs as padded rows of ids. Only `truncation` or `max_length` cuts them.

        >>> bert.batch(["Hi", "Hi there"])["attention_mask"]
        [[1, 1, 1, 0], [1, 1, 1, 1]]
        """
        from tokplay_core.batching.checks import pair_up
        from tokplay_core.batching.options import RowOptions
        from tokplay_core.batching.padding import pad_rows
        from tokplay_core.batching.rows import encode_rows

        samples = pair_up(texts, text_pairs)
        options = RowOptions(
            self._codec,
            padding=padding,
            truncation=truncation,
            max_length=max_length,
            stride=stride,
            overflows=return_overflowing_tokens,
            padding_side=padding_side,
            truncation_side=truncation_side,
        )
        cut = options.cut(pairs=text_pairs is not None, add_special_tokens=add_special_tokens)
        rows = list(
            encode_rows(
                self._codec, samples, cut, add_special_tokens=add_special_tokens, details=details
            )
        )
        batch = pad_rows(rows, options.filling(rows), details=details)
        if return_overflowing_tokens:
            batch["overflow_to_sample_mapping"] = [row.sample for row in rows]
        return batch

    def truncate(
        self,
        text: str,
        max_tokens: int,
        *,
        side: str = "right",
        special_tokens: SpecialTokens = None,
    ) -> str:
        """The longest start of `text` that fits, special tokens included. `side` is what is cut.

        >>> bert.truncate("It rains. We stay in.", 5)
        'It rains. '
        >>> bert.truncate("It rains. We stay in.", 5, side="left")
        ' stay in.'
        """
        from tokplay_core.batching.shortening import truncate

        return truncate(self._codec, text, max_tokens, side, special_tokens)

    def chunks(
        self,
        text: str,
        max_tokens: int | None = None,
        *,
        overlap: int = 0,
        markdown: bool = False,
        special_tokens: SpecialTokens = None,
    ) -> list[Chunk]:
        """Pieces of `text` that each fit, special tokens included: by default, in the model.

        >>> [chunk["text"] for chunk in bert.chunks("It rains. We stay in.", 7)]
        ['It rains. ', 'We stay in.']
        """
        from tokplay_core.batching.chunks import cut_chunks

        chunks = cut_chunks(
            self._codec,
            text,
            max_tokens,
            overlap=overlap,
            markdown=markdown,
            special_tokens=special_tokens,
        )
        return list(chunks)

    def chat(
        self,
        /,
        messages: Dicts,
        *,
        tools: Dicts | None = None,
        documents: Dicts | None = None,
        chat_template: str | None = None,
        add_generation_prompt: bool | None = None,
        continue_final_message: bool | str = False,
        return_assistant_tokens_mask: bool = False,
        sanitize_control_tokens: bool | None = None,
        **variables: Any,
    ) -> Chat:
        """The prompt that transformers' `apply_chat_template` makes of the messages.

        Unless you choose, the generation prompt is added where the assistant is still to answer.

        >>> messages = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Yes?"}]
        >>> chat = smollm2.chat(messages, return_assistant_tokens_mask=True)
        >>> smollm2.decode(n for n, trained in zip(chat["ids"], chat["assistant_masks"]) if trained)
        'Yes?<|im_end|>'
        """
        from tokplay_core.chat.keywords import refuse_near_misses, template_variables
        from tokplay_core.chat.messages import Conversation
        from tokplay_core.chat.prompt import Prompt

        if continue_final_message and (add_generation_prompt or return_assistant_tokens_mask):
            other = (
                "add_generation_prompt" if add_generation_prompt else "return_assistant_tokens_mask"
            )
            raise TokplayError(
                f"continue_final_message and {other} cannot both be on. Turn one of them off."
            )
        if sanitize_control_tokens is None and return_assistant_tokens_mask:
            # As in transformers. Mistral's own library never lets a message spell one.
            sanitize_control_tokens = self._codec.settings.get("chats_allow_special_tokens", False)
        key = continue_final_message if isinstance(continue_final_message, str) else "content"
        prompt = Prompt(
            self._codec,
            Conversation(messages, tools, documents, template_variables(variables)),
            chat_template=chat_template,
            add_generation_prompt=add_generation_prompt,
            continued=key if continue_final_message else None,
            sanitize=sanitize_control_tokens,
        )
        refuse_near_misses(prompt.unread_variables)
        chat: Chat = {"text": prompt.text, "ids": prompt.encoding.ids.tolist()}
        if return_assistant_tokens_mask:
            chat["assistant_masks"], chat["labels"] = list(prompt.loss_mask), prompt.labels
        if prompt.pictures:
            chat["image_tokens"] = prompt.image_tokens
        if warnings := prompt.warnings:
            chat["warnings"] = warnings
        return chat

    def from_parts(self, parts: Dicts) -> str:
        """A Qwen-VL prompt.

        >>> qwen_vl.from_parts([{"image": "cat.png"}, {"text": "Who?"}])
        'Picture 1: <img>cat.png</img>\\nWho?'
        """
        from tokplay_core.presets.qwen_vl import image_spans

        return image_spans(self._codec.pipeline).from_parts(parts)

    def restore_images(self, text: str, parts: Dicts) -> str:
        """Decoded text with its image paths put back.

        >>> qwen_vl.restore_images("<img>???</img>", [{"image": "cat.png"}])
        '<img>cat.png</img>'
        """
        from tokplay_core.presets.qwen_vl import image_spans

        return image_spans(self._codec.pipeline).restore_images(text, parts)
