"""BERT's normalizer: cleans, spaces out Chinese, strips accents and lowers the case."""

from unicodedata import combining

from tokplay_core.formats.registry import Spec, field
from tokplay_core.pipeline.normalizers.base import Normalized
from tokplay_core.pipeline.normalizers.characters import PerCharacter
from tokplay_core.pipeline.normalizers.forms import NormalForm
from tokplay_core.pipeline.normalizers.sequence import Chain
from tokplay_core.unicode.tables import lowercase, table


class BertNormalizer(PerCharacter):
    def __init__(self, spec: Spec) -> None:
        super().__init__(self._convert)
        self._cleans = field(spec, "clean_text", bool)
        self._spaces_chinese = field(spec, "handle_chinese_chars", bool)
        self._lowers = field(spec, "lowercase", bool)
        self._strips_accents = field(spec, "strip_accents", bool, self._lowers)
        self._nfd = NormalForm({"type": "NFD"})
        self._finishing = PerCharacter(self._finish)
        self._in_stages = Chain([PerCharacter(self._clean), self._nfd, self._finishing])
        self._kept_marks: set[str] = set()

    def normalize(self, text: str) -> Normalized:
        """All stages in one pass, unless a mark survives that NFD might have moved."""
        output, origins = self.characters.apply(text)
        if any(mark in output for mark in list(self._kept_marks)):
            return self._in_stages.normalize(text)
        return output, origins

    def across(self, left: str, right: str) -> tuple[str, str] | None:
        if self._strips_accents and (left in table("attaching") or right in table("attaching")):
            return None
        return super().across(left, right)

    def _convert(self, character: str) -> str:
        output = self._clean(character)
        if self._strips_accents and character in table("decomposable"):
            output = output.translate(self._nfd.characters)
        return output.translate(self._finishing.characters)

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
        if self._strips_accents and combining(character) and character in table("nonstarter"):
            self._kept_marks.add(character)
        return lowercase(character) if self._lowers else character
