import gc
import re
import weakref

import pytest
from tokenizers import Tokenizer, models

from tests.support.codecs import load_codec
from tests.support.pipelines import both
from tests.support.screen import reference
from tokplay_core.page.vocabulary import search, survey
from tokplay_core.work import finish


@pytest.fixture(scope="module")
def gpt2():
    return load_codec("gpt2")


@pytest.fixture(scope="module")
def texts():
    """What the reference decodes each id to."""
    backend = reference("gpt2").backend_tokenizer
    return backend.decode_batch([[n] for n in range(backend.get_vocab_size())], False)


def found(tokenizer, **filters):
    return [row["id"] for row in search(tokenizer, count=10**6, **filters)["rows"]]


def test_a_page_comes_before_the_index_is_whole():
    bert = load_codec("bert")
    page = search(bert, start=2000, count=50)
    assert page["total"] == len(reference("bert"))
    pieces = reference("bert").convert_ids_to_tokens(list(range(2000, 2050)))
    assert [row["piece"] for row in page["rows"]] == pieces
    assert 0 < next(survey(bert)) < 1
    assert found(bert, kind="special") == sorted(reference("bert").all_special_ids)
    assert found(bert, kind="unknown") == [reference("bert").unk_token_id]
    assert finish(survey(bert))["kinds"]["added"] == len(reference("bert").added_tokens_decoder)


@pytest.mark.parametrize("query", ["berry", " THE", "é", "\n"])
def test_search_finds_every_text_that_holds_the_query(gpt2, texts, query):
    expected = {n for n, text in enumerate(texts) if query.casefold() in text.casefold()}
    spelt = {n for piece, n in reference("gpt2").get_vocab().items() if query in piece}
    assert expected
    assert set(found(gpt2, query=query.replace("\n", "\\n"))) == expected | spelt


def test_the_id_and_the_exact_piece_come_first(gpt2):
    id_of = reference("gpt2").convert_tokens_to_ids
    assert found(gpt2, query="262")[:2] == [262, id_of("262")]
    assert found(gpt2, query="ĠThe")[0] == id_of("ĠThe")
    assert found(gpt2, query="the")[:2] == [id_of("the"), id_of("Ġthe")]
    assert found(gpt2, query="9" * 5000) == found(gpt2, query="²²²") == []


def test_filters_and_order(gpt2, texts):
    broken = {n for n, text in enumerate(texts) if "\ufffd" in text}
    real_replacements = set(found(gpt2, query="\ufffd"))
    assert set(found(gpt2, kind="byte")) | real_replacements == broken
    cyrillic = [n for n, text in enumerate(texts) if re.search("[\u0400-\u04ff]", text)]
    assert found(gpt2, script="Cyrillic") == cyrillic
    assert dict(finish(survey(gpt2))["scripts"])["Cyrillic"] == len(cyrillic)
    assert len(texts[found(gpt2, order="longest")[0]]) == max(map(len, texts))


def test_holes_are_left_out_and_the_index_goes_with_its_tokenizer():
    core = both(Tokenizer(models.WordLevel({"?": 0, "a": 700, "b": 90_000}, "?")))[1]
    assert search(core, count=2)["total"] == 3
    assert found(core) == [0, 700, 90_000]
    vocabulary = weakref.ref(core.vocabulary)
    del core
    gc.collect()
    assert vocabulary() is None


@pytest.mark.parametrize("query", ["50,256", "50 256", "50.256", "50_256", "50\u202f256"])
def test_an_id_is_found_with_a_thousands_separator(gpt2, query):
    assert found(gpt2, query=query)[0] == reference("gpt2").eos_token_id
