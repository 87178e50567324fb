"""Look for the defects that waste a training run. docs/reference/checking.md lists them."""

from __future__ import annotations

from collections.abc import Iterable

from tokplay_core.codec import Codec
from tokplay_core.health import added_tokens, numbering, roles, template
from tokplay_core.health.entries import find_missed, unreachable_entries
from tokplay_core.health.findings import Finding, by_severity
from tokplay_core.health.losses import check_losses
from tokplay_core.health.probes import corpus_words
from tokplay_core.work import Work, scaled


def check(tokenizer: Codec, corpus: Iterable[str] = ()) -> Work[list[Finding]]:
    """The findings, worst first. The words of `corpus` are tried beside the built-in texts."""
    words = corpus_words(corpus)
    findings = [*numbering.check(tokenizer), *roles.check(tokenizer), *template.check(tokenizer)]
    broken = yield from scaled(added_tokens.find_broken(tokenizer), 0, 0.02)
    findings += added_tokens.broken_tokens(broken.values())
    middle = 0.5 if words else 0.05
    findings += yield from scaled(check_losses(tokenizer, words, set(broken)), 0.02, middle)
    missed = yield from scaled(find_missed(tokenizer), middle, 1)
    findings += unreachable_entries(tokenizer, missed)
    # A word that an added token cuts apart is among the entries that were missed.
    findings += added_tokens.split_words(tokenizer, [*missed.values(), *words])
    return by_severity(findings)
