"""Checks of batches and chunks against a reference, for any tokenizer."""

import copy
import json
import re
from itertools import pairwise, product

from tests.support.codecs import public
from tests.support.vocabularies import udhr
from tokplay.references.auto_tokenizer import AutoTokenizer

STRATEGIES = ("longest_first", "only_first", "only_second")
ROWS = [
    "Hi",
    "",
    "ಕನ್ನಡ ಒಂದು ಸುಂದರ ಭಾಷೆ 🙂",
    " a longer row, which has to be cut at one end or other ",
]
QUESTIONS = ["Who?", " Where", "", "Why"]
PASSAGES = [
    "The  miller's daughter, who lived by the river, sold 1,250 loaves at the fair in Mysuru.",
    " ಮೈಸೂರು is where the fair was held, as it had been for as long as anyone could remember ",
    "Short.",
    "",
]
_CHUNKS_AND_COUNTS = """async ([id, text]) => Promise.all(
  (await tokplay.chunks(id, text, 64)).map(async (chunk) =>
    [chunk, (await tokplay.encode(id, chunk.text)).ids.length]))"""


def assert_chunks(tokenizer, count, text, max_tokens, overlap, **options):
    """`count` is the reference's, with special tokens."""
    chunks = tokenizer.chunks(text, max_tokens, overlap=overlap, **options)
    for chunk in chunks:
        assert chunk["text"] == text[chunk["start"] : chunk["end"]] != ""
        assert chunk["tokens"] == count(chunk["text"]) <= max_tokens
    for before, after in pairwise(chunks):
        assert before["start"] < after["start"] <= before["end"] < after["end"]
        assert count(text[after["start"] : before["end"]]) - count("") <= overlap
    if text:
        assert (chunks[0]["start"], chunks[-1]["end"]) == (0, len(text))
    if not overlap:
        assert "".join(chunk["text"] for chunk in chunks) == text
    return chunks


def library_batch(library, texts, text_pairs=None, *, details=False, **options):
    """What transformers gives for the arguments of `batch`, under the keys that `batch` has."""
    library = copy.copy(library)
    library._special_tokens_map = dict(library._special_tokens_map)
    library.pad_token = library.pad_token or library.eos_token
    library.truncation_side = options.pop("truncation_side", library.truncation_side)
    try:
        result = library(
            texts,
            text_pairs,
            return_attention_mask=True,
            return_token_type_ids=details,
            return_offsets_mapping=details,
            verbose=False,
            **{"padding": True, "truncation": True if "max_length" in options else None, **options},
        )
    finally:
        library.backend_tokenizer.no_truncation()
        library.backend_tokenizer.no_padding()
    if details:
        return {**result, "word_ids": [row.word_ids for row in result.encodings]}
    return dict(result)


def batch_cases(whole=False):
    """Keyword arguments for `batch`. A slice has each strategy, side and kind of padding."""
    windows = {"return_overflowing_tokens": True, "details": True}
    forward = {"texts": QUESTIONS, "text_pairs": PASSAGES}
    backward = {"texts": PASSAGES, "text_pairs": QUESTIONS}
    yield {"texts": ROWS}
    yield {"texts": ROWS, "truncation": False, "details": True}
    yield {"texts": ROWS, "max_length": 7, "padding_side": "left", "truncation_side": "right"}
    yield {"texts": ROWS, "max_length": 5, "padding": False, "add_special_tokens": False}
    yield {"texts": ROWS, "max_length": 9, "stride": 2, "truncation_side": "left", **windows}
    yield {**forward, "max_length": 13, "padding": "max_length", "padding_side": "right"}
    yield {**forward, "max_length": 24, "truncation": "only_second", "stride": 3, **windows}
    yield {**backward, "max_length": 24, "truncation": "only_first", **windows}
    yield {"texts": ROWS[2:], "text_pairs": PASSAGES[:2], "max_length": 21, "stride": 1, **windows}
    if not whole:
        return
    for strategy, side, length, stride, special in product(
        STRATEGIES, ("left", "right"), (21, 24, 40), (0, 1, 5), (True, False)
    ):
        yield {
            **(backward if strategy == "only_first" else forward),
            **windows,
            "truncation": strategy,
            "truncation_side": side,
            "padding_side": side,
            "max_length": length,
            "stride": stride,
            "add_special_tokens": special,
        }


def check_batches(family, whole=False):
    """Pairs, windows and chunks of one family, against its reference."""
    tokenizer, reference = public(family.tokenizer), family.reference
    if isinstance(reference, AutoTokenizer):
        for case in batch_cases(whole):
            assert tokenizer.batch(**case) == library_batch(reference.tokenizer, **case), case
    else:
        for case, expected in _plain_batches(reference):
            assert tokenizer.batch(**case) == expected, case

    def count(text):
        return len(reference.encode(text, add_special_tokens=True).ids)

    for language in ("eng", "kan", "cmn_hans", "tha"):
        for max_tokens, overlap in [(512, 0), (512, 64), (40, 0)] if whole else [(64, 8)]:
            text = udhr(language)[: None if whole else 400]
            assert_chunks(tokenizer, count, text, max_tokens, overlap)


def _plain_batches(reference):
    """Batches for the references that transformers does not wrap, from their own ids."""

    def case(rows, **options):
        masks = [[1] * len(row) for row in rows]
        return {"padding": False, **options}, {"input_ids": rows, "attention_mask": masks}

    yield case([reference.encode(row, add_special_tokens=True).ids for row in ROWS], texts=ROWS)
    ids = reference.encode(PASSAGES[0], add_special_tokens=False).ids
    arguments, expected = case(
        [ids[start : start + 6] for start in range(0, len(ids) - 2, 4)],
        texts=PASSAGES[:1],
        max_length=6,
        stride=2,
        return_overflowing_tokens=True,
        add_special_tokens=False,
    )
    yield arguments, {**expected, "overflow_to_sample_mapping": [0] * len(expected["input_ids"])}


def batch_answers(reference):
    """The reference's side of `check_batches_in_browser`, as JSON that can be kept."""
    if not isinstance(reference, AutoTokenizer):
        return list(_plain_batches(reference))
    return [(case, library_batch(reference.tokenizer, **case)) for case in batch_cases()]


def check_batches_in_browser(page, name, answers):
    for case, expected in answers:
        options = {re.sub("_(.)", lambda m: m[1].upper(), key): case[key] for key in case}
        texts = options.pop("texts")
        found = page.evaluate(
            "async (args) => JSON.stringify(await tokplay.batch(...args))", [name, texts, options]
        )
        assert json.loads(found) == expected, case

    # `encode` is held to the reference by the family's other cases.
    text = udhr("kan")[:300] + udhr("eng")[:300]
    chunks = page.evaluate(_CHUNKS_AND_COUNTS, [name, text])
    assert "".join(chunk["text"] for chunk, _ in chunks) == text
    assert all(chunk["tokens"] == count <= 64 for chunk, count in chunks)
