"""`tokplay count`, against the reference libraries."""

import csv
import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import numpy
import pyarrow
import pytest
from pyarrow import parquet
from tokenizers import Tokenizer, models, processors
from transformers import PreTrainedTokenizerFast

from tests.support.chats import TWO_ROUNDS, WEATHER_TOOL
from tests.support.commands import COMMAND, heed_interrupts, invoke
from tests.support.datasets import write_rows
from tests.support.samples import small_bpe
from tests.support.vocabularies import family_folder, udhr
from tokplay.corpus import workers

TEMPLATE = (
    "{% if tools %}{{ tools | tojson }}{% endif %}"
    "{% for m in messages %}[PAD]{{ m.role }}\n{% if m.role == 'assistant' %}"
    "{% generation %}{{ m.content }}<fin>{% endgeneration %}"
    "{% else %}{{ m.content }}<fin>{% endif %}{% endfor %}"
    "{% if add_generation_prompt %}[PAD]assistant\n{% endif %}"
)


@pytest.fixture(autouse=True)
def small(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tokenizer = small_bpe()
    tokenizer.post_processor = processors.TemplateProcessing(
        single="$A <fin>", special_tokens=[("<fin>", 259)]
    )
    tokenizer.save("small.json")
    return tokenizer


@pytest.fixture
def texts():
    texts = [*udhr("eng").splitlines(), *udhr("kan").splitlines()[:30], ""]
    write_rows("a.jsonl", [{"text": text} for text in texts])
    return texts


@pytest.fixture
def chatty(small):
    reference = PreTrainedTokenizerFast(tokenizer_object=small, chat_template=TEMPLATE)
    reference.save_pretrained("chatty")
    return reference


def count(*arguments, status=0, **options):
    result = invoke("count", *arguments, **options)
    assert result.exit_code == status, result.output
    return result


def report(*arguments):
    return json.loads(count(*arguments, "--json").stdout)


def test_the_figures(small, texts):
    lengths = numpy.array([len(small.encode(text)) for text in texts])
    found = report("small.json", "a.jsonl", "--limit", 200, "--price", 2.5)
    assert (found["rows"], found["counted"]) == (len(texts), ['the field "text" of 1 JSONL file'])
    figures = found["tokenizers"]["small"]
    expected = {
        "tokens": lengths.sum(),
        "mean": lengths.mean(),
        "min": lengths.min(),
        "median": numpy.median(lengths),
        **{f"p{n}": numpy.percentile(lengths, n, method="inverted_cdf") for n in (90, 95, 99)},
        "max": lengths.max(),
        "over_limit": (lengths > 200).sum(),
        "truncated_tokens": (lengths - 200).clip(0).sum(),
        "cost": lengths.sum() * 2.5 / 1e6,
    }
    assert {name: figures[name] for name in expected} == expected
    assert sum(bar["rows"] for bar in figures["histogram"]) == len(texts)
    for bar in figures["histogram"]:
        assert bar["rows"] == ((lengths >= bar["least"]) & (lengths <= bar["most"])).sum()
    words = len(" ".join(texts).split())
    assert figures["quality"]["tokens_per_word"] == (lengths - 1).sum() / words


def test_a_long_texts_quality_covers_all_of_it(small):
    text = "hi there " * 30_000
    Path("long.txt").write_text(text)
    tokens = len(small.encode(text, add_special_tokens=False))
    quality = report("small.json", "long.txt")["tokenizers"]["small"]["quality"]
    assert quality["tokens_per_word"] == tokens / 60_000
    assert quality["characters_per_token"] == len(text) / tokens


def test_a_pipe_gets_just_the_number_and_no_quality_is_measured(small, texts, monkeypatch):
    monkeypatch.delattr("tokplay_core.quality.Quality.add_each")
    total = sum(len(small.encode(text)) for text in texts)
    assert count("small.json", "a.jsonl", "./a.jsonl").stdout == f"{total}\n"
    piped = count("small.json", "--no-special-tokens", input=Path("a.jsonl").read_bytes())
    assert piped.stdout == f"{total - len(texts)}\n"
    assert f'Counted {len(texts)} rows: the field "text"' in piped.stderr


def test_tokenizers_side_by_side_and_each_rows_count(small, texts):
    lossy = Tokenizer(models.BPE({"e": 0}, []))
    lossy.save("lossy.json")
    result = count("small.json", "a.jsonl", "--also", "lossy.json", "--rows", "rows.csv")
    expected = [[len(each.encode(text)) for each in (small, lossy)] for text in texts]
    lines = [line.split() for line in result.stdout.splitlines()]
    assert lines[0][:3] == [
        "no-trained-tokens:",
        str([row[1] for row in expected].count(0)),
        "rows",
    ]
    assert lines[lines.index([]) + 1 :][:2] == [
        ["small", "lossy"],
        ["Tokens", *(f"{n:,}" for n in numpy.sum(expected, 0))],
    ]
    assert "█" in result.stdout
    assert "lossy loses" in result.stderr
    with Path("rows.csv").open(newline="") as file:
        assert list(csv.reader(file)) == [
            ["file", "row", "line", "small", "lossy", "problems"],
            *(
                ["a.jsonl", *map(str, (n, n, *row)), "" if row[1] else "no-trained-tokens"]
                for n, row in enumerate(expected, 1)
            ),
        ]


def test_worker_processes_give_the_same(texts, monkeypatch):
    with Path("a.jsonl").open("a") as file:
        file.write("{\n")
    arguments = "small.json", "a.jsonl", "--skip-bad", "--json", "--rows", "rows.csv"
    alone = count(*arguments).output, Path("rows.csv").read_text()
    monkeypatch.setattr(workers, "BATCH_CHARACTERS", 500)
    monkeypatch.setattr(workers, "_CHARACTERS_FOR_WORKERS", 500)
    monkeypatch.setattr(workers, "_cores", lambda: 2)
    monkeypatch.delattr(workers.Counting, "steps")  # Only other processes still have it.
    assert (count(*arguments).output, Path("rows.csv").read_text()) == alone


def test_chats_are_counted_as_in_training(chatty):
    speakers = {"user": "human", "assistant": "gpt"}
    turns = [{"from": speakers[m["role"]], "value": m["content"]} for m in TWO_ROUNDS]
    write_rows("a.jsonl", [{"messages": TWO_ROUNDS, "tools": [WEATHER_TOOL]}])
    Path("b.json").write_text(json.dumps([{"conversations": turns}]))
    expected = [
        chatty.apply_chat_template(TWO_ROUNDS, tools=tools, return_assistant_tokens_mask=True)
        for tools in ([WEATHER_TOOL], None)
    ]
    tokens = sum(len(each["input_ids"]) for each in expected)
    content = 2 * sum(len(chatty.tokenize(message["content"])) for message in TWO_ROUNDS)
    figures = report("chatty", "a.jsonl", "b.json")["tokenizers"]["chatty"]
    assert figures["tokens"] == tokens
    assert figures["chat"]["template_share"] == (tokens - content) / tokens
    assert (
        figures["chat"]["loss_share"] == sum(sum(e["assistant_masks"]) for e in expected) / tokens
    )
    assert "small has no chat template" in count("small.json", "a.jsonl", status=1).stderr


def test_openais_encodings_give_an_estimate_and_say_so():
    write_rows("a.jsonl", [{"messages": [{"role": "user", "content": "Hello world"}]}])
    result = count("tiktoken:cl100k_base", "a.jsonl")
    assert result.stdout == f"{3 + 1 + 2 + 3}\n"  # The frame, role, content and closing tokens.
    assert "estimate" in result.stderr


def test_a_bad_row_fails_the_command_unless_it_is_skipped():
    Tokenizer(models.WordLevel({"a": 0}, "absent")).save("strict.json")
    Path("a.jsonl").write_text('{"text": "a"}\n\n{"text": "b"}\n{"text": \n')
    Path("rows.csv").write_text("file,row,line,earlier")
    arguments = "small.json", "a.jsonl", "--also", "strict.json", "--rows", "rows.csv", "--json"
    failed = count(*arguments, status=1)
    assert (failed.stdout, Path("rows.csv").read_text()) == ("", "file,row,line,earlier")
    assert "--skip-bad" in failed.stderr
    skipped = count(*arguments, "--skip-bad")
    for result in failed, skipped:
        assert "a.jsonl, line 3: " in result.stderr
        assert "a.jsonl, line 4: The row is not valid JSON" in result.stderr
    found = json.loads(skipped.stdout)
    assert (found["rows"], found["bad_rows"], found["tokenizers"]["small"]["tokens"]) == (1, 2, 2)


def test_a_checkout_is_counted_without_what_git_ignores():
    files = {".gitignore": "data/\n*.log", "src/a.py": "hi", "b.log": "hi", "data/c.txt": "hi hi"}
    for name, content in {**files, "logo.png": "PNG\0\0"}.items():
        Path("project", name).parent.mkdir(parents=True, exist_ok=True)
        Path("project", name).write_text(content)
    assert report("small.json", "project")["rows"] == len(files)
    subprocess.run(["git", "init", "-q", "project"], check=True)
    found = report("small.json", "project")
    assert (found["rows"], found["skipped_files"]) == (2, [str(Path("project/logo.png"))])
    assert count("small.json", "project/data").stdout == "3\n"


def test_a_list_beside_other_members_is_rows_only_in_a_dataset():
    Path("src").mkdir()
    Path("src/main.py").write_text("hi " * 100)
    Path("src/tasks.json").write_text(json.dumps({"tasks": [{"text": "hi"}] * 3, "by": "me"}))
    assert report("small.json", "src")["counted"] == ["the text of 2 text files"]
    found = report("small.json", "src/tasks.json")
    assert (found["rows"], "the rest is not counted" in found["notes"][0]) == (3, True)


def test_parquet(texts, chatty, monkeypatch):
    parquet.write_table(pyarrow.table({"id": range(len(texts)), "text": texts}), "a.parquet")
    chats = [{"messages": TWO_ROUNDS}]
    parquet.write_table(pyarrow.Table.from_pylist(chats), "b.parquet")
    write_rows("b.jsonl", chats)
    figures = report("chatty", "a.parquet", "b.parquet")["tokenizers"]
    assert figures == report("chatty", "a.jsonl", "b.jsonl")["tokenizers"]
    Path("a.parquet").write_bytes(Path("a.parquet").read_bytes()[:-20])
    assert "damaged Parquet" in count("chatty", "a.parquet", status=1).stderr
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    assert "tokplay[parquet]" in count("chatty", "b.parquet", status=1).stderr


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["absent.jsonl"], 1, "Cannot read absent.jsonl"),
        (["qa.csv"], 1, '"question", "answer". Choose one with --field'),
        (["note.md", "--field", "text"], 1, "the input has no fields"),
        (["empty.jsonl"], 1, "empty.jsonl has no rows"),
        (["a.bin"], 1, "a.bin is a binary file"),
        (["bad.jsonl", "--skip-bad"], 1, "Every row is bad"),
        (["note.md", "--rows", "note.md/rows.csv"], 1, "Cannot write"),
        (["qa.csv", "--rows", "./qa.csv"], 1, "is an input"),
        (["note.md", "--price", "nan"], 1, "Give a price"),
        (["note.md", "--rows", "qa.csv"], 1, "add --force"),
        (["note.md", "--rows", "small.json", "--force"], 1, "is an input"),
        (["note.md", "--rows", "-", "--json"], 2, "cannot hold both"),
        (["note.md", "--add-eos"], 1, "no end token"),
        (["note.md", "--chat-template", "qa.csv"], 1, "holds no chat template"),
        (["qa.csv", "--shape", "pair"], 1, "takes 2 fields"),
        (["note.md", "--shape", "chat"], 1, "the input has no fields"),
        (["bare.csv"], 1, "add --no-header"),
    ],
)
def test_refusals(arguments, status, message):
    files = {
        "qa.csv": "question,answer\na,b",
        "note.md": "hi",
        "bare.csv": "Great,1\nBad,0",
        "empty.jsonl": "\n",
    }
    for name, content in {**files, "a.bin": "abcd\0", "bad.jsonl": "{,}"}.items():
        Path(name).write_text(content)
    result = count("small.json", *arguments, status=status)
    assert result.stdout == ""
    assert message in result.stderr


