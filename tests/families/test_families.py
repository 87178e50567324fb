"""Each family on its real vocabulary, against its reference library."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.batches import ROWS, check_batches
from tests.support.chats import check_family_chats
from tests.support.codecs import public
from tests.support.families import FAMILIES, load_family, reference_answers
from tests.support.texts import any_text, reported_inputs
from tests.support.vocabularies import UDHR_LANGUAGES, udhr
from tokplay.references.auto_tokenizer import AutoTokenizer
from tokplay.references.ranks import Ranks
from tokplay.verification.cases import hard_texts
from tokplay.verification.compare import check_details, check_texts, difference

DEPTHS = [
    pytest.param(False, id="slice"),
    pytest.param(True, id="whole", marks=pytest.mark.exhaustive),
]


@pytest.fixture(scope="module", params=FAMILIES)
def family(request):
    """Pytest runs all of one family's tests before it loads the next."""
    family = load_family(request.param)
    reference_answers(family.job)  # For the browser's tests, while the reference is loaded.
    return family


def assert_exact(family, texts):
    assert check_texts(family.tokenizer, family.reference, texts) == len(texts)


def test_hard_texts(family):
    texts = hard_texts(family.reference.added_tokens())
    if family.name == "qwen-vl":  # Its refusals have their own tests.
        texts = [text for text in texts if "<img>" not in text or "</img>" in text]
    assert_exact(family, texts)


@pytest.mark.parametrize("whole", DEPTHS)
def test_udhr(family, whole):
    assert_exact(family, [udhr(language)[: None if whole else 150] for language in UDHR_LANGUAGES])


@pytest.mark.parametrize("whole", DEPTHS)
def test_reported_inputs(family, whole):
    assert_exact(family, reported_inputs(longest=None if whole else 1000))


@pytest.mark.parametrize("whole", DEPTHS)
def test_any_text(family, whole):
    added = [token for token in family.reference.added_tokens() if token != "<img>"]

    @settings(max_examples=1500 if whole else 30)
    @given(any_text([*added[:6], *added[-6:]]))
    def check(text):
        assert difference(family.tokenizer, family.reference, text) is None

    check()


@pytest.mark.parametrize("whole", DEPTHS)
def test_words_types_and_pairs(family, whole):
    texts = [text for text in hard_texts(family.reference.added_tokens()) if "<img>" not in text]
    texts = [*texts, *map(udhr, UDHR_LANGUAGES)][:: 1 if whole else 61]
    assert check_details(family.tokenizer, family.reference, texts) == 3 * len(texts)


@pytest.mark.exhaustive
def test_every_code_point_in_the_first_two_planes(family):
    characters = [chr(point) for point in range(0x20000) if not 0xD800 <= point < 0xE000]
    assert_exact(family, ["".join(characters[n : n + 256]) for n in range(0, len(characters), 256)])


@pytest.mark.parametrize("whole", DEPTHS)
def test_vocabulary_and_decoding_of_any_ids(family, whole):
    tokenizer, reference = family.tokenizer, family.reference
    if isinstance(reference, Ranks):
        encoding = reference.encoding
        special = list(map(encoding.encode_single_token, encoding.special_tokens_set))
        ids = sorted([*map(encoding.encode_single_token, encoding.token_byte_values()), *special])
        token_of = reference.token
    else:
        backend = getattr(reference.tokenizer, "backend_tokenizer", reference.tokenizer)
        special = list(backend.get_added_tokens_decoder())
        ids, token_of = range(backend.get_vocab_size()), backend.id_to_token
    assert public(tokenizer).info()["vocabSize"] == len(ids)
    chosen = [*ids[:: 1 if whole else 97], *special]
    tokens = list(map(token_of, chosen))
    assert list(map(tokenizer.id_to_token, chosen)) == tokens
    assert list(map(tokenizer.token_to_id, tokens)) == chosen

    any_id = st.one_of(
        st.sampled_from(ids), st.sampled_from(ids[:500]), st.sampled_from(special or ids)
    )

    @settings(max_examples=500 if whole else 15)
    @given(st.lists(any_id, max_size=8), st.booleans())
    def check(row, skip):
        expected = reference.decode(row, skip_special_tokens=skip)
        assert tokenizer.decode(row, skip_special_tokens=skip) == expected

    check()


@pytest.mark.parametrize("whole", DEPTHS)
def test_batches(family, whole):
    check_batches(family, whole)
    if isinstance(family.reference, AutoTokenizer):
        rows = public(family.tokenizer).batch(ROWS)["input_ids"]
        for skip in (False, True):
            expected = family.reference.tokenizer.batch_decode(rows, skip_special_tokens=skip)
            assert public(family.tokenizer).decode_batch(rows, skip_special_tokens=skip) == expected


def test_chat(family):
    library = family.reference.tokenizer if isinstance(family.reference, AutoTokenizer) else None
    check_family_chats(family.tokenizer, library)


def test_info_names_the_reference_and_no_folder(family):
    info = public(family.tokenizer).info()
    assert info["reference"]["library"] == family.reference.library
    assert '"/' not in json.dumps(info["reference"])
    if isinstance(family.reference, AutoTokenizer):
        library = family.reference.tokenizer
        for role in ("pad", "unk", "bos", "eos", "sep", "cls", "mask"):
            assert info["roles"].get(role, {}).get("id") == getattr(library, f"{role}_token_id")
