"""How a dataset is stored does not change its count, and `filter` keeps the way it is stored."""

import csv
import gzip
import json
import os
import subprocess
from pathlib import Path

import pandas
import pyarrow
import pytest
from datasets import Dataset, DatasetDict
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pyarrow import feather, parquet

import tokplay
from tests.support.chats import WEATHER_TOOL, byte_pair, trl_templates
from tests.support.commands import invoke
from tests.support.datasets import assistant, user, write_rows
from tokplay.corpus import columns
from tokplay.support.cache import draft_of

TEXT = st.text("ab 1,;\t\"'\\[]{}\nಕé", max_size=12).map("x{}".format)
CLOCK = {"type": "function", "function": {"name": "clock", "parameters": {"type": "object"}}}


def calling(text, arguments, tool):
    call = {"type": "function", "function": {"name": "f", "arguments": arguments}}
    return {"messages": [user(text), assistant("", tool_calls=[call])], "tools": [tool]}


ROWS = st.one_of(
    st.lists(row, min_size=1, max_size=4)
    for row in (
        st.fixed_dictionaries({"text": TEXT}),
        st.fixed_dictionaries({"prompt": TEXT, "completion": TEXT}),
        st.fixed_dictionaries(
            {"instruction": TEXT, "output": TEXT},
            optional={"input": TEXT, "history": st.lists(st.lists(TEXT, min_size=2, max_size=2))},
        ),
        st.fixed_dictionaries(
            {"prompt": TEXT.map(lambda text: [user(text)])}
            | dict.fromkeys(("chosen", "rejected"), TEXT.map(lambda text: [assistant(text)]))
        ),
        st.builds(
            calling,
            TEXT,
            st.dictionaries(st.sampled_from("ab"), TEXT, min_size=1, max_size=1),
            st.sampled_from([WEATHER_TOOL, CLOCK]),
        ),
    )
)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """One token for each byte, so that no change to a text goes unseen."""
    folder = tmp_path_factory.mktemp("model") / "bytes"
    byte_pair(trl_templates()["qwen2_5"])[0].save_pretrained(folder)
    return folder


