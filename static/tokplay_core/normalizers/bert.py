"""BERT's normalizer: cleans, spaces out Chinese, strips accents and lowers the case."""

from functools import cache

from tokplay_core.normalizers.base import Normalized
from tokplay_core.normalizers.characters import PerCharacter
from tokplay_core.normalizers.forms import NFD
from tokplay_core.normalizers.sequence import Chain
from tokplay_core.registry import Spec, field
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

    def normalize(self, text: str) -> Normalized:
        survey = self.characters.survey(text)
        if self._strips_accents and _holds_nonstarter("".join(survey.values())):
            return self._in_stages.normalize(text)
        return self.characters.apply(text, survey)

    def across(self, left: str, right: str) -> tuple[str, str] | None:
        if self._strips_accents and (left in table("attaching") or right in table("attaching")):
            return None
        return super().across(left, right)

    def _convert(self, character: str) -> str:
        """All stages at once. NFD's reordering is left out: it shows only if a mark survives."""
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


def _holds_nonstarter(text: str) -> bool:
    return not text.isascii() and not _nonstarters().isdisjoint(text)


@cache
def _nonstarters() -> frozenset[str]:
    return frozenset(members("nonstarter"))
