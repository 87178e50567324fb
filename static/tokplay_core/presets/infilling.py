"""Code Llama's infilling, which is refused.

transformers rearranges a text around <FILL_ME>, and in doing so changes its normalizer for all
later texts. So there is no one result to equal.
"""

from tokplay_core.encoding import Encoding
from tokplay_core.errors import UnsupportedError


class RefuseInfilling:
    def __init__(self, token: str) -> None:
        self._token = token

    def concerns(self, text: str) -> bool:
        return self._token in text

    def encloses(self, text: str, position: int) -> bool:
        return False

    def apply(self, body: Encoding, text: str) -> Encoding:
        if self.concerns(text):
            raise UnsupportedError(
                f"CodeLlamaTokenizer turns a text with {self._token} into an infilling prompt, "
                "which tokplay does not do. Write the prompt out: ▁<PRE> before▁<SUF>after▁<MID>."
            )
        return body
