"""`tokplay.diff`"""

from collections.abc import Iterable

from tokplay.api.arguments import StrPath, StrPaths, open_source, read_rows
from tokplay.health.folder import ignored_changes, own_file
from tokplay.health.results import Compared
from tokplay.support.console import step
from tokplay_core.health.diff import diff as compare
from tokplay_core.health.diff import judge
from tokplay_core.health.usage import compare_usage
from tokplay_core.work import finish


def diff(
    old: StrPath,
    new: StrPath,
    *,
    corpus: StrPaths = (),
    fields: str | Iterable[str] = (),
    config: StrPath | None = None,
) -> Compared:
    """What changed between two tokenizers, and whether a model trained with `old` can use `new`."""
    rows = read_rows(corpus, fields)
    texts = [text for row in rows for text in row]
    opened = [open_source(source, config, verify=False) for source in (old, new)]
    before, after = (tokenizer for _, tokenizer in opened)
    with step("Comparing the tokenizers"):
        difference = finish(compare(before, after, texts))
        if not (difference.moved or difference.removed or difference.breaking):
            old_file, new_file = (own_file(*each) for each in opened)
            difference.changed.extend(ignored_changes(before, old_file, new_file, texts))
    compared: Compared = {
        "verdict": judge(difference, before, after),
        "added": difference.added,
        "removed": difference.removed,
        "moved": difference.moved,
        "changed": difference.changed,
    }
    if rows:
        with step("Tokenizing the corpus"):
            compared["corpus"] = finish(compare_usage(before, after, rows))
    return compared
