"""A folder's own tokenizer.json, of which transformers ignores the stages that it rebuilds."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from tokplay.references.base import LibraryError, library_errors
from tokplay.references.tokenizer_json import TokenizerJson
from tokplay.sources import Source
from tokplay.sources.origin import Origin
from tokplay.support.console import warn
from tokplay.verification.cases import hard_texts
from tokplay_core.codec import Codec
from tokplay_core.datasets.records import passages
from tokplay_core.errors import TokplayError
from tokplay_core.formats.tokenizer_json import read_tokenizer_json
from tokplay_core.health import probes, trials
from tokplay_core.health.changes import Change, stage_differences
from tokplay_core.health.diff import diff
from tokplay_core.health.findings import Example, Finding
from tokplay_core.health.shrinking import shrink
from tokplay_core.parsing import decode_text, parse_json
from tokplay_core.work import finish

_NAME = "tokenizer.json"
_SETTINGS = "tokenizer_config.json"
_STAGES = ("normalizer", "pre_tokenizer", "post_processor")
_EXAMPLES = 3
_SHRUNK_TEXTS = 10
_CORPUS_PASSAGES = 1000
_PASSAGE_CHARACTERS = 1000
_SAMPLED_ENTRIES = 5000


def own_file(source: Source, tokenizer: Codec) -> str | None:
    """The text of the tokenizer.json, if the source is a folder that has one."""
    if tokenizer.export["reference"]["library"] != "transformers":
        return None
    files = {name.lower(): data for name, data in Origin(source, refresh=False).files.items()}
    return decode_text(files[_NAME], _NAME) if _NAME in files else None


def check_folder(source: Source, tokenizer: Codec, corpus: Sequence[str]) -> Iterator[Finding]:
    """`tokenizer` is the folder as transformers reads it."""
    if (content := own_file(source, tokenizer)) is None:
        return
    file = TokenizerJson(content, _NAME)
    try:
        added = file.added_tokens()
    except LibraryError as error:
        yield _finding([{"result": str(error)}])
        return

    def both(text: str) -> tuple[list[int], list[int]]:
        try:
            with library_errors("tokenizers"):
                ids = file.encode(text, add_special_tokens=True).ids
            return ids, tokenizer.encoding(text).ids.tolist()
        except TokplayError:  # Another check reports what cannot be encoded.
            return [], []

    def differs(text: str) -> bool:
        alone, with_folder = both(text)
        return bool(text) and alone != with_folder

    added += [token["content"] for token in tokenizer.export["added_tokens"]]
    texts = [*probes.WORDS, *probes.SPACING, *hard_texts(added), *added]
    texts += trials.entry_lines(tokenizer, every=tokenizer.size // _SAMPLED_ENTRIES + 1)
    parts = (part for text in corpus for part in passages(text, _PASSAGE_CHARACTERS))
    texts += islice(parts, _CORPUS_PASSAGES)
    differing = islice(filter(differs, texts), _SHRUNK_TEXTS)
    smallest = dict.fromkeys(shrink(text, differs) for text in differing)
    examples: list[Example] = [
        {"text": text, "result": "gives {} by the file, and {} by transformers".format(*both(text))}
        for text in islice(smallest, _EXAMPLES)
    ]
    if examples:
        rebuilt = stage_differences(parse_json(content, _NAME), tokenizer.export, _STAGES[:2])
        examples += [{"result": f"transformers changes {line}"} for line in rebuilt[:_EXAMPLES]]
        yield _finding(examples)


def warn_of_unread_files(source: Source) -> None:
    path = source.location
    if isinstance(path, Path) and path.is_file() and (path.parent / _SETTINGS).exists():
        warn(
            f"Only {path.name} is checked. To check the chat template and the special tokens too, "
            f"give its folder, {path.parent}."
        )


def ignored_changes(
    trained: Codec, old: str | None, new: str | None, corpus: Sequence[str]
) -> Iterator[Change]:
    """What changed between two folders' files, where transformers gives the same ids with both.

    `trained` is the old folder as transformers reads it.
    """
    if old is None or new is None or old == new:
        return
    before, after = (_read_alone(content, trained) for content in (old, new))
    if not (breaking := finish(diff(before, after, corpus)).breaking):
        return
    # save_pretrained writes the pipeline that transformers built, on which the model was trained.
    if not finish(diff(trained, after, corpus)).breaking:
        warn(f"The old {_NAME} gave other ids alone than with transformers. The new one does not.")
        return
    yield {
        "part": "tokenizer_json",
        "message": f"{_NAME} has changes that transformers ignores, but other programs do not.",
        "details": stage_differences(before.export, after.export, _STAGES)
        or breaking[0]["details"],
        "example": breaking[0]["example"],
    }


def _read_alone(content: str, like: Codec) -> Codec:
    export = read_tokenizer_json(content, _NAME)
    export["settings"] = like.settings
    return Codec(export)


def _finding(examples: list[Example]) -> Finding:
    return Finding(
        "tokenizer-json-mismatch",
        "warning",
        "tokenizer.json alone gives other ids than transformers gives with the folder.",
        "A program that reads only tokenizer.json feeds the model other ids than one that uses "
        "AutoTokenizer, which rebuilds the pipeline from the tokenizer's class and config.",
        'To make the file decide, set "tokenizer_class": "PreTrainedTokenizerFast" in '
        "tokenizer_config.json. To keep the ids of transformers, load the folder with "
        "AutoTokenizer and save it again with save_pretrained.",
        examples,
    )
