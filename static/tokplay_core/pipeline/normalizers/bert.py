"""BERT's normalizer: cleans, spaces out Chinese, strips accents and lowers the case."""

from collections.abc import Iterable
from functools import cache

from tokplay_core.formats.registry import Spec, field
from tokplay_core.pipeline.normalizers.base import Normalized
from tokplay_core.pipeline.normalizers.characters import PerCharacter
from tokplay_core.pipeline.normalizers.edits import MarkedRuns
from tokplay_core.pipeline.normalizers.forms import NFD
from tokplay_core.pipeline.normalizers.sequence import Chain
from tokplay_core.unicode.tables import lowercase, members, table


class BertNormalizer(PerCharacter):
    def __init__(self, spec: Spec) -> None:
        super().__init__(self._convert)
        self._cleans = field(spec, "clean_text", bool)
        self._spaces_chinese = field(spec, "handle_chinese_chars", bool)
        self._lowers = field(spec, "lowercase", bool)
        self._strips_accents = field(spec, "strip_accents", bool, self._lowers)
        self._nfd = NFD({})
        self._in_stages = Chain([PerCharacter(self._clean), self._nfd, PerCharacter(self._finish)])
        # Marks become neighbours once the controls between them are gone.
        self._reordered = MarkedRuns(
            lambda: table("attaching") | table("bert_control"), self._order_shows
        )

    def normalize(self, text: str) -> Normalized:
        survey = self.characters.survey(text)
        if self._keeps_a_mark(survey.values()) and any(self._reordered.find(text)):
            return self._in_stages.normalize(text)
        return self.characters.apply(text, survey)

    def across(self, left: str, right: str) -> tuple[str, str] | None:
        if self._strips_accents and (left in table("attaching") or right in table("attaching")):
            return None
        return super().across(left, right)

    def _keeps_a_mark(self, outputs: Iterable[str]) -> bool:
        """Whether a character that NFD may move is left after accents are stripped."""
        kept = "".join(outputs) if self._strips_accents else ""
        return not kept.isascii() and not _nonstarters().isdisjoint(kept)

    def _order_shows(self, run: str) -> bool:
        outputs = list(map(self.characters.outputs.__getitem__, run))
        if not self._keeps_a_mark(outputs):
            return False
        text, origins = self._in_stages.normalize(run)
        in_place = [index for index, output in enumerate(outputs) for _ in output]
        return text != "".join(outputs) or in_place != (origins or list(range(len(text))))

    def _convert(self, character: str) -> str:
        """All stages at once. NFD's reordering is left out, as it rarely shows."""
        cleaned = self._clean(character)
        if self._strips_accents and not cleaned.isascii():
            cleaned = "".join(map(self._nfd.characters.outputs.__getitem__, cleaned))
        return "".join(map(self._finish, cleaned))

    def _clean(self, character: str) -> str:
        if self._cleans and character in table("bert_control"):
            return ""
        if self._cleans and character in table("whitespace"):
            return " "
        if self._spaces_chinese and character in table("bert_chinese"):
            return f" {character} "
        return character

    def _finish(self, character: str) -> str:
        if self._strips_accents and character in table("bert_accent"):
            return ""
        return lowercase(character) if self._lowers else character


@cache
def _nonstarters() -> frozenset[str]:
    return frozenset(members("nonstarter"))
