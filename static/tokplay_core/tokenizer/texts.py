"""The methods of a tokenizer that work on one text, on which all the others build."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NotRequired, Self, TypedDict

from tokplay_core.decoding.detokenizer import Detokenizer
from tokplay_core.decoding.vocabulary import Vocabulary
from tokplay_core.encoding import Encoding, with_none
from tokplay_core.errors import TokplayError
from tokplay_core.formats.export import Export
from tokplay_core.formats.registry import MALFORMED, malformed
from tokplay_core.pipeline import Options, Pipeline
from tokplay_core.pipeline.added_tokens import SpecialTokens
from tokplay_core.pipeline.processors import Body
from tokplay_core.pipeline.unreachable import find_unreachable
from tokplay_core.presets import build_post_step

Text = str | Sequence[str]
"""A text, or with `is_split_into_words` the list of its words."""


class Encoded(TypedDict):
    ids: list[int]
    tokens: list[str]
    offsets: list[tuple[int, int]]
    type_ids: NotRequired[list[int]]
    word_ids: NotRequired[list[int | None]]
    sequence_ids: NotRequired[list[int | None]]
    special_tokens_mask: NotRequired[list[int]]


class TextMethods:
    def __init__(self, export: Export) -> None:
        try:
            self.pipeline = Pipeline(export, build_post_step(export))
            self.vocabulary = Vocabulary(self.pipeline)
            self._detokenizer = Detokenizer(export, self.vocabulary, self.pipeline.added.special)
        except MALFORMED as error:
            raise malformed("The tokenizer", error) from error
        self.export: Export = {**export, "model": self.pipeline.model.spec}
        self.settings = export["settings"]

    @property
    def unknown_id(self) -> int | None:
        return self.pipeline.model.unknown_id

    def __reduce__(self) -> tuple[type[Self], tuple[Export]]:
        return type(self), (self.export,)

    def unreachable_ids(self) -> list[int]:
        """The entries of a BPE that merging their own characters does not give."""
        return find_unreachable(self.pipeline.model)

    def info(self) -> dict[str, Any]:
        """Sizes, special tokens, roles, the maximum length, notes and the reference.

        >>> bert.info()["vocabSize"], bert.info()["modelMaxLength"]
        (30522, 512)
        """
        vocabulary = self.vocabulary
        special = sorted(
            (token.id, token.content) for token in self.pipeline.added.tokens if token.special
        )
        roles = self._roles()
        stand_in = self.pad_token()[1] if "eos" in roles else None
        return {
            "model": self.pipeline.model.name,
            "vocabSize": vocabulary.base_size + vocabulary.added_size,
            "baseVocabSize": vocabulary.base_size,
            "addedTokens": vocabulary.added_size,
            "specialTokens": [{"token": token, "id": token_id} for token_id, token in special],
            "roles": {role: {"token": token, "id": n} for role, (token, n) in roles.items()},
            "reference": dict(self.export["reference"]),
            "preset": (self.export["preset"] or {}).get("name"),
            "hasChatTemplate": bool(self.settings.get("chat_template")),
            "modelMaxLength": self.settings.get("model_max_length"),
            "notes": [*self.export["notes"], *filter(None, [stand_in])],
        }

    def token_to_id(self, token: str) -> int | None:
        """The id of a token, or None.

        >>> bert.token_to_id("##ing")
        2075
        """
        if not isinstance(token, str):
            raise TokplayError(f"A token must be a string, not {token!r}.")
        return self.vocabulary.id_of(token)

    def id_to_token(self, token_id: int) -> str | None:
        """The token with an id, or None.

        >>> bert.id_to_token(2075)
        '##ing'
        """
        if not hasattr(token_id, "__index__"):
            raise TokplayError(f"An id must be a whole number, not {token_id!r}.")
        return self.vocabulary.token(token_id)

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
        encoding = self.encoding(
            text,
            text_pair=text_pair,
            is_split_into_words=is_split_into_words,
            add_special_tokens=add_special_tokens,
            special_tokens=special_tokens,
            details=details,
        )
        encoded: Encoded = {
            "ids": encoding.ids.tolist(),
            "tokens": self.spell(encoding),
            "offsets": list(zip(encoding.starts, encoding.ends, strict=True)),
        }
        if details:
            encoded["type_ids"] = encoding.types.tolist()
            encoded["word_ids"] = with_none(encoding.words)
            encoded["sequence_ids"] = with_none(encoding.sequences)
            encoded["special_tokens_mask"] = encoding.special.tolist()
        return encoded

    def encoding(
        self,
        text: Text,
        *,
        text_pair: Text | None = None,
        is_split_into_words: bool = False,
        add_special_tokens: bool = True,
        special_tokens: SpecialTokens = None,
        details: bool = False,
    ) -> Encoding:
        """What `encode` gives, as compact columns and without token strings."""
        options = Options(add_special_tokens, special_tokens, details)
        texts = [text] if text_pair is None else [text, text_pair]
        bodies = [self._body(each, options, is_split_into_words) for each in texts]
        return self.pipeline.join(bodies, options)

    def body(
        self, text: str, *, special_tokens: SpecialTokens = None, details: bool = False
    ) -> Encoding:
        """A text's own tokens, before the post-processor adds to them or trims their offsets."""
        return self.pipeline.encode_body(text, Options(False, special_tokens, details))

    def body_each(
        self, texts: Iterable[str], *, special_tokens: SpecialTokens = None
    ) -> list[Encoding]:
        return list(self.pipeline.encode_bodies(texts, Options(False, special_tokens)))

    def join(
        self,
        bodies: Sequence[Encoding],
        *,
        add_special_tokens: bool = True,
        details: bool = False,
        overflowed: Sequence[bool] = (),
    ) -> Encoding:
        """Post-process one body or two. `overflowed` marks each that is not its first window."""
        return self.pipeline.join(bodies, Options(add_special_tokens, None, details), overflowed)

    def added_count(self, *, pair: bool = False) -> int:
        """The room that truncation leaves for the post-processor's tokens."""
        return self.pipeline.post_processor.added_counts[pair]

    def text_order(self, *, add_special_tokens: bool = True) -> list[int]:
        """The texts of a pair, 0 and 1, in the order in which the post-processor writes them."""
        items = self.pipeline.layout(add_special_tokens, (False, False)).items
        return [item.text for item in items if isinstance(item, Body)]

    def _body(self, text: Any, options: Options, is_split_into_words: bool) -> Encoding:
        is_list = isinstance(text, list | tuple)
        if is_list != bool(is_split_into_words):
            raise TokplayError(
                "The text must be a string. For a list of words, set is_split_into_words; for "
                "several texts, use batch."
                if is_list
                else 'With is_split_into_words, a text must be a list of words: ["New", "York"].'
            )
        return (self.pipeline.encode_words if is_list else self.pipeline.encode_body)(text, options)

    def spell(self, encoding: Encoding) -> list[str]:
        """The strings of an encoding's tokens."""
        return self.pipeline.spell(encoding)

    def string_of(self, token_id: int) -> str:
        """The string of an encoding's token, where it has no spelling of its own."""
        return self.pipeline.string_of(token_id)

    def count(
        self, text: str, *, add_special_tokens: bool = True, special_tokens: SpecialTokens = None
    ) -> int:
        """How many tokens `encode` would give, without making them.

        >>> bert.count("Hi!"), bert.count("Hi!", add_special_tokens=False)
        (4, 2)
        """
        return self.pipeline.count_each([text], Options(add_special_tokens, special_tokens))[0]

    def count_each(
        self,
        texts: Iterable[str],
        *,
        add_special_tokens: bool = True,
        special_tokens: SpecialTokens = None,
    ) -> list[int]:
        """The count of each text, sooner than one by one."""
        return self.pipeline.count_each(texts, Options(add_special_tokens, special_tokens))

    def decode(
        self, ids: Iterable[int], *, skip_special_tokens: bool = False, errors: str = "replace"
    ) -> str:
        """The text of some ids. `errors` is for bytes that are not UTF-8, as in `bytes.decode`.

        >>> bert.decode([101, 7632, 999, 102], skip_special_tokens=True)
        'hi!'
        """
        return self._detokenizer.decode(ids, skip_special_tokens, errors)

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
        return [self._detokenizer.decode(row, skip_special_tokens, errors) for row in rows]

    def pad_token(self) -> tuple[int, str | None]:
        """The id that pads, and a note if the end token has to stand in."""
        roles = self._roles()
        if "pad" in roles:
            return roles["pad"][1], None
        if "eos" in roles:
            token, token_id = roles["eos"]
            return (
                token_id,
                f"It has no pad token, so batches are padded with the end token {token}.",
            )
        raise TokplayError(
            "This tokenizer has neither a pad token nor an end token. Turn padding off, or name "
            'one in tokplay.toml: roles = { pad = "..." }.'
        )

    def _roles(self) -> dict[str, tuple[str, int]]:
        return {
            role: (token, token_id)
            for role, token in self.settings.get("roles", {}).items()
            if (token_id := self.vocabulary.id_of(token)) is not None
        }
