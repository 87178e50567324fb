"""The four Unicode normal forms."""

from typing import Literal
from unicodedata import is_normalized

from tokplay_core.normalizers.base import Normalized
from tokplay_core.normalizers.character_map import resizing_edits
from tokplay_core.normalizers.characters import PerCharacter
from tokplay_core.normalizers.edits import MarkedRuns, splice
from tokplay_core.registry import Spec
from tokplay_core.unicode.forms import normal_form
from tokplay_core.unicode.tables import table


class _NormalForm(PerCharacter):
    form: Literal["NFC", "NFD", "NFKC", "NFKD"]

    def __init__(self, spec: Spec) -> None:
        super().__init__(self._convert)
        self._clusters = MarkedRuns(("attaching",), self._changed_cluster)

    def normalize(self, text: str) -> Normalized:
        # What is normal in the host's newer Unicode is normal in the library's too.
        if is_normalized(self.form, text):
            return text, None
        survey = self.characters.survey(text)
        clusters = [(start, end, *change) for start, end, change in self._clusters.find(text)]
        if not clusters:
            return self.characters.apply(text, survey)
        return splice(self.characters.swap(text, survey), resizing_edits(text, survey, clusters))

    def across(self, left: str, right: str) -> tuple[str, str] | None:
        if left in table("attaching") or right in table("attaching"):
            return None
        first_part = normal_form(self.form.replace("C", "D"), right)[0][0]
        if self.form.endswith("C") and first_part in table("composes_forward"):
            return None
        return super().across(left, right)

    def _convert(self, character: str) -> str:
        if character not in table("decomposable"):
            return character
        return normal_form(self.form, character)[0]

    def _changed_cluster(self, cluster: str) -> tuple[str, tuple[int, ...]] | None:
        change = normal_form(self.form, cluster)
        return None if change[0] == cluster else change


class NFC(_NormalForm):
    form = "NFC"


class NFD(_NormalForm):
    form = "NFD"


class NFKC(_NormalForm):
    form = "NFKC"


class NFKD(_NormalForm):
    form = "NFKD"
