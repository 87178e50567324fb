"""Each finding, on a defect planted in a sound tokenizer. The libraries confirm the examples."""

import json
from itertools import compress

import pytest
import tokenizers
from transformers import AutoTokenizer

import tokplay
from tests.support.codecs import load_codec
from tests.support.commands import invoke
from tests.support.families import NAMES, family_table
from tests.support.planted import TEMPLATE, Model, broken_on_purpose
from tests.support.vocabularies import family_folder


def findings_of(source, *options):
    result = invoke("check", source, "--json", *options)
    found = {it["code"]: it for it in json.loads(result.stdout)["findings"]}
    assert result.exit_code == any(it["severity"] == "error" for it in found.values())
    return found


def severities(findings):
    return {code: finding["severity"] for code, finding in findings.items()}


@pytest.fixture
def model():
    return Model()


@pytest.fixture
def only(model, tmp_path):
    """Check the model, expect exactly one finding, and give it with transformers' tokenizer."""

    def check(code, severity, *options):
        found = findings_of(model.save(tmp_path / "model"), *options)
        assert severities(found) == {code: severity}
        assert found[code].keys() == {"code", "severity", "message", "fix", "examples"}
        return found[code], AutoTokenizer.from_pretrained(tmp_path / "model")

    return check


def first_text(finding):
    return finding["examples"][0]["text"]


def test_the_sound_original_has_no_findings(model, tmp_path):
    result = invoke("check", model.save(tmp_path / "sound"), "--strict")
    assert (result.exit_code, result.stdout) == (0, "sound: 0 errors, 0 warnings, 0 notes\n")


def test_warnings_fail_only_with_strict(tmp_path):
    folder = broken_on_purpose().save(tmp_path / "broken")
    assert severities(findings_of(folder)) == dict.fromkeys(
        ["eos-not-in-template", "lossy-round-trip", "unreachable-entries"], "warning"
    )
    result = invoke("check", folder, "--strict")
    assert result.exit_code == 1
    assert '"A" decodes as "a"' in result.stdout
    assert result.stdout.count("  Fix: ") == 3
    assert result.stdout.endswith("broken: 0 errors, 3 warnings, 0 notes\n")


def test_entries_without_merges(model, only):
    model.add_entries("zzqb", "Ġzzqa", "à²ķà²")  # The last is a character and a part of one.
    finding, reference = only("unreachable-entries", "warning")
    assert "3 entries: no chain of merges leads to them." in finding["message"]
    assert [example.get("text") for example in finding["examples"]] == ["zzqb", " zzqa", None]
    assert model.vocab["zzqb"] not in reference.encode("zzqb")


def test_an_entry_that_the_pre_tokenizer_cuts(model, only):
    model.add_entries("z9")
    model.merges.append(["z", "9"])
    finding, reference = only("unreachable-entries", "warning")
    assert "pre-tokenizer" in finding["message"]
    assert reference.tokenize(first_text(finding)) == ["z", "9"]


def test_entries_that_only_occur_inside_a_word_and_reserved_ones_are_sound(tmp_path):
    pieces = ["[UNK]", "[PAD]", "[unused0]", "q", "##q", "##ing", "sing", "a-b"]
    wordpiece = tokenizers.models.WordPiece(dict(zip(pieces, range(8), strict=True)))
    tokenizer = tokenizers.Tokenizer(wordpiece)
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.BertPreTokenizer()
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    finding = findings_of(tmp_path / "tokenizer.json")["unreachable-entries"]
    assert [example["text"] for example in finding["examples"]] == ["a-b"]


def test_a_unigram_entry_that_always_loses(tmp_path):
    pieces = [("<unk>", 0.0), ("a", -1.0), ("b", -1.0), ("ab", -5.0), ("ba", -1.5)]
    tokenizer = tokenizers.Tokenizer(tokenizers.models.Unigram(pieces, 0))
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    finding = findings_of(tmp_path / "tokenizer.json")["unreachable-entries"]
    assert [example["text"] for example in finding["examples"]] == ["ab"]
    assert tokenizer.encode("ab").tokens == ["a", "b"]


