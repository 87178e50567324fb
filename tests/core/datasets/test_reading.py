"""Files as people save them give the rows of a clean one, or name the line that is bad."""

import bz2
import csv
import gzip
import io
import json
import lzma
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.samples import LFS_POINTER, SAVED_AS
from tokplay_core.datasets import containers, csv_records, json_records, records
from tokplay_core.datasets.containers import Choices
from tokplay_core.datasets.corpus import Corpus
from tokplay_core.datasets.examples import Completion, Passages
from tokplay_core.datasets.inputs import stream_inputs
from tokplay_core.datasets.records import Question
from tokplay_core.errors import TokplayError

TEXTS = ["Hello, world", 'She said "ಹೌದು"; [no] {yes} \\', "a\tb | c\u2028d", " 12 ", "🙂"]
ROWS = [{"id": number, "text": text} for number, text in enumerate(TEXTS)]
CHAT = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "{Hello}"}]


def read(name, content, *fields, **options):
    """Each row, or the line and cause of a bad one."""
    data = content.encode() if isinstance(content, str) else content
    file = io.BytesIO(data)
    file.name = name
    found = []
    for batch in Corpus(stream_inputs([file]), Choices(fields, **options)).batches(10_000):
        for part in batch:
            for line, row in zip(part.lines, part.examples()[0], strict=True):
                found.append((line, str(row)) if isinstance(row, TokplayError) else row)
    return found


def jsonl(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def table(texts=TEXTS, header=("id", "text"), **dialect):
    file = io.StringIO()
    csv.writer(file, **{"lineterminator": "\n", **dialect}).writerows([header, *enumerate(texts)])
    return file.getvalue()


FORMATS = {
    "a.jsonl": jsonl(ROWS),
    "lines.json": jsonl(ROWS),
    "lines.txt": jsonl(ROWS),
    "strings.jsonl": jsonl(TEXTS),
    "lines.log": jsonl(ROWS),
    "lines.csv": jsonl(ROWS),
    "reviews.csv": table(header=("id", "Review text")),
    "members.json": json.dumps({"version": {"major": 1}, "reviews": ROWS, "licence": "CC0"}),
    "a.json": json.dumps(ROWS),
    "array.jsonl": json.dumps(ROWS),
    "indented.dat": json.dumps(ROWS, indent=1),
    "strings.json": json.dumps(TEXTS),
    "wrapped.json": json.dumps({"data": ROWS}, indent=2),
    "jq.jsonl": "\n".join(json.dumps(row, indent=2) for row in ROWS),
    "a.csv": table(),
    "A.TSV": table(delimiter="\t"),
    "semicolons.csv": table(delimiter=";", header=("ID", " Text ")),
    "tabs.csv": table(delimiter="\t", quoting=csv.QUOTE_ALL),
    "pandas.csv": table(header=("", "text")),
    "titled.csv": "Reviews, as of May\n\n" + table(),
    "padded.csv": "sep=;\nReviews;\n;\n" + table(delimiter=";", header=("id", "Review")) + ";\n",
}


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_however_it_is_saved(name):
    content = FORMATS[name]
    for way, save in {"plain": str.encode, **SAVED_AS}.items():
        assert read(name, save(content)) == read("standard input", save(content)) == TEXTS, way
    for suffix, library in {"gz": gzip, "bz2": bz2, "xz": lzma}.items():
        assert read(f"{name}.{suffix}", library.compress(content.encode())) == TEXTS


@settings(max_examples=60)
@given(st.lists(st.text('ab ,;\t"\\[]{}\nಕ'), min_size=1, max_size=6), st.sampled_from(",;\t"))
def test_any_text_comes_back(texts, separator):
    rows = [{"text": text, "meta": {"tags": [text]}} for text in texts]
    assert read("a.json", json.dumps(rows, indent=1)) == read("a.jsonl", jsonl(rows)) == texts
    assert read("a.csv", table(texts, delimiter=separator)) == texts
    assert read("a.csv", table(texts, delimiter=separator).replace("\n", "\r\n")) == texts


def test_rows_and_cells_longer_than_any_buffer(monkeypatch):
    texts = ["a\\" * 100_000, 'ಕ"\n' * 100_000, "b"]
    assert read("a.csv", table(texts)) == texts
    monkeypatch.setattr(containers, "MAX_ROW_CHARACTERS", 7)  # All that is read at first.
    monkeypatch.setattr(json_records, "_CHUNK", 5)
    assert read("a.json", json.dumps([{"text": text} for text in texts])) == texts


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.csv", "text\nOne, two\nthree\n", ["One, two", "three"]),
        ("a.csv", 'text\n"One, two"\nthree\n', ["One, two", "three"]),
        ("a.csv", "id,url,body\nx1,http://a.b,text\nx2,http://c.d,text\n", ["text", "text"]),
        (
            "a.tsv",
            'text\tid\n"Hi" she said\t1\n"Open\t2\nend\t3\n',
            ['"Hi" she said', '"Open', "end"],
        ),
        ("a.csv", 'id, text\n1, "a, b"\n2, c\0\n', ["a, b", "c\0"]),
        ("a.jsonl", '{"prompt": "1+1=", "completion": "2"}\n', [Completion("1+1=", ("2",))]),
        ("a.jsonl", '{"Text": "a"}\n\ufeff  {"TEXT": ""}', ["a", ""]),
        ("a.json", '{\n"text": "a"}', ["a"]),
        ("a.json", "[ ]", []),
        ("a.txt", "a\r\n\r\nb", ["a\r\n\r\nb"]),
        ("prose", "Dear reader, text, and more\n", ["Dear reader, text, and more\n"]),
        ("prompt", "See:\n|id|text|\n|1|a|\n", ["See:\n|id|text|\n|1|a|\n"]),
        ("package.json", '{"name": "x"}', ['{"name": "x"}']),
        ("numbers.json", "[1.5, 2]", ["[1.5, 2]"]),
        ("empty.py", "", [""]),
    ],
)
def test_what_is_counted(name, content, expected):
    assert read(name, content) == expected


