"""One excerpt, stage by stage."""

from itertools import zip_longest
from typing import Any, NamedTuple

from tokplay_core.codec import Codec
from tokplay_core.explain.edits import Edit, find_edits, join_fusions, normalize
from tokplay_core.explain.words import dropped_by, explain_word
from tokplay_core.pipeline import Options
from tokplay_core.pipeline.models.base import Token
from tokplay_core.pipeline.pre_tokenizers.steps import Piece, Step, apply_steps
from tokplay_core.pipeline.processors import Body, Fixed
from tokplay_core.pipeline.segments import Segment

Json = dict[str, Any]


class _Part(NamedTuple):
    """A stretch of a segment, and the number of the stage that made the cut before it."""

    segment: Segment
    piece: Piece
    cut_by: int

    def in_input(self) -> Piece:
        text, origins = self.piece
        return Piece(text, [self.segment.span(at, at + 1)[0] for at in origins])


class Trace:
    """`before` is context: it goes through the stages too, and is left out of what they show.

    A stage's pieces are texts, with the place in the excerpt that each character comes from, or
    tokens. A stage that the tokenizer lacks has no name. Each of `tokens` names its word, and the
    stage that made the cut before it.
    """

    def __init__(self, tokenizer: Codec, before: str, text: str, options: Options) -> None:
        self._pipeline = tokenizer.pipeline
        self._vocabulary = tokenizer.vocabulary
        self._shift = len(before)
        self.stages: list[Json] = []
        self.words: list[Json] = []
        self.tokens: list[Json] = []
        whole = before + text
        segments = self._pipeline.segments(whole, options)
        self._normalize(whole, segments)
        self._run_model(self._pre_tokenize(self._find_late_tokens(segments)))
        self._post_process(before, whole, options)

    def _add_stage(self, role: str, name: str, pieces: list[Json], edits: list[Edit]) -> None:
        shift = self._shift
        edits = [edit._replace(at=edit.at - shift) for edit in edits if edit.at >= shift]
        shown = [piece for piece in pieces if piece["text"]]
        self.stages.append({"role": role, "name": name, "pieces": shown, "edits": edits})

    def _text(self, piece: Piece) -> Json:
        kept = [at for at, origin in enumerate(piece.origins) if origin >= self._shift]
        return {
            "text": "".join(piece.text[at] for at in kept),
            "origins": [piece.origins[at] - self._shift for at in kept],
        }

    def _token(self, token_id: int, start: int, end: int, text: str | None = None) -> Json:
        return {
            "id": token_id,
            "text": text or self._vocabulary.token(token_id),
            "kind": self._vocabulary.kind(token_id),
            "start": max(start - self._shift, 0),
            "end": max(end - self._shift, 0),
        }

    def _show(self, parts: list[_Part]) -> list[Json]:
        return [
            self._token(token.id, *part.segment.span(0, len(part.piece.text)))
            if (token := part.segment.token)
            else self._text(part.in_input())
            for part in parts
        ]

    def _normalize(self, text: str, segments: list[Segment]) -> None:
        """The added tokens that are found in the raw text, then each normalizer on the rest."""
        tokens: list[Json] = []
        pieces: list[Piece] = []
        done = 0
        for segment in segments:
            if segment.token and not segment.token.normalized:
                start, end = segment.span(0, len(segment.text))
                tokens.append(self._token(segment.token.id, start, end))
                pieces.append(Piece(text[done:start], range(done, start)))
                done = end
        pieces.append(Piece(text[done:], range(done, len(text))))

        def show() -> list[Json]:
            pairs = zip_longest(map(self._text, pieces), tokens)
            return [piece for pair in pairs for piece in pair if piece]

        self._add_stage("added", "", show(), [])
        normalizer = self._pipeline.normalizer
        for step in normalizer.steps() if normalizer else []:
            old, pieces = pieces, [normalize(step, piece) for piece in pieces]
            edits = join_fusions(step, find_edits(old, pieces))
            self._add_stage("normalizer", step.name, show(), edits)
        if len(self.stages) == 1:
            self._add_stage("normalizer", "", show(), [])

    def _find_late_tokens(self, segments: list[Segment]) -> list[_Part]:
        """Added tokens with the flag `normalized` are found only now."""
        parts, after_early_cut = [], True
        for segment in segments:
            is_early = bool(segment.token and not segment.token.normalized)
            cut_by = 0 if is_early or after_early_cut else len(self.stages)
            parts.append(_Part(segment, Piece(segment.text, range(len(segment.text))), cut_by))
            after_early_cut = is_early
        if any(segment.token and segment.token.normalized for segment in segments):
            self._add_stage("added", "after normalizing", self._show(parts), [])
        return parts

    def _pre_tokenize(self, parts: list[_Part]) -> list[_Part]:
        for name, steps in self._pipeline.pre_tokenizers:
            old, parts = parts, self._split(parts, steps)
            edits = find_edits(map(_Part.in_input, old), map(_Part.in_input, parts))
            self._add_stage("pre-tokenizer", name, self._show(parts), edits)
        if not self._pipeline.pre_tokenizers:
            self._add_stage("pre-tokenizer", "", self._show(parts), [])
        return parts

    def _split(self, parts: list[_Part], steps: list[Step]) -> list[_Part]:
        """Cut by the stage that is added next."""
        stage = len(self.stages)
        return [
            _Part(segment, cut, stage if number else cut_by)
            for segment, piece, cut_by in parts
            for number, cut in enumerate(
                [piece] if segment.token else apply_steps(steps, [piece], segment.opening())
            )
        ]

    def _run_model(self, parts: list[_Part]) -> None:
        model, stage = self._pipeline.model, len(self.stages)
        edits: list[Edit] = []
        # A model cuts a sentence only where no merge could cross, so these cuts are its own.
        for part in self._split(parts, model.safe_cuts()):
            word, origins = part.in_input()
            if origins[-1] < self._shift:
                continue
            how: Json
            if added := part.segment.token:
                found, how = [Token(added.id, 0, len(word))], {"method": "added"}
            else:
                found, how = model.tokenize(word), explain_word(model, self._vocabulary, word)
                edits += [Edit(origins[at], word[at], "") for at in dropped_by(model, word)]
            for number, (token_id, start, end) in enumerate(found):
                if start < 0:
                    start, end = 0, len(word)
                token = self._token(token_id, origins[start], origins[end - 1] + 1)
                cut_by = stage if number else part.cut_by
                self.tokens.append({**token, "word": len(self.words), "cutBy": cut_by})
                if token_id == model.unknown_id and not added:
                    edits.append(Edit(origins[start], word[start:end], token["text"]))
            start, end = max(origins[0] - self._shift, 0), origins[-1] + 1 - self._shift
            self.words.append({"text": word, "start": start, "end": end, **how})
        self._add_stage("model", model.name, self.tokens, edits)

    def _post_process(self, before: str, text: str, options: Options) -> None:
        """These tokens come from the encoder itself, and not from the stages above."""
        pipeline = self._pipeline
        body = pipeline.encode_body(text, options)
        columns = zip(body.ids, body.starts, body.ends, strict=True)
        tokens = [self._token(*token) for token in columns]
        del tokens[: len(pipeline.encode_body(before, options))]
        if pipeline.post_step and pipeline.post_step.concerns(text):
            self._add_stage("preset", "Image spans", tokens, [])
        pieces: list[Json] = []
        layout = pipeline.layout(options.add_special_tokens).items
        for item in layout:
            pieces += (
                [self._token(item.id, 0, 0, item.token)] if isinstance(item, Fixed) else tokens
            )
        self._add_stage("post-processor", ", ".join(pipeline.post_processor.names), pieces, [])
        self.stages[-1]["adds"] = [item.token for item in layout if isinstance(item, Fixed)]
        self.stages[-1]["trims"] = any(isinstance(item, Body) and item.trims for item in layout)
