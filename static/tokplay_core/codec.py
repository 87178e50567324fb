"""Text to ids and back. All the rest of the core builds on this, and users get it wrapped."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, Self

from tokplay_core.decoding.detokenizer import Detokenizer
from tokplay_core.decoding.vocabulary import Vocabulary
from tokplay_core.encoding import Encoding
from tokplay_core.errors import TokplayError
from tokplay_core.export.components import MALFORMED, malformed
from tokplay_core.export.schema import Export
from tokplay_core.pipeline import Options, Pipeline
from tokplay_core.pipeline.added_tokens import SpecialTokens
from tokplay_core.pipeline.processors import Body
from tokplay_core.pipeline.unreachable import find_unreachable
from tokplay_core.presets import build_post_step

Text = str | Sequence[str]
"""A text, or with `is_split_into_words` the list of its words."""


class Codec:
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

    @property
    def size(self) -> int:
        """How many entries there are, added tokens included."""
        return self.vocabulary.base_size + self.vocabulary.added_size

    def __reduce__(self) -> tuple[type[Self], tuple[Export]]:
        return type(self), (self.export,)

    def unreachable_ids(self) -> list[int]:
        """The entries of a BPE that merging their own characters does not give."""
        return find_unreachable(self.pipeline.model)

    def token_to_id(self, token: str) -> int | None:
        return self.vocabulary.id_of(token)

    def id_to_token(self, token_id: int) -> str | None:
        return self.vocabulary.token(token_id)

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
        """The tokens of a text or a pair, as compact columns and without their strings."""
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

    def check_special_tokens(self, text: str, special_tokens: SpecialTokens) -> None:
        """Raise what encoding would for this choice, before work on parts of the text begins."""
        if special_tokens not in (None, "allow", "split"):
            self.pipeline.segments(text, Options(special_tokens=special_tokens))

    def decode(
        self, ids: Iterable[int], *, skip_special_tokens: bool = False, errors: str = "replace"
    ) -> str:
        return self._detokenizer.decode(ids, skip_special_tokens, errors)

    def pad_token(self) -> tuple[int, str | None]:
        """The id that pads, and a note if the end token has to stand in."""
        roles = self.roles()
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

    def roles(self) -> dict[str, tuple[str, int]]:
        """The token and its id, for "pad", "eos" and the others that the vocabulary has."""
        return {
            role: (token, token_id)
            for role, token in self.settings.get("roles", {}).items()
            if (token_id := self.vocabulary.id_of(token)) is not None
        }