def test_chosen_fields():
    content = jsonl([{"Question": "a", "answer": "b", "meta": {"note": "c"}}])
    assert read("a.jsonl", content, "answer", "question") == ["ba"]
    assert read("a.jsonl", content, "meta.note") == ["c"]
    assert read("a.jsonl", content, as_text=True) == [content]
    nested = jsonl([{"pos": ["a", "b"], "pages": [{"lines": ["c", "d"]}, {"lines": ["e"]}]}])
    assert read("a.jsonl", nested, "pos") == [Passages(["a", "b"])]
    assert read("a.jsonl", nested, "pages.lines") == [Passages(["c", "d", "e"])]


def test_a_first_row_is_never_dropped_on_a_guess():
    for content, column in ("Great,1\nBad thing,0\n", ()), ("Great\nBad thing\n", ("1",)):
        with pytest.raises(Question, match="header or a row"):
            read("a.csv", content)
        for name in "a.csv", "piped":
            assert read(name, content, *column, has_header=False) == ["Great", "Bad thing"]
    assert read("a.csv", "review\nGreat\n", "review") == ["Great"]


@pytest.mark.parametrize(
    "content",
    [
        "A fine film,1\nBad thing,0\n",
        "A fine film, 1\r\nBad thing, 0",
        '"Fine, I say",good\n"Bad, I say",poor\n',
        "A fine film.;good\nBad thing.;poor\n",
        "How are you?\tಹೇಗಿದ್ದೀರಿ?\nWell, thanks.\tಚೆನ್ನಾಗಿದ್ದೇನೆ.\n",
        "LJ-1|A fine film.\nLJ-2|Bad thing.\n",
        "Fine film,1,\nBad thing,0,\n",
        "fine/a,true\nbad/b,false\n",
        f"1,{'long ' * 3000}\n" * 9,
    ],
    ids=range(9),
)
def test_a_table_with_no_header_is_asked_about_under_any_name(content):
    for name in "a.csv", "a.txt", "standard input":
        with pytest.raises(Question, match="header or a row"):
            read(name, content)
    assert read("standard input", content, as_text=True) == [content]


