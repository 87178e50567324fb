"""Post-processors, named as in `tokenizer.json`.

None of them looks at the tokens to decide what to add, so each is run once, on a placeholder for
the text. The result is a layout that every encoding then fills in.
"""

from __future__ import annotations

from collections.abc import Callable

from tokplay_core.errors import UnsupportedError
from tokplay_core.export.components import Spec, build_component, field, with_type
from tokplay_core.limits import MAX_TOKEN_ID
from tokplay_core.pipeline.processors.layout import Body, Fixed, Layout, joined
from tokplay_core.pipeline.processors.trimming import Trim

__all__ = ["POST_PROCESSORS", "Body", "Fixed", "PostProcessor", "build_post_processor"]


class PostProcessor:
    """In a sequence each hands on a list of encodings, which the next takes as a pair."""

    added_counts = (0, 0)
    """How many tokens it says that it adds to one text, and to a pair."""

    def __init__(self, spec: Spec) -> None:
        self.names: list[str] = [spec["type"]]

    def process(self, parts: list[Layout], add_special_tokens: bool) -> list[Layout]:
        raise NotImplementedError

    def layout(self, add_special_tokens: bool, overflowed: tuple[bool, ...] = (False,)) -> Layout:
        """`overflowed` has an entry for each text."""
        texts = [Layout([Body(n, n, late)], {n: range(1)}) for n, late in enumerate(overflowed)]
        return joined(self.process(texts, add_special_tokens))


def _fixed(token: str, token_id: int) -> Fixed:
    if not (isinstance(token, str) and isinstance(token_id, int) and 0 <= token_id <= MAX_TOKEN_ID):
        raise ValueError(f"{token!r} and {token_id!r} are not a token and its id")
    return Fixed(token_id, token)


class ByteLevel(PostProcessor):
    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self._trims = field(spec, "trim_offsets", bool, False)
        self._keeps_space = field(spec, "add_prefix_space", bool, False)

    def process(self, parts: list[Layout], add_special_tokens: bool) -> list[Layout]:
        return [self.trimmed(part).as_sequence(number) for number, part in enumerate(parts)]

    def trimmed(self, part: Layout) -> Layout:
        items = [
            item._replace(trims=(*item.trims, Trim(self._keeps_space, leads=index == 0)))
            if self._trims and isinstance(item, Body)
            else item
            for index, item in enumerate(part.items)
        ]
        return part._replace(items=items)


class BertProcessing(PostProcessor):
    added_counts = (2, 3)

    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self._cls = _fixed(*field(spec, "cls", list))
        self._sep = _fixed(*field(spec, "sep", list))

    def process(self, parts: list[Layout], add_special_tokens: bool) -> list[Layout]:
        if not add_special_tokens:
            return parts
        firsts = [part.between([self._cls], self._sep, 0) for part in parts[:1]]
        return firsts + [part.between([], self._sep._replace(type_id=1), 1) for part in parts[1:]]


class RobertaProcessing(BertProcessing):
    added_counts = (2, 4)

    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self._trimmer = ByteLevel(spec)

    def process(self, parts: list[Layout], add_special_tokens: bool) -> list[Layout]:
        parts = [self._trimmer.trimmed(part).of_type(0) for part in parts]
        if not add_special_tokens:
            return parts
        framed = [
            part.between([self._sep if later else self._cls], self._sep, min(later, 1))
            for later, part in enumerate(parts)
        ]
        return [
            part._replace(items=[item._replace(type_id=0) for item in part.items])
            for part in framed
        ]


def _bert_or_roberta(spec: Spec) -> PostProcessor:
    """The library goes by the fields, so it reads an old RoBERTa file as BERT's."""
    is_roberta = {"trim_offsets", "add_prefix_space"} <= spec.keys()
    return RobertaProcessing(spec) if is_roberta else BertProcessing(spec)


class TemplateProcessing(PostProcessor):
    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        specials = field(spec, "special_tokens", dict)
        self._templates = single, pair = [
            [self._slot(piece, specials) for piece in field(spec, name, list)]
            for name in ("single", "pair")
        ]
        if any(isinstance(slot, Body) and slot.text for slot in single):
            raise ValueError("the template for a single text uses $B")
        self.added_counts = self._count_fixed(single), self._count_fixed(pair)

    @staticmethod
    def _count_fixed(slots: list[Body | Layout]) -> int:
        return sum(len(slot.items) for slot in slots if isinstance(slot, Layout))

    @staticmethod
    def _slot(piece: Spec, specials: Spec) -> Body | Layout:
        if text := piece.get("Sequence"):
            return Body(["A", "B"].index(text["id"]), field(text, "type_id", int, 0))
        special = specials[piece["SpecialToken"]["id"]]
        pairs = zip(special["tokens"], special["ids"], strict=True)
        type_id = field(piece["SpecialToken"], "type_id", int, 0)
        return Layout([_fixed(*pair) for pair in pairs], {}).of_type(type_id)

    def process(self, parts: list[Layout], add_special_tokens: bool) -> list[Layout]:
        if len(parts) not in (1, 2):
            raise UnsupportedError(
                "The post-processor runs a TemplateProcessing on another one's output, which "
                "the tokenizers library cannot do either. Join the two templates into one."
            )
        return [
            parts[slot.text].of_type(slot.type_id).as_sequence(slot.text)
            if isinstance(slot, Body)
            else slot
            for slot in self._templates[len(parts) - 1]
            if add_special_tokens or isinstance(slot, Body)
        ]


class Sequence(PostProcessor):
    def __init__(self, spec: Spec) -> None:
        self._parts = [build_post_processor(part) for part in field(spec, "processors", list)]
        self.names = [name for part in self._parts for name in part.names]
        single, pair = (sum(part.added_counts[n] for part in self._parts) for n in (0, 1))
        self.added_counts = single, pair

    def process(self, parts: list[Layout], add_special_tokens: bool) -> list[Layout]:
        for processor in self._parts:
            parts = processor.process(parts, add_special_tokens)
        return parts


POST_PROCESSORS: dict[str, Callable[[Spec], PostProcessor]] = {
    "BertProcessing": _bert_or_roberta,
    "ByteLevel": ByteLevel,
    "RobertaProcessing": _bert_or_roberta,
    "Sequence": Sequence,
    "TemplateProcessing": TemplateProcessing,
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