@pytest.mark.parametrize(
    ("normalizer", "severity", "cause"),
    [
        ({"type": "NFKC"}, "note", "normalization"),
        ({"type": "NFC"}, "note", "normalization"),
        ({"type": "Replace", "pattern": {"String": "X"}, "content": "x"}, "warning", "case"),
        ({"type": "Replace", "pattern": {"String": "é"}, "content": "e"}, "warning", "accents"),
        ({"type": "Replace", "pattern": {"Regex": r"\s+"}, "content": " "}, "warning", "space"),
        ({"type": "Replace", "pattern": {"String": "``"}, "content": '"'}, "warning", "replaced"),
    ],
)
def test_text_that_changes(model, only, normalizer, severity, cause):
    model.file["normalizer"] = normalizer
    finding, reference = only("lossy-round-trip", severity)
    assert cause in finding["message"]
    for example in finding["examples"]:
        assert reference.decode(reference.encode(example["text"])) != example["text"]


def test_a_missing_decoder_is_an_error(model, only):
    model.file["decoder"] = None
    finding, reference = only("lossy-round-trip", "error")
    assert "Ġ" in reference.decode(reference.encode("a b"))
    assert "decoder" in finding["message"]


def test_a_prefixed_space_is_no_loss(model, tmp_path):
    model.file["pre_tokenizer"]["add_prefix_space"] = True
    assert not findings_of(model.save(tmp_path))


@pytest.mark.parametrize(("piece", "text", "severity"), [("Z", "Z", "error"), ("Ą", "\4", "note")])
def test_a_missing_byte_drops_text(model, only, piece, text, severity):
    model.vocab["<unused0>"] = model.vocab.pop(piece)
    finding, reference = only("dropped-text", severity)
    assert text in first_text(finding)
    assert reference.encode(text) == []


def test_a_corpus_shows_what_the_built_in_texts_miss(model, only, tmp_path):
    model.file["normalizer"] = {"type": "Replace", "pattern": {"Regex": "ಳ"}, "content": "ಲ"}
    assert not findings_of(model.save(tmp_path / "model"))
    (tmp_path / "corpus.txt").write_text("The city of ಬೆಂಗಳೂರು.\n", "utf-8")
    finding, _ = only("lossy-round-trip", "warning", "--corpus", tmp_path / "corpus.txt")
    assert first_text(finding) == "ಳ"


def test_unknown_text_is_a_warning_and_refused_text_an_error(tmp_path):
    path = tmp_path / "tokenizer.json"
    for unknown, code, severity in [
        (0, "lossy-round-trip", "warning"),
        (None, "encoding-fails", "error"),
    ]:
        tokenizer = tokenizers.Tokenizer(
            tokenizers.models.Unigram([("<unk>", 0.0), ("a", -1.0)], unknown)
        )
        tokenizer.save(str(path))
        finding = findings_of(path)[code]
        assert finding["severity"] == severity
    with pytest.raises(Exception, match="unk_id"):
        tokenizer.encode(first_text(finding))


@pytest.mark.parametrize(
    "template", [TEMPLATE, "{{ eos_token }}" + TEMPLATE], ids=["nowhere", "only first"]
)
def test_an_end_token_that_ends_no_answer(model, only, template):
    model.settings |= {"eos_token": "<|other|>", "chat_template": template}
    finding, reference = only("eos-not-in-template", "warning")
    assert 'Make "<|end|>" the eos_token' in finding["message"]
    ids = reference.apply_chat_template(finding["examples"][0]["messages"])["input_ids"]
    assert reference.eos_token_id not in ids[1:]


def test_no_pad_token(model, only):
    del model.settings["pad_token"]
    assert only("no-pad-token", "note")[1].pad_token is None


def test_padding_with_the_end_token(model, only):
    model.settings["pad_token"] = "<|end|>"
    assert first_text(only("pad-equals-eos", "warning")[0]) == "<|end|>"