def test_what_cannot_be_told_of_a_missing_header_takes_the_text():
    content = "1\tA fine film.\n2\tBad thing.\n"
    assert read("a.txt", content, in_passages=True) == [content]


@pytest.mark.parametrize(
    "content",
    [
        "Roses are red, they say\nViolets are blue, I hear\n",
        "Pay 1,000 now\n",
        "open(a);\nclose(a);\n",
        "\tmake all\n\tmake test\n",
        "|a b|c d|\n|-|-|\n|1|2|\n",
        "A fine film,1\nand then\nsome prose\n",
    ],
)
def test_prose_and_code_are_not_taken_for_a_table(content):
    assert read("standard input", content) == [content]


@pytest.mark.parametrize(
    ("name", "content", "chosen"),
    [
        ("a.json", '{"input_ids": [1, 2], "attention_mask": [1, 1]}', []),
        ("a.json", '{"input_ids": [[1, 2], [3]]}', []),
        ("standard input", '{"input_ids": [1, 2]}', []),
        ("a.json", "[15496, 995]", []),
        ("a.jsonl", "[1, 2]\n[3]\n", []),
        ("standard input", json.dumps([[1, 2], [3]], indent=1), []),
        ("a.json", '[{"input_ids": [1, 2]}]', []),
        ("a.jsonl", jsonl([{"input_ids": [1, 2], "title": "A fine film"}] * 2), []),
        ("a.jsonl", jsonl([{"chosen_input_ids": [1], "rejected_input_ids": [2]}]), []),
        ("a.jsonl", jsonl([{"text": "a", "input_ids": [1, 2]}]), ["input_ids"]),
        ("a.csv", table(["[1, 2]"], ("id", "input_ids")), []),
        ("a.csv", table(["[  1  20]"], ("id", "Input_IDs")), ["input_ids"]),
    ],
)
def test_ready_ids_are_not_counted_as_text(name, content, chosen):
    with pytest.raises(TokplayError, match="already tokenized"):
        read(name, content, *chosen)


def test_the_text_beside_ready_ids_is_counted():
    assert read("a.jsonl", jsonl([{"text": "a", "input_ids": [1]}])) == ["a"]
    assert read("a.jsonl", jsonl([{"title": "a", "input_ids": [1]}]), "title") == ["a"]


def test_an_encoding_may_be_named():
    assert read("a.csv", "text\ndéjà €\n".encode("cp1252"), encoding="cp1252") == ["déjà €"]
    with pytest.raises(TokplayError, match="not a known encoding"):
        read("a.csv", "text", encoding="klingon")


def test_quotes_that_may_be_text_merge_no_rows():
    content = 'id\ttext\n1\t"Open\n2\tplain\n3\tsix inches: 6"\n'
    ((line, cause),) = read("a.tsv", content)
    assert (line, "one row with a quoted cell" in cause) == (2, True)
    assert len(read("a.tsv", content + '4\tsay "hi" now\n')) == 4


def test_a_compression_that_this_python_lacks_is_named(monkeypatch):
    for module in "compression.zstd", "backports.zstd":
        monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(TokplayError, match=r"a\.jsonl\.zst needs Zstandard.*pip install"):
        read("a.jsonl.zst", b"\x28\xb5\x2f\xfd\0\0")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", jsonl([{"prompt": "Hi", "messages": CHAT}])),
        ("a.jsonl", jsonl([{"body": {"model": "x", "messages": CHAT}}])),
        ("a.csv", table([repr(CHAT)], ("id", "messages"))),
        ("a.jsonl", jsonl([{"id": "x", "dialog": CHAT}])),
        ("a.jsonl", jsonl([CHAT])),
        ("a.json", json.dumps(CHAT, indent=2)),
        ("a.json", json.dumps([CHAT])),
        ("a.json", json.dumps({"model": "x", "messages": CHAT}, indent=2)),
        ("a.csv", table([json.dumps(CHAT)], ("id", "Messages"))),
    ],
)
def test_chats(name, content):
    assert [row.conversation.messages for row in read(name, content)] == [CHAT]


