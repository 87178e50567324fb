"""Where the tokenizer.json that is written for a GGUF cannot do what llama.cpp does."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from unicodedata import is_normalized

from tokplay_core.chat.messages import Conversation
from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError, UnsupportedError
from tokplay_core.formats.gguf.writing import LONGEST_WORD
from tokplay_core.formats.writing import in_library_form
from tokplay_core.training.corpus import batches
from tokplay_core.work import Work

_REACH = 15
_NOT_REWRITTEN = (
    "The result is a tokenizer folder for transformers. The GGUF itself is not rewritten: "
    "adapt the model that it was converted from, and convert that again."
)
_BY_MODEL = {
    "WordPiece": [
        f"a word has over {LONGEST_WORD:,} characters",
        "a text has U+11938, or a capital letter that came after Unicode 15.1",
    ],
    "Unigram": [
        "normalization joins characters, as it does Hangul letters",
        "it rewrites CR LF, or a character that has a combining mark or joiner",
        "normalized text spells the name of a special or byte token",
        "two cuts of a text have the same score",
    ],
}


def in_library(codec: Codec) -> Codec:
    export = in_library_form(codec.export)
    return codec if export is codec.export else Codec(export)


def compare_with_gguf(source: Codec, written: Codec, texts: Sequence[str]) -> Work[list[str]]:
    """Refuses a corpus that the two cut differently. Returns what the user must know besides."""
    if not source.settings.get("follows_llama_cpp"):
        return []
    notes = [_NOT_REWRITTEN, *_role_notes(source, written), *_chat_notes(source, written)]
    if not (cases := "; or where ".join(_cases(source, written))):
        return notes
    for batch, progress in batches(texts):
        both = zip(batch, source.body_each(batch), written.body_each(batch), strict=True)
        for text, theirs, ours in both:
            if theirs.ids != ours.ids:
                pairs = zip(theirs.ids, ours.ids, theirs.starts, strict=False)
                at = next((start for one, other, start in pairs if one != other), len(text))
                raise _refusal(text[max(at - _REACH, 0) : at + _REACH], cases)
        yield progress
    note = f"The result can give other ids than llama.cpp where {cases}."
    return [*notes, f"{note} That changes no id in the corpus."]


def _refusal(excerpt: str, cases: str) -> UnsupportedError:
    fix = "Take such text out" if is_normalized("NFC", excerpt) else "Normalize the corpus to NFC"
    return UnsupportedError(
        f"A tokenizer.json cannot cut {excerpt!r} in the corpus as llama.cpp does. They differ "
        f"where {cases}. {fix}, or use the model that the GGUF was converted from."
    )


def finds_same_added_tokens(source: Codec, written: Codec, text: str) -> bool:
    matchers = (it.pipeline.added.before_normalizer for it in (source, written))
    theirs, ours = (matcher.split(text, frozenset()) for matcher in matchers)
    return theirs == ours


def _cases(source: Codec, written: Codec) -> Iterator[str]:
    added = source.pipeline.added.tokens
    for text in _overlaps(sorted(token.content for token in added)):
        if not finds_same_added_tokens(source, written, text):
            yield f"an added token overlaps a longer one, as in {text!r}"
            break
    for token in islice((it for it in added if it.lstrip or it.rstrip), 1):
        yield (
            f"a token that strips white space, as {token.content} does, meets white space that "
            "is not ASCII or is part of an added token"
        )
    model = source.pipeline.model
    yield from _BY_MODEL.get(model.name, ())
    if model.name == "Unigram":
        entries = model.ids.keys() - {token.content for token in added}
        if lacking := set("".join(entries)) - model.ids.keys():
            yield f"a text has a character that is only part of longer entries, as {min(lacking)!r}"


def _overlaps(tokens: list[str]) -> Iterator[str]:
    """Texts in which a token's end is the start of another. `tokens` is sorted."""
    for first in tokens:
        for cut in range(1, len(first)):
            at = bisect_left(tokens, first[cut:])
            while at < len(tokens) and tokens[at].startswith(first[cut:]):
                if len(tokens[at].encode()) > len(first.encode()):
                    yield first[:cut] + tokens[at]
                at += 1


def _role_notes(source: Codec, written: Codec) -> Iterator[str]:
    for role, (token, _) in source.roles().items():
        if role not in written.roles():
            yield f"The result has no {role} token, since llama.cpp's, {token!r}, is ordinary text."


def _chat_notes(source: Codec, written: Codec) -> Iterator[str]:
    if "chat_template" not in source.settings:
        return
    from tokplay_core.chat.prompt import Prompt  # In the browser, jinja2 is fetched on first use.

    with suppress(TokplayError):
        chat = Conversation([{"role": "user", "content": "a"}])
        start = source.settings["roles"].get("bos")
        if start and Prompt(source, chat).text == start + Prompt(written, chat).text:
            yield (
                f"llama.cpp's server puts {start} before a chat, which the "
                "template does not write. transformers does not, so add it yourself."
            )
