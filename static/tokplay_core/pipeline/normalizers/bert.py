"""BERT's normalizer: cleans, spaces out Chinese, strips accents and lowers the case."""

from functools import cache, lru_cache
from unicodedata import combining

from tokplay_core.export.components import Spec, field
from tokplay_core.pipeline.normalizers import Normalized
from tokplay_core.pipeline.normalizers.characters import PerCharacter
from tokplay_core.pipeline.normalizers.forms import NormalForm
from tokplay_core.pipeline.normalizers.sequence import Chain
from tokplay_core.regex import Pattern, class_pattern
from tokplay_core.unicode.tables import lowercase, table


class BertNormalizer(PerCharacter):
    def __init__(self, spec: Spec) -> None:
        super().__init__(self._convert)
        self._cleans = field(spec, "clean_text", bool)
        self._spaces_chinese = field(spec, "handle_chinese_chars", bool)
        self._lowers = field(spec, "lowercase", bool)
        self._strips_accents = field(spec, "strip_accents", bool, self._lowers)
        decomposing = [NormalForm({"type": "NFD"})] if self._strips_accents else []
        self._stages = [PerCharacter(self._clean), *decomposing, PerCharacter(self._finish)]
        self._changes = lru_cache(4096)(self._changed_cluster)
        self._kept_marks: set[str] = set()

    def normalize(self, text: str) -> Normalized:
        """All stages in one pass, unless a mark survives that NFD might have moved."""
        output, origins = self.characters.apply(text)
        if any(mark in output for mark in list(self._kept_marks)):
            return self._apply_by_clusters(text, _marks(), self._changes)
        return output, origins

    def across(self, left: str, right: str) -> tuple[str, str] | None:
        if self._strips_accents and (left in table("attaching") or right in table("attaching")):
            return None
        return super().across(left, right)

    def _changed_cluster(self, cluster: str) -> tuple[str, tuple[int, ...]] | None:
        if self._kept_marks.isdisjoint(self.characters.each([cluster])[0]):
            return None
        staged = output, origins = Chain(self._stages).normalize(cluster)
        is_same = staged == self.characters.apply(cluster)
        return None if is_same else (output, tuple(origins or range(len(output))))

    def _convert(self, points: list[int]) -> dict[int, str]:
        outputs = list(map(chr, points))
        for stage in self._stages:
            outputs = stage.characters.each(outputs)
        return dict(zip(points, outputs, strict=True))

    def _clean(self, points: list[int]) -> dict[int, str]:
        chinese = table("bert_chinese").among(points) if self._spaces_chinese else []
        changes = {point: f" {chr(point)} " for point in chinese}
        if self._cleans:
            changes |= dict.fromkeys(table("whitespace").among(points), " ")
            changes |= dict.fromkeys(table("bert_control").among(points), "")
        return changes

    def _finish(self, points: list[int]) -> dict[int, str]:
        changes = lowercase(points) if self._lowers else {}
        if self._strips_accents:
            changes |= dict.fromkeys(table("bert_accent").among(points), "")
            marks = [point for point in table("nonstarter").among(points) if point not in changes]
            self._kept_marks.update(filter(combining, map(chr, marks)))
        return changes


@cache
def _marks() -> Pattern:
    """Marks meet where the control characters between them are removed."""
    return class_pattern(table("attaching") | table("bert_control"), runs=True)
