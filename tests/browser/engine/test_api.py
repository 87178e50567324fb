"""window.tokplay on the real page, against the reference libraries."""

import pytest
import tiktoken
from transformers import AutoTokenizer

from tests.support.engines import refusal
from tests.support.vocabularies import family_folder

TEXT = "Hello, ಕನ್ನಡ 👩‍👩‍👧 naïve\r\n  12345 </script>"


def reference(family):
    return AutoTokenizer.from_pretrained(family_folder(family))


def call(page, method, *arguments):
    return page.evaluate("([method, args]) => tokplay[method](...args)", [method, list(arguments)])


@pytest.mark.parametrize("name", ["gpt2", "bert", "t5"])
def test_encoding_and_decoding_equal_the_reference(live_page, name):
    tokenizer = reference(name)
    for special in (True, False):
        expected = tokenizer(TEXT, add_special_tokens=special, return_offsets_mapping=True)
        assert call(live_page, "encode", name, TEXT, {"addSpecialTokens": special}) == {
            "ids": expected["input_ids"],
            "tokens": expected.tokens(),
            "offsets": [list(span) for span in expected["offset_mapping"]],
        }
    ids = tokenizer.encode(TEXT)
    assert call(live_page, "decode", name, ids) == tokenizer.decode(ids)
    rows = [ids, ids[:3], []]
    assert call(live_page, "decodeBatch", name, rows, {"skipSpecialTokens": True}) == [
        tokenizer.decode(row, skip_special_tokens=True) for row in rows
    ]


@pytest.mark.parametrize(
    ("first", "second", "split"), [(TEXT, "And a second.", False), (["naïve", "ಕನ್ನಡ"], None, True)]
)
def test_pairs_words_and_counts(live_page, first, second, split):
    bert = reference("bert")
    expected = bert(first, second, is_split_into_words=split).encodings[0]
    options = {"textPair": second, "isSplitIntoWords": split, "details": True}
    columns = ("ids", "tokens", "type_ids", "word_ids", "sequence_ids", "special_tokens_mask")
    assert call(live_page, "encode", "bert", first, options) == {
        "offsets": [list(span) for span in expected.offsets],
        **{column: getattr(expected, column) for column in columns},
    }
    assert call(live_page, "count", "bert", TEXT) == len(bert.encode(TEXT))


def test_windows_and_chunks(live_page):
    bert, question, text = reference("bert"), "Who?", "One two three. Four five six seven eight."
    expected = bert(
        [question],
        [text],
        truncation="only_second",
        max_length=10,
        stride=2,
        padding=True,
        return_overflowing_tokens=True,
    )
    options = {"textPairs": [text], "truncation": "only_second", "maxLength": 10, "stride": 2}
    options |= {"returnOverflowingTokens": True, "details": True}
    found = call(live_page, "batch", "bert", [question], options)
    assert {key: found[key] for key in expected} == dict(expected)
    chunks = call(live_page, "chunks", "bert", text, 8, {"overlap": 0})
    assert "".join(chunk["text"] for chunk in chunks) == text
    assert [c["tokens"] for c in chunks] == [len(bert.encode(c["text"])) for c in chunks]
    assert max(chunk["tokens"] for chunk in chunks) <= 8
    options = {"markdown": True, "specialTokens": "split"}
    whole = call(live_page, "chunks", "bert", "word " * 600, None, options)
    assert [chunk["tokens"] for chunk in whole] == [bert.model_max_length, 92]
    assert call(live_page, "truncate", "bert", "one two 🙂", 4, {"side": "left"}) == " two 🙂"


def test_the_list_and_the_vocabulary(live_page, site):
    bert = reference("bert")
    listed = call(live_page, "list")
    assert [entry["id"] for entry in listed] == [t["id"] for t in site.manifest["tokenizers"]]
    info = call(live_page, "info", "bert")
    assert info["vocabSize"] == len(bert)
    assert info["roles"]["pad"] == {"token": bert.pad_token, "id": bert.pad_token_id}
    assert {token["id"] for token in info["specialTokens"]} == set(bert.all_special_ids)
    assert call(live_page, "tokenToId", "bert", "##ing") == bert.convert_tokens_to_ids("##ing")
    assert call(live_page, "idToToken", "bert", 2000) == bert.convert_ids_to_tokens(2000)
    assert call(live_page, "tokenToId", "bert", "not a token") is None


