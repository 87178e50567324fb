import json

import pytest
import tokenizers
from transformers import AutoTokenizer

import tokplay
from tests.support.commands import invoke
from tests.support.planted import Model, broken_on_purpose


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    return Model().save(tmp_path_factory.mktemp("old") / "model")


@pytest.fixture
def compare(old, tmp_path):
    """The JSON, and the answer that the text leads with. Both folders have one name."""

    def run(model, *options):
        new = model.save(tmp_path / "model")
        as_json, text = (invoke("diff", old, new, *options, *it) for it in (["--json"], []))
        result = json.loads(as_json.stdout)
        assert as_json.exit_code == text.exit_code == (result["verdict"]["answer"] == "no")
        question, _, answer = text.stdout.partition("? ")
        assert question == f"Can a model trained with {old} use {new}"
        return result, answer

    return run


def details(result):
    return {change["part"]: change["details"] for change in result["changed"]}


def test_a_copy_is_the_same(compare):
    result, answer = compare(Model())
    assert [result[key] for key in ("added", "removed", "moved", "changed")] == [[]] * 4
    assert answer == "Yes.\nThe two tokenizers are the same.\n"


def test_the_tokenizer_that_was_broken_on_purpose(compare, old, tmp_path):
    result, answer = compare(broken_on_purpose())
    before, after = (AutoTokenizer.from_pretrained(it).vocab for it in (old, tmp_path / "model"))
    assert answer.startswith("No.\n2 entries were moved")
    assert result["added"] == [
        {"token": it, "text": it, "id": after[it]} for it in ("zzqa", "zzqb", "zzqc")
    ]
    assert {it["token"]: (it["old_id"], it["new_id"]) for it in result["moved"]} == {
        it: (before[it], after[it]) for it in ("Ġcat", "Ġworld")
    }
    assert details(result) == {
        "normalizer": ["none → Lowercase"],
        "special_tokens": ['eos_token: "<|end|>" → "<|other|>"'],
    }


def test_a_removed_entry(compare):
    model = Model()
    token = "".join(model.merges.pop())
    number = model.vocab.pop(token)
    result, answer = compare(model)
    assert result["removed"] == [{"token": token, "text": token, "id": number}]
    assert answer.startswith("No.\n1 entry was removed")
    assert "Merges: 1 removed." in answer


@pytest.mark.parametrize(("count", "resize"), [(20, False), (21, True)])
def test_new_entries_need_training_and_perhaps_more_embeddings(compare, count, resize):
    model = Model()
    for letter in "abcdefghijklmnopqrstu"[:count]:
        model.add_entries(f"z{letter}")
        model.merges.append(["z", letter])
    _, answer = compare(model)
    assert answer.startswith("Only with further training.")
    assert (f"resize the embeddings to {len(model.vocab)} " in answer) == resize
    assert f"and {count - 10} more" in answer


def test_another_decoder_changes_no_ids(compare):
    model = Model()
    model.file["decoder"] = {"type": "Fuse"}
    result, answer = compare(model)
    assert details(result) == {"decoder": ["ByteLevel → Fuse"]}
    assert answer.startswith("Yes.")


def test_a_change_that_transformers_ignores_is_still_shown(tmp_path):
    model = Model()
    model.settings |= {"tokenizer_class": "GPT2Tokenizer", "unk_token": "<|other|>"}
    old = model.save(tmp_path / "old")
    model.file["normalizer"] = {"type": "Lowercase"}
    new = model.save(tmp_path / "new")
    assert AutoTokenizer.from_pretrained(new).tokenize("T") == ["T"]
    result = json.loads(invoke("diff", old, new, "--json").stdout)
    assert details(result) == {"tokenizer_json": ["normalizer: none → Lowercase"]}
    text = result["changed"][0]["example"]["text"]
    files = [tokenizers.Tokenizer.from_file(str(it / "tokenizer.json")) for it in (old, new)]
    assert files[0].encode(text).ids != files[1].encode(text).ids
    assert result["verdict"]["answer"] == "no"

    AutoTokenizer.from_pretrained(new).save_pretrained(tmp_path / "saved")
    saved = invoke("diff", new, tmp_path / "saved")
    assert saved.stdout.endswith("Yes.\nThe two tokenizers are the same.\n")
    assert "gave other ids alone" in saved.stderr


def test_scores(tmp_path):
    def saved(score):
        pieces = [("<unk>", 0.0), ("x", score), ("y", -2.0), ("xy", -4.0)]
        tokenizers.Tokenizer(tokenizers.models.Unigram(pieces, 0)).save(f"{tmp_path}/{score}.json")
        return tmp_path / f"{score}.json"

    result = tokplay.diff(saved(-1.0), saved(-3.0))
    assert details(result) == {"scores": ['"x": -1 → -3']}
    assert result["changed"][0]["example"] == {
        "text": "xy",
        "result": 'gave "x" "y", and now gives "xy"',
    }
    assert tokplay.diff(saved(-1.0), saved(-1.5))["verdict"]["answer"] == "yes"


