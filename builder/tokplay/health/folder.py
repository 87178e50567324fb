"""A folder's own tokenizer.json, of which transformers ignores the stages that it rebuilds."""

from collections.abc import Iterator, Sequence
from itertools import islice

from tokplay.references.base import LibraryError, library_errors
from tokplay.references.tokenizer_json import TokenizerJson
from tokplay.sources import Source
from tokplay.sources.origin import Origin
from tokplay.verification.cases import hard_texts
from tokplay.verification.compare import shrink
from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError
from tokplay_core.health import probes
from tokplay_core.health.changes import Change, stage_differences
from tokplay_core.health.findings import Example, Finding
from tokplay_core.parsing import decode_text, parse_json

_NAME = "tokenizer.json"
_STAGES = ("normalizer", "pre_tokenizer", "post_processor")
_EXAMPLES = 3
_SHRUNK_TEXTS = 10
_CORPUS_PASSAGES = 1000
_PASSAGE_CHARACTERS = 1000
_SAMPLED_ENTRIES = 10_000
_ENTRIES_PER_LINE = 50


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
    texts += [*_sampled_entries(tokenizer), *islice(_passages(corpus), _CORPUS_PASSAGES)]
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


def ignored_changes(old: str | None, new: str | None, seen: list[Change]) -> Iterator[Change]:
    """Changes between two folders' files that are not among those `seen` through transformers."""
    if old is None or new is None or old == new:
        return
    stages = [stage for stage in _STAGES if all(stage != change["part"] for change in seen)]
    if details := stage_differences(parse_json(old, _NAME), parse_json(new, _NAME), stages):
        message = f"{_NAME} has changes that transformers ignores, but other programs do not."
        yield {"part": "tokenizer_json", "message": message, "details": details}


def _passages(corpus: Sequence[str]) -> Iterator[str]:
    for text in corpus:
        for start in range(0, len(text), _PASSAGE_CHARACTERS):
            yield text[start : start + _PASSAGE_CHARACTERS]


def _sampled_entries(tokenizer: Codec) -> Iterator[str]:
    """Entries from all over the vocabulary, as lines of text."""
    vocabulary = tokenizer.vocabulary
    ids = range(0, vocabulary.id_limit, vocabulary.id_limit // _SAMPLED_ENTRIES + 1)
    for first in range(0, len(ids), _ENTRIES_PER_LINE):
        entries = map(vocabulary.bytes_of, ids[first : first + _ENTRIES_PER_LINE])
        yield b" ".join(entries).decode(errors="ignore")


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
