"""`tokplay.load` on a tokenizer that a program already has."""

import pytest
import tiktoken
import tokenizers
import transformers

import tokplay
from tests.builder.sources.test_classes import ARGUMENTS
from tests.support.samples import small_bpe
from tests.support.vocabularies import family_folder
from tokplay import TokplayError

TEXT = "hi hi é<fin> -------"


def with_stored_settings():
    pipeline = small_bpe()
    pipeline.enable_padding(length=40)
    pipeline.enable_truncation(2)
    pipeline.model.dropout = 0.5
    return pipeline


def test_a_pipeline_is_loaded_as_it_is_now_and_left_as_it_is():
    live, plain = with_stored_settings(), small_bpe()
    for pipeline in (live, plain):
        pipeline.add_tokens(["--"])
        pipeline.encode_special_tokens = True
    before = live.to_str()
    assert tokplay.load(live).encode(TEXT)["ids"] == plain.encode(TEXT).ids
    assert live.to_str() == before


def test_a_transformers_tokenizer_is_left_as_it_is():
    live = transformers.TokenizersBackend(tokenizer_object=with_stored_settings())
    live.chat_template = "{{ messages[0].content }}<fin>"
    before = live.backend_tokenizer.to_str()
    loaded = tokplay.load(live)
    assert (
        loaded.chat([{"role": "user", "content": "hi"}])["ids"] == small_bpe().encode("hi<fin>").ids
    )
    assert live.backend_tokenizer.to_str() == before


def test_unigram_scores_keep_their_ties():
    live = transformers.AutoTokenizer.from_pretrained(family_folder("t5"))
    assert tokplay.load(live).encode(TEXT)["ids"] == live(TEXT)["input_ids"]


def test_a_class_that_edits_decoded_text():
    live = transformers.CLIPTokenizer(**ARGUMENTS["CLIPTokenizer"])
    ids = live("a cat")["input_ids"]
    assert tokplay.load(live).decode(ids) == live.decode(ids)


def test_the_other_libraries_objects():
    bert = tokenizers.BertWordPieceTokenizer({"[UNK]": 0, "[CLS]": 1, "[SEP]": 2, "hi": 3})
    assert tokplay.load(bert).encode(TEXT)["ids"] == bert.encode(TEXT).ids
    ranks = {bytes([byte]): byte for byte in range(256)} | {b"hi": 256}
    own = tiktoken.Encoding("own", pat_str=r"\w+|\W", mergeable_ranks=ranks, special_tokens={})
    assert tokplay.load(own).encode(TEXT)["ids"] == own.encode(TEXT)


@pytest.mark.parametrize(
    ("make", "message"),
    [(dict, "Cannot load a dict"), (lambda: transformers.ByT5Tokenizer(), "is Python code")],
)
def test_anything_else_is_named(make, message):
    with pytest.raises(TokplayError, match=message):
        tokplay.load(make())
