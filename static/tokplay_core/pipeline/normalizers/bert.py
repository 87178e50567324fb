"""BERT's normalizer: cleans, spaces out Chinese, strips accents and lowers the case."""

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
        self._in_stages = Chain([PerCharacter(self._clean), self._nfd, PerCharacter(self._finish)])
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
        if not self._strips_accents or output.isascii():
            return "".join(map(self._finish, output))
        output = "".join(
            self._finish(part) for each in output for part in self._nfd.characters[ord(each)]
        )
        self._kept_marks.update(part for part in output if part in table("nonstarter"))
        return output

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