def test_a_start_token_from_both(model, only, tmp_path):
    model.put_first("<|bos|>", 0)
    assert not findings_of(model.save(tmp_path / "once"))
    model.settings["chat_template"] = "{{ bos_token }}" + TEMPLATE
    finding, reference = only("double-bos", "warning")
    text = reference.apply_chat_template(finding["examples"][0]["messages"], tokenize=False)
    assert reference.encode(text)[:2] == [0, 0]


def test_a_post_processor_with_a_stale_id(model, only):
    model.put_first("<|bos|>", 3)
    finding, reference = only("post-processor-ids", "error")
    assert reference.encode(first_text(finding))[0] != reference.bos_token_id


@pytest.mark.parametrize("marker", ["<|strat|>", "[INST]", "<start_of_turn>"])
def test_a_marker_that_is_split(model, only, marker):
    model.settings["chat_template"] = TEMPLATE.replace("<|start|>", marker)
    finding, reference = only("template-marker-not-special", "warning")
    assert first_text(finding) == marker
    assert len(reference.encode(marker)) > 1


def test_a_marker_that_is_not_special(model, only):
    model.settings["chat_template"] = TEMPLATE.replace("<|start|>", "<|turn|>")
    model.add_token("<|turn|>")
    assert first_text(only("template-marker-not-special", "note")[0]) == "<|turn|>"


def test_a_template_that_fails(model, only):
    model.settings["chat_template"] = TEMPLATE + "{% endfor %}"
    assert "line 4" in only("template-fails", "error")[0]["examples"][0]["result"]


def test_an_added_token_inside_words(model, tmp_path):
    model.add_token("tego", single_word=True)
    assert not findings_of(model.save(tmp_path / "whole"))
    model.file["added_tokens"][-1]["single_word"] = False
    finding = findings_of(model.save(tmp_path / "inside"))["added-token-splits-words"]
    assert finding["severity"] == "warning"
    reference = AutoTokenizer.from_pretrained(tmp_path / "inside")
    assert "tego" in reference.tokenize(first_text(finding))[1:]


def test_every_added_token_is_tried_and_can_be_seen(model, tmp_path):
    words = ["Zürich", *(f"München{number}" for number in range(11))]
    reference = AutoTokenizer.from_pretrained(model.save(tmp_path / "base"))
    reference.add_tokens(["Mysuru", "ಮೈಸೂರು", *words])
    reference.save_pretrained(tmp_path / "added")
    (tmp_path / "corpus.txt").write_text("In Zürich", "utf-8")
    found = findings_of(tmp_path / "added", "--corpus", tmp_path / "corpus.txt")
    assert severities(found) == {"added-token-broken": "error"}
    assert "the byte-level decoder" in found["added-token-broken"]["message"]
    assert [it["text"] for it in found["added-token-broken"]["examples"]] == words
    assert reference.decode(reference.encode("Zürich")) == "Z\ufffdrich"
    assert "and 7 more (--all" in invoke("check", tmp_path / "added").stdout
    assert words[-1] in invoke("check", tmp_path / "added", "--all").stdout


@pytest.mark.parametrize(
    ("normalizer", "tokens", "cause"),
    [
        ({"type": "Lowercase"}, ["Zzq", "zzQ"], "makes two tokens the same"),
        (None, ["zz<|end|>"], "another added token is matched first"),
    ],
)
def test_an_added_token_that_no_text_gives(model, tmp_path, normalizer, tokens, cause):
    model.file["normalizer"] = normalizer
    for token in tokens:
        model.add_token(token, normalized=True)
    finding = findings_of(model.save(tmp_path) / "tokenizer.json")["added-token-broken"]
    assert cause in finding["message"]
    reference = tokenizers.Tokenizer.from_file(str(tmp_path / "tokenizer.json"))
    given = {it for token in tokens for it in reference.encode(token).ids}
    assert len({*map(reference.token_to_id, tokens)} - given) == len(finding["examples"]) == 1