def test_the_table_of_rows_replaces_only_its_own_kind(texts):
    arguments = "small.json", "a.jsonl", "--rows"
    piped = count(*arguments, "-").stdout_bytes
    Path("mine.csv").write_text("mine")
    Path("link.csv").symlink_to("mine.csv")
    os.mkfifo("pipe")
    for name in "mine.csv", "link.csv", "pipe":
        assert "--force" in count(*arguments, name, status=1).stderr
    assert (Path("mine.csv").read_text(), Path("pipe").is_fifo()) == ("mine", True)
    count(*arguments, "link.csv", "--force")
    count(*arguments, "mine.csv")
    assert (Path("mine.csv").read_bytes(), Path("link.csv").is_symlink()) == (piped, True)
    with Path("a.jsonl").open() as file:
        command = [*COMMAND, "count", "small.json", "--rows", "a.jsonl", "--force"]
        assert b"is an input" in subprocess.run(command, stdin=file, capture_output=True).stderr


@pytest.mark.parametrize("family", ["t5", "bert", "smollm2"])
def test_lost_text_is_told_wherever_the_output_goes(family):
    texts = [*udhr("kan").splitlines()[:9], "plain", "a\xa0b", "x" * 150, "\x04" * 99, "🙂" * 99]
    write_rows("a.jsonl", [{"text": text} for text in texts])
    arguments = family_folder(family), "a.jsonl", "--limit", 9, "--price", 2
    count(*arguments)  # The first run says that it verifies.
    piped, full = count(*arguments), count(*arguments, "--json")
    assert piped.stderr == full.stderr
    found = json.loads(full.stdout)
    (figures,) = found["tokenizers"].values()
    assert f"loses {figures['quality']['lost_share']:.2%} of the text" in found["notes"][0]
    assert found["notes"][0] in piped.stderr