def test_batch(live_page):
    texts = ["One.", "A longer row, which has to be cut.", ""]
    expected = reference("bert")(
        texts, padding=True, truncation=True, max_length=8, padding_side="left"
    )
    assert call(live_page, "batch", "bert", texts, {"maxLength": 8, "paddingSide": "left"}) == {
        key: expected[key] for key in ("input_ids", "attention_mask")
    }


def test_special_token_modes(live_page):
    o200k, text = tiktoken.get_encoding("o200k_base"), "a<|endoftext|>b<|endofprompt|>"

    def ids(modes):
        return call(live_page, "encode", "o200k", text, {"specialTokens": modes})["ids"]

    assert ids("allow") == o200k.encode(text, allowed_special="all")
    assert ids("split") == o200k.encode_ordinary(text)
    assert ids({"<|endoftext|>": "split"}) == o200k.encode(
        text, allowed_special={"<|endofprompt|>"}, disallowed_special=()
    )
    refuse = "(text) => tokplay.encode('o200k', text, {specialTokens: 'refuse'})"
    assert "<|endoftext|>" in refusal(live_page, refuse, text)


def test_image_paths_survive_a_round_trip(live_page):
    parts = [{"image": "cats/1.png"}, {"text": "What is this?"}]
    prompt = call(live_page, "fromParts", "qwen-vl", parts)
    assert prompt == "Picture 1: <img>cats/1.png</img>\nWhat is this?"
    decoded = call(
        live_page, "decode", "qwen-vl", call(live_page, "encode", "qwen-vl", prompt)["ids"]
    )
    assert decoded != prompt
    assert call(live_page, "restoreImages", "qwen-vl", decoded, parts) == prompt


def test_results_are_plain_arrays_and_typed_arrays_are_accepted(live_page):
    assert live_page.evaluate(
        """async () => {
          const { ids, tokens, offsets } = await tokplay.encode("gpt2", "Hello world");
          return [
            [ids, tokens, offsets, offsets[0]].every(Array.isArray),
            await tokplay.decode("gpt2", Int32Array.from(ids)),
            await tokplay.decodeBatch("gpt2", [BigInt64Array.from(ids, BigInt)]),
          ];
        }"""
    ) == [True, "Hello world", ["Hello world"]]


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("encode('gpt-2', 'a')", 'no tokenizer "gpt-2". Choose one of: gpt2, bert'),
        ("encode('Hello')", "text must be a string, or an array of words, not undefined"),
        ("encode(7, 'a')", "a tokenizer's id, must be a string, not 7"),
        ("encode('gpt2', 'a', true)", "the options must be an object"),
        ("encode('gpt2', 'a', {add_special_tokens: false})", "Its options: addSpecialTokens"),
        ("encode('gpt2', 'a', {specialTokens: 'no'})", 'one of "allow", "split", "refuse"'),
        ("decode('gpt2', [1.5])", "ids must be an array of whole numbers, not [1.5]"),
        ("decode('gpt2', '1 2')", "ids must be an array of whole numbers"),
        ("decodeBatch('gpt2', [1, 2])", "an array of arrays"),
        ("batch('gpt2', 'a')", "texts must be an array of strings"),
        ("batch('gpt2', ['a'], {maxLength: NaN})", "maxLength must be a whole number, not NaN"),
        ("chat('gpt2', [{role: 'user', content: 'a'}])", "chat template"),
        ("encode('gpt2', 'a'.repeat(1e8))", "limit of 10,000,000 characters"),
    ],
)
def test_wrong_arguments_are_named(live_page, script, message):
    assert message in refusal(live_page, f"tokplay.{script}")
