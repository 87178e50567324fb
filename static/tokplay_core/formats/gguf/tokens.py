"""A GGUF's tokens, and what llama.cpp makes of each: much of that follows from their names."""

from __future__ import annotations

from collections import Counter
from math import isfinite

from tokplay_core.export.components import Spec
from tokplay_core.formats.gguf.header import Header

KEY = "tokenizer.ggml."
NORMAL, UNKNOWN, CONTROL, USER_DEFINED, UNUSED = range(1, 6)

# These end a generation, and are control tokens whatever the file says.
_END_NAMES = (
    *("<|eot_id|>", "<|eom_id|>", "<|im_end|>", "<|end|>", "<|endoftext|>", "<|end_of_text|>"),
    *("<|return|>", "<|call|>", "<|calls|>", "<|flush|>", "<end_of_turn>", "<end_of_utterance>"),
    *("</s>", "<eos>", "<turn|>", "<|tool_response>", "<｜end▁of▁sentence｜>"),
    *("<EOT>", "_<EOT>", "[EOT]", "[EOS]"),
)
# So are the markers for filling in code, where the file does not give their ids.
_INFILL_NAMES = {
    "fim_pre prefix": "<|fim_prefix|> <fim-prefix> <fim_prefix> <｜fim▁begin｜> <PRE> ▁<PRE> "
    "<|code_prefix|> <|prefix|>",
    "fim_suf suffix": "<|fim_suffix|> <fim-suffix> <fim_suffix> <｜fim▁hole｜> <SUF> ▁<SUF> "
    "<|code_suffix|> <|suffix|>",
    "fim_mid middle": "<|fim_middle|> <fim-middle> <fim_middle> <｜fim▁end｜> <MID> ▁<MID> "
    "<|code_middle|> <|middle|>",
    "fim_pad": "<|fim_pad|> <fim-pad> <fim_pad> <PAD> [PAD]",
    "fim_rep": "<|fim_repo|> <|repo_name|> <fim-repo> <REPO> <reponame>",
    "fim_sep": "<|file_sep|>",
}
_ENDING_MARKERS = ("eot", "eom", "fim_pad", "fim_rep", "fim_sep")
_HARMONY_NAMES = ("<|channel|>", "<|message|>", "<|start|>", "<|constrain|>")
ADDED_BY_NAME = {*_END_NAMES, *" ".join(_INFILL_NAMES.values()).split(), *_HARMONY_NAMES}
_KEY_BY_ROLE = {"unk": "unknown", "sep": "seperator", "pad": "padding"}  # Its own spelling.


class Tokens:
    def __init__(self, header: Header, default_ids: dict[str, int]) -> None:
        self._header = header
        listed = enumerate(header.texts(KEY + "tokens"))
        self.texts = [text or f"[EMPTY_{number}]" for number, text in listed]
        self.ids = {text: number for number, text in enumerate(self.texts)}
        if not self.texts:
            raise header.damaged("it lists no tokens")
        if len(self.ids) < len(self.texts):
            [(twice, _)] = Counter(self.texts).most_common(1)
            raise header.damaged(f"it lists the token {twice[:80]!r} twice")
        self.types: list[int] = self._column("token_type", "i", NORMAL)
        """As the file has them."""
        self.roles = self._find_roles(default_ids)
        self._added = {
            number: kind != USER_DEFINED
            for number, kind in enumerate(self.types)
            if kind in (UNKNOWN, CONTROL, USER_DEFINED)
        }
        """The tokens that are cut out of a text first, and whether each is special."""
        self.stop_ids: set[int] = set()
        self._follow_names()

    def scores(self) -> list[float]:
        scores = list(map(float, self._column("scores", "fi", 0)))
        if not all(map(isfinite, scores)):
            raise self._header.damaged("one of its scores is not a finite number")
        return scores

    def is_user_defined(self, number: int) -> bool:
        return self._added.get(number) is False

    def added(self) -> list[Spec]:
        stripping = self._stripping()
        specs = []
        for number, is_special in sorted(self._added.items()):
            spec: Spec = {"id": number, "content": self.texts[number]}
            if is_special:
                spec["special"] = True
            if side := stripping.get(self.texts[number]):
                spec[side] = True
            specs.append(spec)
        return specs

    def _column(self, name: str, formats: str, default: int) -> list[int]:
        if KEY + name not in self._header:
            return [default] * len(self.texts)
        values = self._header.numbers(KEY + name, formats)
        if len(values) < len(self.texts):
            raise self._header.damaged(f"{KEY + name} is shorter than its list of tokens")
        return list(values[: len(self.texts)])

    def _stated_id(self, role: str) -> int | None:
        number = self._header.get(f"{KEY}{_KEY_BY_ROLE.get(role, role)}_token_id", int, -1)
        return number if 0 <= number < len(self.texts) else None

    def _find_roles(self, default_ids: dict[str, int]) -> dict[str, int]:
        roles = {role: n for role, n in default_ids.items() if n < len(self.texts)}
        for role in ("bos", "eos", "unk", "sep", "pad", "mask"):
            if (number := self._stated_id(role)) is not None:
                roles[role] = number
        return roles

    def _named(self, *names: str) -> list[int]:
        return [self.ids[name] for name in names if name in self.ids]

    def _follow_names(self) -> None:
        stops = self._named(*_END_NAMES)
        self._added |= dict.fromkeys(stops, True)
        markers = {role: self._stated_id(role) for role in _ENDING_MARKERS}
        for roles, names in _INFILL_NAMES.items():
            found = self._named(*names.split())
            if found and all(self._stated_id(role) is None for role in roles.split()):
                markers[roles] = found[0]
                self._added[found[0]] = True
        others = [self.roles.get("eos"), *map(markers.get, _ENDING_MARKERS)]
        self.stop_ids = {*stops, *(number for number in others if number is not None)}
        self._added |= dict.fromkeys(self._named(*_HARMONY_NAMES), False)

        # In these two families, the name does not end a generation.
        if self._named("<|call|>", "<|calls|>") and self._named("<|return|>", "<|flush|>"):
            for number in self._named("<|end|>"):
                self.stop_ids.remove(number)
                self._added[number] = False
        if self._named("<|tool_response>"):
            for number in self._named("</s>"):
                self.stop_ids.remove(number)
                del self._added[number]

    def _stripping(self) -> dict[str, str]:
        """The side on which a token takes in white space. The model's name decides it."""
        pre = self._header.get(KEY + "pre", str, "")
        architecture = self._header.get("general.architecture", str, "")
        name = self._header.get("general.name", str, "").lower()
        if pre in ("jina-v2-de", "jina-v2-es", "jina-v2-code") or any(
            part in architecture for part in ("nomic-bert-moe", "jina-bert-v3")
        ):
            return {"<mask>": "lstrip"}
        if "phi-3" in name or "phi3" in name:
            added = {self.texts[number] for number in self._added}
            return dict.fromkeys(added - {"<unk>", "<s>", "<|endoftext|>"}, "rstrip")
        return {"[MASK]": "lstrip"} if "modern-bert" in name else {}