def test_entries_are_shown_as_text(compare):
    model = Model()
    model.add_entries("à³įà²", "à²³")
    _, answer = compare(model)
    assert '  "ಳ"  ' in answer
    assert r'  "್\xe0\xb2"  ' in answer
    assert "à" not in answer


def test_rows_with_other_ids_are_counted_though_no_count_changes(compare, old, tmp_path):
    rows = ["a cat", "the world", "the other", "Hello"]
    (tmp_path / "a.jsonl").write_text("\n".join(json.dumps({"text": it}) for it in rows))
    model = Model()
    model.swap("Ġcat", "Ġworld")
    result, answer = compare(model, "--corpus", tmp_path / "a.jsonl")
    assert "(+0.0%)\nRows that get other ids: 2 of 4\n" in answer
    assert [(it["word"], it["change"]) for it in result["corpus"]["words"]] == [
        ("cat", 0),
        ("world", 0),
    ]
    assert f'" cat #{model.vocab["Ġworld"]}" → " cat #{model.vocab["Ġcat"]}"' in answer

    model = Model()
    model.put_first("<|bos|>", 0)
    result = tokplay.diff(old, model.save(tmp_path / "bos"), corpus=tmp_path / "a.jsonl")
    assert result["corpus"]["changed_rows"] == 4


def test_a_corpus(compare, old, tmp_path):
    text = "The zoo and the fizz\nof a fizz, fizz fizz pizza"
    (tmp_path / "corpus.txt").write_text(text, "utf-8")
    model = Model()
    model.add_entries("zz")
    model.merges.append(["z", "z"])
    result, answer = compare(model, "--corpus", tmp_path / "corpus.txt")
    before, after = (AutoTokenizer.from_pretrained(it) for it in (old, tmp_path / "model"))
    corpus = result["corpus"]
    counts = [len(it.encode(text)) for it in (before, after)]
    assert [corpus["old_tokens"], corpus["new_tokens"]] == counts
    assert [it["word"] for it in corpus["words"]] == ["fizz", "fizz,", "pizza"]
    assert corpus["words"][0] == {
        "word": "fizz",
        "occurrences": 3,
        "old": before.tokenize(" fizz"),
        "new": after.tokenize(" fizz"),
        "old_text": [" ", *"fizz"],
        "new_text": [" ", "f", "i", "zz"],
        "change": -3,
    }
    assert "Corpus: {} → {} tokens (-".format(*counts) in answer
    assert "Lost text" not in answer


def test_fewer_tokens_through_lost_text_are_marked(compare, tmp_path):
    (tmp_path / "corpus.txt").write_text("ZZZZ aaaa", "utf-8")
    model = Model()
    del model.vocab["Z"]
    _, answer = compare(model, "--corpus", tmp_path / "corpus.txt")
    assert "0.00% → 50.00%" in answer


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("a.jsonl", '{"text": "a \\u0c95"}\n\n{"text": "cat"}\n', []),
        ("a.csv", "id;Notes;Other\r\n1;a ಕ;x\r\n2;cat;y\r\n", ["--field", "notes"]),
        ("a.json", json.dumps([{"role": "user", "content": it} for it in ("a ಕ", "cat")]), []),
    ],
)
def test_a_dataset_is_read_by_its_rows(old, tmp_path, name, content, options):
    (tmp_path / name).write_bytes(content.encode())
    result = invoke("diff", old, old, "--json", "--corpus", tmp_path / name, *options)
    expected = sum(map(len, AutoTokenizer.from_pretrained(old)(["a ಕ", "cat"])["input_ids"]))
    assert json.loads(result.stdout)["corpus"]["old_tokens"] == expected


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b" \n", "holds no text"),
        ("a.png", b"\x89PNG\0\0", "binary file"),
        ("a.jsonl", b'{"text": "a"}\n{"text": 1}', "line 2"),
        ("a.csv", b"one,two\na b,c d\n", "--field NAME."),
        ("missing.txt", None, "Cannot read"),
    ],
)
def test_a_bad_corpus_is_named(old, tmp_path, name, content, message):
    if content:
        (tmp_path / name).write_bytes(content)
    result = invoke("diff", old, old, "--corpus", tmp_path / name)
    assert (result.exit_code, result.stdout) == (1, "")
    assert name in result.stderr
    assert message in result.stderr
