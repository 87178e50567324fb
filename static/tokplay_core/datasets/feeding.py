"""How a model is fed: the user's choices, and the tokens that start and end its sequences."""

from __future__ import annotations

from typing import NamedTuple

from tokplay_core.chat.support import has_estimate, template_advice
from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError


class Feeding(NamedTuple):
    """What the user said about how a model is fed."""

    add_special_tokens: bool = True
    add_eos: bool = False
    chat_template: str | None = None
    special_tokens: str | None = None
    """What their spellings in the rows become. A template's own, and the end token, are tokens."""


class NoTemplate(TokplayError):
    """The rows are chats, and a tokenizer cannot write them out."""


class FedModel:
    """A tokenizer with the user's choices. `name` is what messages call it."""

    def __init__(self, name: str, codec: Codec, feeding: Feeding) -> None:
        self.name, self.codec, self.feeding = name, codec, feeding
        self.has_template = bool(feeding.chat_template or codec.settings.get("chat_template"))
        roles = codec.roles()
        self.end_token = roles["eos"][0] if "eos" in roles else ""
        self.start_token, start_id = roles.get("bos") or roles.get("cls") or ("", None)
        mode = feeding.special_tokens or codec.pipeline.default_mode
        self.spells_end = not self.end_token or mode == "allow"
        """Whether the end token can be added as text."""
        added = codec.encoding("", add_special_tokens=feeding.add_special_tokens).ids[:1]
        doubling = self.start_token * (1 if start_id in added else 2)
        self.doubling_starts = (doubling,) if doubling else ()
        if feeding.add_eos and not self.end_token:
            raise TokplayError(
                f"{name} has no end token to add. Count without it, or name one in tokplay.toml: "
                'roles = { eos = "..." }.'
            )

    def require_chats(self) -> None:
        if not self.has_template and not has_estimate(self.codec):
            advice = template_advice(self.codec)
            raise NoTemplate(
                f"These rows are chats, and {self.name} has no chat template. {advice}"
            )