def test_an_added_token_is_named_as_what_hides_an_entry(model, tmp_path):
    model.add_token("orl")
    message = findings_of(model.save(tmp_path))["unreachable-entries"]["message"]
    assert "an added token is matched inside" in message
    assert "normalizer" not in message


def test_generation_that_stops_on_another_id(model, only, tmp_path):
    model.config["eos_token_id"] = model.vocab["<|other|>"]
    assert "config.json stops" in only("stop-token-mismatch", "warning")[0]["message"]
    model.generation = {"eos_token_id": [model.vocab["<|pad|>"]]}
    finding, reference = only("stop-token-mismatch", "error")
    ids = reference.apply_chat_template(finding["examples"][0]["messages"])["input_ids"]
    assert model.vocab["<|pad|>"] not in ids
    assert f"Add {ids[-2]} to eos_token_id" in finding["fix"]

    # It also settles which token ends an answer, as in Gemma.
    model.generation["eos_token_id"].append(ids[-2])
    model.settings["eos_token"] = "<|other|>"
    assert not findings_of(model.save(tmp_path / "mended"))
    del model.settings["chat_template"]
    assert severities(findings_of(model.save(tmp_path))) == {"stop-token-mismatch": "warning"}


def test_a_damaged_generation_config_does_not_pass_unseen(model, only):
    model.generation = {"eos_token_id": "<|end|>"}
    assert "No eos_token_id can be read" in only("stop-token-mismatch", "warning")[0]["message"]


def test_a_generation_block_without_the_end_of_the_turn(model, only, tmp_path):
    marked = (
        "{% if m.role == 'assistant' %}{% generation %}PART{% endgeneration %}"
        "{% else %}PART{% endif %}"
    )

    def mark(part):
        model.settings["chat_template"] = TEMPLATE.replace(part, marked.replace("PART", part))

    mark("{{ m.content }}<|end|>")
    assert not findings_of(model.save(tmp_path / "sound"))
    mark("{{ m.content }}")
    finding, reference = only("end-not-trained", "error")
    chat = reference.apply_chat_template(
        finding["examples"][0]["messages"], return_assistant_tokens_mask=True
    )
    assert reference.eos_token_id not in compress(chat["input_ids"], chat["assistant_masks"])


def test_ignored_findings_do_not_fail(model, tmp_path):
    model.settings["pad_token"] = "<|end|>"
    assert not tokplay.check(model.save(tmp_path / "stock"), strict=True)["passed"]
    assert tokplay.check(tmp_path / "stock", strict=True, ignore="pad-equals-eos") == {
        "id": "stock",
        "passed": True,
        "findings": [],
        "ignored": ["pad-equals-eos"],
    }
    result = invoke("check", tmp_path / "stock", "--strict", "--ignore", "id-gaps,pad-equals-eos")
    assert result.exit_code == 0
    assert "(ignored: pad-equals-eos)" in result.stdout
    result = invoke("check", tmp_path / "stock", "--ignore", "pad-equal-eos")
    assert (result.exit_code, result.stdout) == (1, "")
    assert 'Did you mean "pad-equals-eos"?' in result.stderr


def test_a_bare_file_says_that_its_folder_went_unchecked(model, tmp_path):
    assert "give its folder" in invoke("check", model.save(tmp_path) / "tokenizer.json").stderr


def test_gaps_in_the_ids(model, only):
    last = max(model.vocab, key=model.vocab.get)
    model.vocab[last] += 5
    finding, reference = only("id-gaps", "warning")
    assert len(reference) == model.vocab[last] - 4
    assert f"{model.vocab[last] + 1} ids" in finding["message"]


def test_a_gap_gives_an_added_token_the_id_of_an_entry(model, tmp_path):
    last = max(model.vocab, key=model.vocab.get)
    model.vocab[last] += 1
    model.add_token("<|new|>", special=True)
    path = model.save(tmp_path) / "tokenizer.json"
    assert findings_of(path)["shared-ids"]["severity"] == "error"
    assert tokenizers.Tokenizer.from_file(str(path)).token_to_id("<|new|>") == model.vocab[last]