def save_every_way(rows):
    columns = list(dict.fromkeys(name for row in rows for name in row))
    filled = [{name: row.get(name) for name in columns} for row in rows]
    Path("plain.json").write_text(json.dumps(rows, indent=1))
    for name, delimiter in ("plain.csv", ","), ("plain.tsv", "\t"):
        with Path(name).open("w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file, delimiter=delimiter)
            writer.writerow(columns)
            for row in filled:
                writer.writerow(
                    json.dumps(it) if isinstance(it, list) else it for it in row.values()
                )
    frame = pandas.DataFrame(rows)
    frame.to_csv("pandas.csv")
    frame.to_json("pandas.jsonl", orient="records", lines=True)
    frame.to_parquet("pandas.parquet")
    feather.write_feather(pyarrow.Table.from_pylist(filled), "arrow.arrow")
    loaded = Dataset.from_list(filled, on_mixed_types="use_json")
    loaded.to_parquet("datasets.parquet")
    loaded.to_json("datasets.jsonl")
    loaded.save_to_disk("datasets")
    return [path for path in Path().iterdir() if path.name != "a.jsonl"]


@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(ROWS)
def test_the_same_rows_give_the_same_figures(model, rows):
    expected = tokplay.count(model, write_rows("a.jsonl", rows))["tokenizers"]
    for path in save_every_way(rows):
        assert tokplay.count(model, path)["tokenizers"] == expected, path
        if path.is_file():
            piped = invoke("count", model, input=path.read_bytes())
            assert piped.stdout == f"{expected['bytes']['tokens']}\n", (path, piped.stderr)


def test_only_the_data_of_a_folder_counts_and_splits_apart(model):
    splits = {"train": ["one", "two"], "held": ["three"]}
    data = DatasetDict({name: Dataset.from_dict({"text": it}) for name, it in splits.items()})
    data.save_to_disk("saved")
    write_rows("hub/.cache/huggingface/download/x.json", [{"text": "no"}])
    Path("hub/README.md").write_text("A card that is longer than the data. " * 99)
    Path("hub/.gitignore").write_text("*.jsonl")
    subprocess.run(["git", "init", "-q", "hub"], check=True)
    write_rows("hub/data/train-00000-of-00001.jsonl", data["train"])
    write_rows("hub/data/test.jsonl", data["held"])
    for folder, other in ("saved", "held"), ("hub", "test"):
        found = tokplay.count(model, folder)
        assert found["tokenizers"]["bytes"]["tokens"] == len("onetwothree")
        assert {
            name: (split["rows"], split["tokenizers"]["bytes"]["tokens"])
            for name, split in found["splits"].items()
        } == {"train": (2, len("onetwo")), other: (1, len("three"))}

    Path("hub/data/make.py").write_text("1")
    assert "left out: make.py" in tokplay.count(model, "hub/data")["notes"][0]
    Path("hub/data/make.py").unlink()

    with pytest.raises(tokplay.TokplayError, match="must not be mixed"):
        tokplay.filter(model, "hub", "clean.jsonl")
    assert tokplay.filter(model, "saved", "clean", limit=3) == {"kept": 2, "dropped": 1}
    assert Dataset.from_file("clean/train.arrow")["text"] == splits["train"]
    Path("hub/data/dev.parquet").write_bytes(b"\0" * 99)
    with pytest.raises(tokplay.TokplayError, match=r"dev\.parquet is a binary file"):
        tokplay.count(model, "hub")


def test_jsonl_is_filtered_byte_for_byte(model):
    lines = [
        b'{ "text":"a" ,"n":1.50}\r\n',
        b'{"text": "too long"}\n',
        b"{bad\n",
        b' {"text":"\\u00e9"}',
    ]
    Path("a.jsonl").write_bytes(b"\n".join([lines[0], b"".join(lines[1:])]))
    arguments = "filter", model, "--limit", 3, "-o"
    assert invoke(*arguments, "clean.jsonl", "a.jsonl").exit_code == 1
    assert not Path("clean.jsonl").exists()
    arguments = "filter", model, "--skip-bad", "--limit", 3, "-o"
    done = invoke(*arguments, "clean.jsonl", "a.jsonl", "--rejected", "rest.jsonl.gz", "--json")
    assert json.loads(done.stdout) == {"kept": 2, "dropped": 2}
    assert Path("clean.jsonl").read_bytes() == lines[0] + lines[3]
    assert gzip.decompress(Path("rest.jsonl.gz").read_bytes()) == lines[1] + lines[2]
    piped = invoke(*arguments, "-", input=Path("a.jsonl").read_bytes())
    assert piped.stdout_bytes == lines[0] + lines[3]


def test_other_formats_are_filtered_into_their_own(model):
    rows = [
        {"n": n, "text": text} for n, text in enumerate(['a\n"b', "too long", "c", "also long"])
    ]
    frame = pandas.DataFrame(rows)
    frame.to_csv("a.csv", index=False)
    frame.to_parquet("a.parquet")
    Path("a.json").write_text(json.dumps({"version": 1, "data": rows, "by": "me"}, indent=2))
    readers = {
        "csv": lambda name: pandas.read_csv(name).to_dict("records"),
        "parquet": lambda name: parquet.read_table(name).to_pylist(),
        "json": lambda name: json.loads(Path(name).read_text())["data"],
    }
    for suffix, read in readers.items():
        tokplay.filter(model, f"a.{suffix}", f"b.{suffix}", rejected=f"c.{suffix}", limit=4)
        assert (read(f"b.{suffix}"), read(f"c.{suffix}")) == (rows[::2], rows[1::2])
    assert json.loads(Path("b.json").read_text())["by"] == "me"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a.jsonl", "-o", "a.jsonl", "--force"], "is an input"),
        (["a.jsonl", "-o", "cut.json"], "add --force"),
        (["a.jsonl", "-o", "b.parquet"], "the ending .jsonl"),
        (["a.jsonl", "-o", "b.jsonl", "--rejected", "./b.jsonl"], "a different file each"),
        (["a.txt", "-o", "b.txt"], "no rows to choose from"),
        (["cut.json", "-o", "b.json", "--skip-bad"], "rows would be lost"),
    ],
)
def test_a_refusal_writes_nothing(model, arguments, message):
    files = {"a.jsonl": '{"text": "a"}', "a.txt": "a", "cut.json": '[{"text": "a"}, {"te'}
    for name, content in files.items():
        Path(name).write_text(content)
    assert message in invoke("filter", model, *arguments).stderr
    assert {path.name: path.read_text() for path in Path().iterdir()} == files