@pytest.mark.parametrize(
    ("name", "content", "chosen", "fields"),
    [
        ("a.jsonl", '{"question": "a", "answer": "b", "n": 1}', [], ["question", "answer"]),
        ("a.jsonl", jsonl([{"text": "a", "messages": CHAT}]), [], ["text", "messages"]),
        ("a.csv", "title,body\na,b\n", ["bdy"], ["title", "body"]),
        ("a.csv", "No header here.\nNor here.\n", [], ["No header here."]),
        ("a.jsonl", '{"scores": [1]}', [], []),
    ],
)
def test_where_it_is_unclear_the_fields_are_listed(name, content, chosen, fields):
    with pytest.raises(Question) as raised:
        read(name, content, *chosen)
    assert raised.value.fields == fields


@pytest.mark.parametrize(
    ("name", "bad", "cause"),
    [
        ("a.jsonl", b'{"text": "b', "not valid JSON"),
        ("a.jsonl", b'{"text": "b"}{"text": "b"}', "extra data at character 14"),
        ("a.jsonl", b'{"body": "b"}', '"text" is missing'),
        ("a.jsonl", b'{"text": 5}', "is a number, not text"),
        ("a.jsonl", b"[5]", "is a list, not an object"),
        ("a.jsonl", b'{"text": "d\xe9j\xe0"}', "0xE9 is not UTF-8"),
        ("a.jsonl", b"[" * 150, "levels deep"),
        ("a.jsonl", b'{"text": "%s"}' % (b"b" * 500), "longer than the limit"),
        ("a.json", b'{"text": "b",},', "not valid JSON"),
        ("a.json", b"null,", "is null"),
        ("a.csv", b'2,"b', "not closed"),
        ("a.csv", b"2,b,c", "2 columns, and this row 3"),
        ("a.csv", b"2,d\xe9j\xe0", "0xE9 is not UTF-8"),
        ("a.csv", b"2," + b"b" * 500, "longer than the limit"),
    ],
)
def test_a_bad_row_is_named_and_spoils_no_other(monkeypatch, name, bad, cause):
    for module in records, json_records, csv_records:
        monkeypatch.setattr(module, "MAX_ROW_CHARACTERS", 200)
    around = {
        "a.jsonl": b'\n{"text": "a"}\n%s\n{"text": "c"}\n{"text": "d"}',
        "a.json": b'[\n{"text": "a"},\n%s\n{"text": "c"}, {"text": "d"}]',
        "a.csv": b'id,text\n1,a\n%s\n3,c\n4,"d"',
    }
    first, (line, message), *rest = read(name, around[name] % bad)
    assert (first, line, rest) == ("a", 3, ["c", "d"])
    assert cause in message


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", json.dumps(ROWS)[:-9], "ends before its JSON is complete"),
        ("a.json", json.dumps({"train": ROWS, "test": ROWS}), "the file goes on"),
        ("a.jsonl.gz", gzip.compress(jsonl(ROWS).encode())[:-9], "cut off or damaged"),
        ("a.jsonl.gz", gzip.compress(jsonl(ROWS * 999).encode())[:-9], "cut off or damaged"),
    ],
)
def test_the_unread_rest_of_a_file_is_a_bad_row(name, content, cause):
    assert cause in read(name, content)[-1][1]


def test_what_is_no_text():
    assert read("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR") == []
    with pytest.raises(TokplayError, match=r"a\.jsonl is a binary file"):
        read("a.jsonl", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    with pytest.raises(TokplayError, match="Git LFS pointer"):
        read("a.jsonl", LFS_POINTER)