def test_ids_beyond_the_embeddings(model, only, tmp_path):
    model.config["vocab_size"] = len(model.vocab)
    assert not findings_of(model.save(tmp_path / "exact"))
    model.add_token("<|new|>", special=True)
    finding, reference = only("ids-beyond-vocab-size", "error")
    assert reference.encode(first_text(finding)) == [model.config["vocab_size"]]
    assert f"resize_token_embeddings({len(reference)})" in finding["message"]


def test_a_file_that_transformers_reads_differently(model, only, tmp_path):
    digits = {"type": "Digits", "individual_digits": True}
    steps = [digits, model.file["pre_tokenizer"]]
    model.file["pre_tokenizer"] = {"type": "Sequence", "pretokenizers": steps}
    model.settings |= {"tokenizer_class": "GPT2Tokenizer", "unk_token": "<|other|>"}
    finding, reference = only("tokenizer-json-mismatch", "warning")
    file = tokenizers.Tokenizer.from_file(str(tmp_path / "model/tokenizer.json"))
    *texts, cause = finding["examples"]
    assert cause == {
        "result": "transformers changes pre_tokenizer: [Digits, ByteLevel] → ByteLevel"
    }
    for example in texts:
        ids = file.encode(example["text"]).ids, reference.encode(example["text"])
        assert ids[0] != ids[1]
        assert example["result"] == "gives {} by the file, and {} by transformers".format(*ids)

    # Both fixes that the message names work.
    reference.save_pretrained(tmp_path / "saved again")
    assert not findings_of(tmp_path / "saved again")
    model.settings["tokenizer_class"] = "PreTrainedTokenizerFast"
    assert "tokenizer-json-mismatch" not in findings_of(model.save(tmp_path / "by the file"))


def test_entries_that_need_a_rare_neighbour_are_sound(model, tmp_path):
    """As in o200k, line ends and slashes join a word only after punctuation."""
    split = {"type": "Split", "behavior": "Isolated", "invert": False}
    split["pattern"] = {"Regex": r" ?[\p{L}\p{M}]+| ?\d+| ?[^\s\p{L}]+[\n/]*|\s+"}
    steps = [split, model.file["pre_tokenizer"] | {"use_regex": False}]
    model.file["pre_tokenizer"] = {"type": "Sequence", "pretokenizers": steps}
    model.add_entries(".Ċ", "Ċ/")
    model.merges += [[".", "Ċ"], ["Ċ", "/"]]
    assert not findings_of(model.save(tmp_path))
    assert "Ċ/" in AutoTokenizer.from_pretrained(tmp_path).tokenize("!\n/")


def test_a_hub_id_brings_its_generation_config():
    settings = load_codec("smollm2").settings
    assert settings["stop_ids_file"] == "generation_config.json"
    assert settings["stop_ids"] == [
        AutoTokenizer.from_pretrained(family_folder("smollm2")).eos_token_id
    ]


def test_gpt2_lacks_only_a_pad_token():
    assert severities(findings_of(family_folder("gpt2"))) == {"no-pad-token": "note"}


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", NAMES)
def test_no_real_tokenizer_has_an_error(name, tmp_path):
    table = family_table(name)
    special = table.pop("special_tokens", {})
    lines = [f"{key} = {json.dumps(value)}" for key, value in table.items()]
    lines += [f"special_tokens.{json.dumps(key)} = {value}" for key, value in special.items()]
    (tmp_path / "tokplay.toml").write_text("\n".join(["[[tokenizer]]", *lines]), "utf-8")
    found = findings_of(name, "--config", tmp_path / "tokplay.toml")
    errors = [code for code, severity in severities(found).items() if severity == "error"]
    # BART's config has no room for its <mask>. It is not in the catalog.
    assert errors == (["ids-beyond-vocab-size"] if name == "bart" else [])


def test_a_field_needs_a_corpus():
    with pytest.raises(tokplay.TokplayError, match="give --corpus too"):
        tokplay.check("gpt2", fields="text")
