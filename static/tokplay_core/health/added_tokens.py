"""Added tokens that match inside ordinary words."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from unicodedata import category, east_asian_width

from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError
from tokplay_core.health import probes
from tokplay_core.health.findings import MOST_EXAMPLES, Example, Finding, counted, spell_ids


def check(tokenizer: Codec, words: Iterable[str]) -> Iterator[Finding]:
    """`words` are tried beside some common ones."""
    suspects = {
        token["id"]
        for token in tokenizer.export["added_tokens"]
        if not token.get("single_word") and _is_word(token["content"].strip())
    }
    if not suspects:
        return
    examples: dict[int, Example] = {}
    for word in sorted(filter(_is_word, map(str.strip, [*probes.WORDS, *words])), key=len):
        try:
            encoding = tokenizer.encoding(f" {word}", add_special_tokens=False)
        except TokplayError:
            continue
        for token_id in suspects.intersection(encoding.ids).difference(examples):
            if len(tokenizer.vocabulary.bytes_of(token_id).decode().strip()) < len(word):
                result = f"gives {spell_ids(tokenizer, encoding.ids)}"
                examples[token_id] = {"text": f" {word}", "result": result}
    if examples:
        yield Finding(
            "added-token-splits-words",
            "warning",
            f"Ordinary words are cut apart by {counted(len(examples), 'added token')}.",
            "Added tokens are matched before the model sees the text, so those words no longer "
            "get the tokens that the model knows.",
            "Add them as AddedToken(..., single_word=True), or as entries with merges.",
            list(examples.values())[:MOST_EXAMPLES],
        )


def _is_word(text: str) -> bool:
    """Letters and marks, of a script that puts spaces between its words."""
    return bool(text) and all(
        category(it)[0] in "LM" and east_asian_width(it) != "W" for it in text
    )
