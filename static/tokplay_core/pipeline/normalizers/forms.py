"""The four Unicode normal forms."""

from functools import cache, lru_cache, partial
from unicodedata import combining, is_normalized, normalize

from tokplay_core.export.components import Spec
from tokplay_core.lazy import lazy
from tokplay_core.pipeline.normalizers import Normalized
from tokplay_core.pipeline.normalizers.characters import PerCharacter
from tokplay_core.regex import Pattern, class_pattern
from tokplay_core.unicode.charset import CODE_POINT_COUNT, CharSet
from tokplay_core.unicode.forms import DECOMPOSED, Form, normal_form
from tokplay_core.unicode.tables import table


class NormalForm(PerCharacter):
    def __init__(self, spec: Spec) -> None:
        super().__init__(self._convert)
        self.form: Form = spec["type"]
        # Our own option, for presets whose original calls Python's `unicodedata`.
        self._as_host = spec.get("unicode") == "python"
        self._attaching = _attaching_on_host if self._as_host else partial(table, "attaching")
        self._changes = lru_cache(4096)(self._changed_cluster)

    @property
    def name(self) -> str:
        return self.form

    @lazy
    def _marks(self) -> Pattern:
        return class_pattern(self._attaching(), runs=True)

    def normalize(self, text: str) -> Normalized:
        # What is normal in the host's newer Unicode is normal in the library's too.
        if is_normalized(self.form, text):
            return text, None
        return self._apply_by_clusters(text, self._marks, self._changes)

    def across(self, left: str, right: str) -> tuple[str, str] | None:
        if left in self._attaching() or right in self._attaching():
            return None
        first_part = normal_form(DECOMPOSED[self.form], right)[0][0]
        if self.form.endswith("C") and first_part in table("composes_forward"):
            return None
        return super().across(left, right)

    def _convert(self, points: list[int]) -> dict[int, str]:
        known = points if self._as_host else table("decomposable").among(points)
        return {point: normalize(self.form, chr(point)) for point in known}

    def _changed_cluster(self, cluster: str) -> tuple[str, tuple[int, ...]] | None:
        change = normal_form(self.form, cluster, as_host=self._as_host)
        return None if change[0] == cluster else change


@cache
def _attaching_on_host() -> CharSet:
    """Since Unicode 9, new characters that compose have all been placed above U+FFFF."""
    marks = CharSet.of(filter(combining, map(chr, range(0x10000))))
    return table("attaching") | marks | CharSet((0x10000, CODE_POINT_COUNT))
