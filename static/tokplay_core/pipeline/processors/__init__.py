"""Post-processors, named as in `tokenizer.json`.

None of them looks at the tokens to decide what to add, so each is run once, on a placeholder for
the text. The result is a layout that every encoding then fills in.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from tokplay_core.errors import UnsupportedError
from tokplay_core.formats.registry import Spec, build_component, field, with_type
from tokplay_core.limits import MAX_TOKEN_ID
from tokplay_core.pipeline.processors.trimming import Trim


class Fixed(NamedTuple):
    """A token that comes from the template and not from the text."""

    id: int
    token: str


class Body(NamedTuple):
    """The place of the text's tokens."""

    trims: tuple[Trim, ...] = ()


Layout = list[Fixed | Body]


class PostProcessor:
    """In a sequence each hands on a list of encodings, which the next takes as a pair."""

    added_count = 0

    def __init__(self, spec: Spec) -> None:
        self.name: str = spec["type"]

    def process(self, parts: list[Layout], add_special_tokens: bool) -> list[Layout]:
        return parts

    def layout(self, add_special_tokens: bool) -> Layout:
        return [item for part in self.process([[Body()]], add_special_tokens) for item in part]


def _fixed(token: str, token_id: int) -> Fixed:
    if not (isinstance(token, str) and isinstance(token_id, int) and 0 <= token_id <= MAX_TOKEN_ID):
        raise ValueError(f"{token!r} and {token_id!r} are not a token and its id")
    return Fixed(token_id, token)


class ByteLevel(PostProcessor):
    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        # An old RoBERTa file without these is read by the library as BERT's, which does not trim.
        self._trims = field(spec, "trim_offsets", bool, False) and "add_prefix_space" in spec
        self._keeps_space = field(spec, "add_prefix_space", bool, False)

    def process(self, parts: list[Layout], add_special_tokens: bool) -> list[Layout]:
        if not self._trims:
            return parts
        return [
            [
                Body((*item.trims, Trim(self._keeps_space, leads=index == 0)))
                if isinstance(item, Body)
                else item
                for index, item in enumerate(part)
            ]
            for part in parts
        ]


class BertProcessing(ByteLevel):
    added_count = 2

    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self._cls = _fixed(*field(spec, "cls", list))
        self._sep = _fixed(*field(spec, "sep", list))
        self._between: Layout = []

    def process(self, parts: list[Layout], add_special_tokens: bool) -> list[Layout]:
        parts = super().process(parts, add_special_tokens)
        if not add_special_tokens:
            return parts
        return [
            [*(self._between if index else [self._cls]), *part, self._sep]
            for index, part in enumerate(parts)
        ]


class RobertaProcessing(BertProcessing):
    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self._between = [self._sep]


class TemplateProcessing(PostProcessor):
    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        specials = field(spec, "special_tokens", dict)
        self._single = [self._slot(piece, specials) for piece in field(spec, "single", list)]
        self._pair = [self._slot(piece, specials) for piece in field(spec, "pair", list)]
        if 1 in self._single:
            raise ValueError("the template for a single text uses $B")
        self.added_count = sum(len(slot) for slot in self._single if isinstance(slot, list))

    @staticmethod
    def _slot(piece: Spec, specials: Spec) -> int | Layout:
        if "Sequence" in piece:
            return ["A", "B"].index(piece["Sequence"]["id"])
        special = specials[piece["SpecialToken"]["id"]]
        return [_fixed(*pair) for pair in zip(special["tokens"], special["ids"], strict=True)]

    def process(self, parts: list[Layout], add_special_tokens: bool) -> list[Layout]:
        if len(parts) not in (1, 2):
            raise UnsupportedError(
                "The post-processor runs a TemplateProcessing on another one's output, which "
                "the tokenizers library cannot do either. Join the two templates into one."
            )
        return [
            parts[slot] if isinstance(slot, int) else slot
            for slot in (self._single if len(parts) == 1 else self._pair)
            if add_special_tokens or isinstance(slot, int)
        ]


class Sequence(PostProcessor):
    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self.parts = [build_post_processor(part) for part in field(spec, "processors", list)]
        self.added_count = sum(part.added_count for part in self.parts)

    def process(self, parts: list[Layout], add_special_tokens: bool) -> list[Layout]:
        for processor in self.parts:
            parts = processor.process(parts, add_special_tokens)
        return parts


POST_PROCESSORS: dict[str, Callable[[Spec], PostProcessor]] = {
    processor.__name__: processor
    for processor in (BertProcessing, ByteLevel, RobertaProcessing, Sequence, TemplateProcessing)
}
_TYPE_BY_OLD_FIELD = {
    "single": "TemplateProcessing",
    "trim_offsets": "RobertaProcessing",
    "cls": "BertProcessing",
}


def build_post_processor(spec: Spec | None) -> PostProcessor:
    if spec is None:
        return Sequence({"type": "Sequence", "processors": []})
    return build_component("post-processor", POST_PROCESSORS, with_type(spec, _TYPE_BY_OLD_FIELD))