def test_a_prompts_budget_is_one_line_and_can_fail(small, monkeypatch):
    monkeypatch.setattr(sys.modules["tokplay.cli.count"], "_is_terminal", lambda: True)
    tokens = len(small.encode("hi there"))
    fits = count("small.json", "--strict", "--limit", tokens, input="hi there")
    assert fits.stdout == f"{tokens} tokens with small, whose limit is {tokens}\n"
    over = count("small.json", "--strict", "--limit", tokens - 1, input="hi there", status=1)
    assert "too-long: 1 row" in over.stderr


def test_text_that_is_left_out_is_named_or_stops_the_count():
    rows = [{"id": f"a{n}", "text": "hi there"} for n in range(300)]
    write_rows("a.jsonl", [*rows, {"text": "hi", "more": {"notes": ["a late remark"]}}])
    assert report("small.json", "a.jsonl")["uncounted_fields"] == ["more.notes"]
    assert '"more.notes"' in count("small.json", "a.jsonl").stderr
    write_rows("a.jsonl", [*rows, {"text": "hi", "body": "long " * 1000}])
    assert "--field" in count("small.json", "a.jsonl", status=1).stderr
    assert report("small.json", "a.jsonl", "--field", "text")["uncounted_fields"] == ["body"]
    write_rows("a.jsonl", [{"text": "hi", "instruction": "a", "output": "b"}])
    assert (
        "text, alpaca. Choose one with --shape" in count("small.json", "a.jsonl", status=1).stderr
    )


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL, signal.SIGINT])
def test_workers_end_with_the_command(stop):
    script = (
        "from tokplay.cli import main; from tokplay.corpus import workers; "
        "workers._cores = lambda: 2; workers._CHARACTERS_FOR_WORKERS = 1; main()"
    )
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(
        [sys.executable, "-c", script, "count", "small.json"],
        start_new_session=True,
        preexec_fn=heed_interrupts,
        **pipes,
    ) as command:
        listing = Path(f"/proc/{command.pid}/task/{command.pid}/children")
        while len(children := listing.read_text().split()) < 2:
            command.stdin.write(b'{"text": "hi there"}\n' * 5000)
        os.killpg(command.pid, stop)
        _, errors = command.communicate(timeout=60)
    assert b"Traceback" not in errors
    while any(map(is_running, children)):
        time.sleep(0.05)


def is_running(process):
    with suppress(OSError):
        return ") Z" not in Path(f"/proc/{process}/stat").read_text()
    return False