def test_an_interrupted_filter_leaves_the_old_output_whole(model, monkeypatch):
    def interrupted(*_):
        yield b"half a row"
        raise KeyboardInterrupt

    tokplay.filter(model, write_rows("a.jsonl", [{"text": "a"}]), "b.jsonl")
    monkeypatch.setattr("tokplay.corpus.filtering.copy_rows", interrupted)
    assert invoke("filter", model, "a.jsonl", "-o", "b.jsonl").exit_code == 1
    assert Path("b.jsonl").read_text() == Path("a.jsonl").read_text()


def test_the_draft_that_a_killed_filter_leaves_is_not_counted(model):
    Path("notes").mkdir()
    Path("notes/a.md").write_text("abc")
    with draft_of(Path("notes/clean.jsonl")) as draft:
        write_rows(draft, [{"text": "half of the rows"}])
        assert invoke("count", model, "notes").stdout == "3\n"


def test_a_pipe_is_filtered_with_no_file_that_a_kill_would_leave(model, monkeypatch):
    def copy_columns(*arguments):
        assert not list(Path("scratch").iterdir())
        columns.copy_columns(*arguments)

    Path("scratch").mkdir()
    monkeypatch.setattr("tempfile.tempdir", "scratch")
    monkeypatch.setattr("tokplay.corpus.filtering.copy_columns", copy_columns)
    table = pandas.DataFrame({"text": ["a", "too long"]}).to_parquet()
    invoke("filter", model, "--limit", 3, "-o", os.devnull, "--rejected", "b.parquet", input=table)
    assert parquet.read_table("b.parquet").to_pylist() == [{"text": "too long"}]


def test_objects_in_place_of_paths_are_refused(model):
    with pytest.raises(tokplay.TokplayError, match="not an object of the type dict"):
        tokplay.count(model, [{"text": "a"}])
    with pytest.raises(tokplay.TokplayError, match="not an object of the type Tokenizer"):
        tokplay.check(tokplay.load(model))


def test_ready_ids_are_refused_by_name_in_columns_too(model):
    Dataset.from_dict({"input_ids": [[1, 2]], "title": ["A fine film"]}).to_parquet("a.parquet")
    Dataset.from_dict({"input_ids": [[1, 2]], "labels": [[1, 2]]}).save_to_disk("saved")
    for path in "a.parquet", "saved":
        result = invoke("count", model, path)
        assert (result.exit_code, result.stdout) == (1, "")
        assert 'already tokenized: its field "input_ids"' in result.stderr


def test_pandas_columns_are_not_counted_as_text(model):
    pandas.DataFrame({"n": [1, 2], "text": ["a", "b"]}).to_json("a.json")
    for result in (
        invoke("count", model, "a.json"),
        invoke("count", model, input=Path("a.json").read_bytes()),
    ):
        assert (result.exit_code, 'orient="records"' in result.stderr) == (1, True)


def test_an_empty_split_is_given_no_shape(model):
    write_rows("set/train.jsonl", [{"text": "a"}])
    write_rows("set/test.jsonl", [])
    assert tokplay.count(model, "set")["counted"] == ['the field "text" of 1 JSONL file']


def test_filter_takes_a_name_that_ends_in_a_slash_for_a_folder():
    Path("train.jsonl").write_text('{"text": "Hi"}\n')
    assert invoke("filter", "gpt2", "train.jsonl", "-o", "clean/").exit_code == 0
    assert [file.read_text() for file in Path("clean").iterdir()] == ['{"text": "Hi"}\n']
