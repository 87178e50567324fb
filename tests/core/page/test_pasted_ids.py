import json
import pprint
import re
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.texts import reported_inputs
from tokplay_core.errors import TokplayError
from tokplay_core.pasted.ids import find_lists

LOGS = (Path(__file__).parents[2] / "support/logs.jsonl").read_text("utf-8").splitlines()

ONE_ROW = [
    "[15496, 11]",
    "15496 11",
    "15496,11,",
    "15496;11",
    "15496\t11\r\n",
    "15496\n11\n",
    "15496,\n11",
    "id\r\n15496\r\n11",
    "\ufeff[15496,\u00a011]",
    "(15496, 11)",
    "{15496, 11};",
    "[15496; 11]",
    '["15496", "11"]',
    '"[15496, 11]"',
    "```python\n[15496, 11]  # 2 tokens\n```",
    "tensor([[15496, 11]], device='cuda:0')",
    "tensor([15496., 11.], device=cuda:0, dtype=torch.float32, grad_fn=<AddBackward0>)",
    "array([15496,    11], dtype=int64)",
    "array([[15496, 11]], shape=(1, 2), dtype='<i8')",
    "np.array([15496, 11], np.int32)",
    "array('i', [15496, 11])",
    "[np.int64(15496), np.int64(11)]",
    "[tensor(15496, device='cuda:0'), tensor(11, device='cuda:0')]",
    "tensor(15496)\ntensor(11)",
    "tf.Tensor([[15496 11]], shape=(1, 2), dtype=int32)",
    "<tf.Tensor: shape=(1, 2), dtype=int32, numpy=array([[15496, 11]], dtype=int32)>",
    "torch.Size([1, 2]) tensor([[15496, 11]])",
    "shape: (1, 2)\n[[15496, 11]]",
    "shape=(1, 2) dtype=int64 [15496, 11]",
    "length: 2\n15496 11",
    ">>> ids[0]\ntensor([15496, 11])",
    "In [7]: ids[:2]\nOut[7]: [15496, 11]",
    "(2) [15496, 11]",
    "[1] 15496 11",
    "int[] ids = {15496, 11};",
    "(1, 2) [[15496 11]]",
    "tokens: 1,234\n[15496, 11]",
    "Uint32Array(2) [ 15496, 11 ]",
    "Tensor { dims: [ 1, 2 ], type: 'int64', data: BigInt64Array(2) [ 15496n, 11n ], size: 2 }",
    "Token IDs (2): [15496, 11]",
    "const inputIds = [15496, 11];",
    "input_ids = [15496, 11]\nattention_mask = [1, 1]",
    "attention_mask: 1 1\ninput_ids: 15496 11",
    "attention_mask tensor([[1, 1]])\ninput_ids tensor([[15496, 11]])",
    '{"attentionMask": [1, 1], "tokenTypeIds": [0, 0], "inputIds": [15496, 11]}',
    '{"ids": [15496, 11], "tokens": ["Hello", "1"], "offsets": [[0, 5], [5, 6]]}',
    '{"text": "a [1] \\" 2", "tokens": [15496, 11], "logprobs": [-0.5, 1e-3], "epoch": 3}',
    '{"data": {"labels": [-100, 11], "input_ids": [15496, 11]}}',
    '{"0": 15496, "1": 11}',
    '[{"id": 15496, "piece": "Hello"}, {"id": 11, "piece": ","}]',
]
TWO_ROWS = [
    "[[1, 2], [3]]",
    "[1, 2]\n[3]",
    "[1, 2], [3]",
    "1 2\n3",
    "1;2\n3",
    "[1 2; 3]",
    "1, 2\r\n\r\n3",
    "[tensor([1, 2]), tensor([3])]",
    "Row 1: [1, 2]\nRow 2: [3]",
    "0: [1, 2]\n1: [3]",
    '{"input_ids": [1, 2], "id": 7}\n{"input_ids": [3], "id": 8}',
]


def rows_of(text):
    """The likeliest list, as the tab and the command take it."""
    for found in find_lists(text):
        if found.problem:
            raise TokplayError(found.problem)
        return found.rows
    return []


@pytest.mark.parametrize("text", ONE_ROW)
def test_one_row_as_people_have_it(text):
    assert rows_of(text) == [[15496, 11]]


@pytest.mark.parametrize("text", TWO_ROWS)
def test_several_rows(text):
    assert rows_of(text) == [[1, 2], [3]]


@pytest.mark.parametrize("heading", ['"id"', "id;", "Tokens of the prompt\n\nid", "row 1"])
def test_a_heading_above_a_column_is_skipped(heading):
    assert [found.rows for found in find_lists(f"{heading}\n15496\n11\n")] == [[[15496, 11]]]


def test_empty_rows_keep_their_places():
    assert rows_of("[[], [1]]") == [[], [1]]
    assert rows_of("[]") == [[]]
    assert rows_of(" \n") == []


def test_every_list_is_found_and_the_likeliest_comes_first():
    text = "{'labels': [−100, 2], 'attention_mask': [1, 1], 'input_ids': [1, 2], 'loss': [0.5]}"
    assert [(found.name, found.rows, bool(found.problem)) for found in find_lists(text)] == [
        ("input_ids", [[1, 2]], False),
        ("labels", [[-100, 2]], False),
        ("loss", [], True),
        ("attention_mask", [[1, 1]], False),
    ]


def lists_of(text):
    return {found.name: found.problem or found.rows for found in find_lists(text)}


@pytest.mark.parametrize("line", LOGS, ids=range(len(LOGS)))
def test_real_logs(line):
    expected = json.loads(line)
    assert lists_of(expected.pop("text")) == expected


PREFIXES = [
    "[2024-05-01 12:00:03,123] [INFO] [train.py:88:step] ",
    "[INFO|trainer.py:2134] 2024-05-01 12:00:03,123 >> ",
    "05/01/2024 12:00:03 - INFO - __main__ - ",
    "I0501 12:00:03.123456 140213 train.py:88] ",
    "May  1 12:00:03 node7 python[4242]: ",
    "2024-05-01T12:00:03.123Z | DEBUG    | __main__:step:88 - ",
    "\x1b[36m(RayTrainWorker pid=4242)\x1b[0m ",
    " 10%|█  | 1/10 [00:03<00:27,  3.10s/it]",
    "Epoch [1/3], Step [10/500], Loss: 2.2931, it's ",
    "[rank3]: ",
    "[4242] ",
    "trainer-1  | ",
    "INFO:root:",
    "[default0]:",
    "0: ",
    "(RayTrainWorker pid=12345) ",
    "2024-05-01 12:00:03,123 ",
    "2024-05-01T12:00:03.1234567Z ",
    "[1,0]<stdout>:",
    "node-7: ",
]


@pytest.mark.parametrize("prefix", PREFIXES)
@pytest.mark.parametrize("every_line", [False, True])
def test_the_rest_of_a_log_is_ignored(prefix, every_line):
    wrap = "\n" + (prefix if every_line else "")
    lines = [
        "input_ids shape: torch.Size([2, 2])",
        f"input_ids: tensor([[1, 2],{wrap}        [3, 4]], device='cuda:0')",
        "step 11 :) loss=2.29 lr=[1e-05]",
        f"labels (shifted): tensor([[-100, 2],{wrap}        [3, -100]])",
        "saving...",
    ]
    found = find_lists("\n".join(prefix + line for line in lines))
    assert [(each.rows, each.problem) for each in found[:2]] == [
        ([[1, 2], [3, 4]], None),
        ([[-100, 2], [3, -100]], None),
    ]


@pytest.mark.parametrize("prefix", PREFIXES)
def test_any_wrapped_list_is_read_under_a_prefix_whose_numbers_change(prefix):
    rows = [list(range(start, start + 900, 50)) for start in (7, 20_000)]
    for text in (text for text in printed(rows)[:-2] if "\n" in text):
        lines = text.splitlines()
        log = [prefix.replace("3", str(at % 10)) + line for at, line in enumerate(lines)]
        assert rows_of("\n".join(log)) == rows, log


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("ids: [10, 20]\nids: [10,  2]", [[10, 20], [10, 2]]),
        ("[[10,\n10, 20], [30,\n10,  2]]", [[10, 10, 20], [30, 10, 2]]),
        ("[[[1],\n[2]]]", [[1], [2]]),
        ("12, ids=[1,\n34, 5]", [[1, 34, 5]]),
        ("0: ids = [1, 2,\n0: 3]", [[1, 2, 3]]),
    ],
)
def test_ids_that_lines_start_alike_with_are_no_prefix(text, rows):
    assert rows_of(text) == rows


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("prompt ids: [1]\nanswer ids: [2, 3]", {"prompt ids": [[1]], "answer ids": [[2, 3]]}),
        ("ids: [1]\nlabels: [2]\nids: [3]", {"ids": [[1], [3]], "labels": [[2]]}),
        ("ids: [1] labels: [2] loss 2.29", {"ids": [[1]], "labels": [[2]]}),
        ("ids: [1]\n4\nrequest_id=7", {"ids": [[1]], "": [[4]]}),
        ("labels with mask: [5, 6] (1, 2)", {"labels with mask": [[5, 6]]}),
        ("padded_to_max_length: [5, 6]", {"padded_to_max_length": [[5, 6]]}),
        (
            "ids: [1, 2\nlabels: [3]",
            {
                "ids": "Line 1, column 6: this list is never closed. Paste all of it.",
                "labels": [[3]],
            },
        ),
        ("[1, 2]\n3 4", {"": [[1, 2], [3, 4]]}),
        ("12:00:03 INFO input_ids: 101 102\nstep 11 loss 2.29", {"input_ids": [[101, 102]]}),
        ('{"message": "ids: [[1, 2],\\n [3]]", "tools": []}', {"ids": [[1, 2], [3]]}),
        ("tokens: ['[CLS]', '[', 'a']\nids: [101, 1031]", {"ids": [[101, 1031]]}),
        ('text,input_ids\nHi,"[1, 2]"\nBye!,"[3]"', {"": [[1, 2], [3]]}),
        ("[('ids', [1]), ('mask', [0])]", {"ids": [[1]], "mask": [[0]]}),
    ],
)
def test_no_list_is_dropped(text, expected):
    assert lists_of(text) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("tensor([[1, 2,  ..., 9]])", r"column 17: “\.\.\.” stands for ids .* \.tolist"),
        ("[1,\n 2.5]", "Line 2, column 2: “2.5” is not an id"),
        ("[1.5496e+04]", "is not an id"),
        ("1,000", "“000” is not an id"),
        ("[15,496, 11]", "“15,496” may be one id or two"),
        ("11 15,496", "column 4: “15,496” may be one id or two"),
        ("#REF!, 11", "“#REF!” is not an id"),
        ("10-12", "is not an id"),
        ("0x1F", "is not an id"),
        ("9" * 5000, "“9{24}…” is not an id"),
        ("[1, None]", "“None” is not an id"),
        ("Hello, 12 worlds", "“Hello” is not an id"),
        ("torch.zeros(3)", "is not an id"),
        ('{"input_ids": [1, null], "labels": [2]}', "“null” is not an id"),
        ("1 2\n3 x 4", "Line 2, column 3: “x” is not an id"),
        ("input_ids: 1 2 x", "“x” is not an id"),
        ("[[1, 2],\n ...,\n [3, 4]]", "Line 2, column 2: “...” stands for ids"),
        ("[[1, 2], 3]", "stands beside a list"),
        ("[1, [2, 3]]", "never closed"),
        ("[[1, 2], [3", "column 10: this list is never closed"),
        ("1, 2]", "closes nothing"),
        ("[" * 100_000, "never closed"),
        ("cuda:0", "no ids"),
        ("shape=(1, 2)", "no ids"),
        ("dtype=int64", "no ids"),
        ("{'attention_mask': [1, 1]}", "no ids"),
    ],
    ids=lambda value: value[:30],
)
def test_what_is_refused(text, message):
    with pytest.raises(TokplayError, match=message):
        rows_of(text)


def printed(rows):
    """The same rows in many forms, each among numbers that are not ids."""
    array = np.array(rows)
    with np.printoptions(threshold=sys.maxsize, linewidth=40):
        plain, written, mask = str(array), repr(array.astype("int32")), repr(np.ones_like(array))
    batch = {"attention_mask": np.ones_like(array).tolist(), "input_ids": rows}
    tensor = f"tensor({rows}, device='cuda:0', dtype=torch.int64)"
    keras = f"<tf.Tensor: shape={array.shape}, dtype=int32, numpy=\n{{}}>"
    return [
        plain,
        written,
        tensor,
        str([list(row) for row in array]),
        f"tf.Tensor(\n{plain}, shape={array.shape}, dtype=int64)",
        f"{{'attention_mask': {keras.format(mask)}, 'input_ids': {keras.format(written)}}}",
        f"{{'input_ids': {tensor}, 'token_type_ids': {mask}, 'attention_mask': {mask}}}",
        json.dumps(batch, indent=2).replace("\n", "\r\n"),
        pprint.pformat(batch, width=30),
        "\n".join(json.dumps({"n": 7, "input_ids": row}) for row in rows),
        "\n".join(" ".join(map(str, row)) for row in rows),
    ]


IDS = st.integers(0, 300_000) | st.just(-100)
ROWS = st.integers(2, 9).flatmap(
    lambda width: st.lists(st.lists(IDS, min_size=width, max_size=width), min_size=1, max_size=3)
)
NOISE = ["cuda:0", "device='cuda:0'", "dtype=int64", "int64", "shape=(8, 8)", "attention_mask=[1]"]
FRAGMENTS = [*NOISE, *"[](){}<>,;:=\"'\\-.\n#", " 5 ", " 77 ", "tensor(", "input_ids", "...", "٣"]


@given(ROWS)
def test_printed_rows_are_read_back(rows):
    for text in printed(rows):
        assert rows_of(text) == rows, text


def rows_or_refusal(text):
    try:
        return rows_of(text)
    except TokplayError:
        return []


@settings(max_examples=400)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=12))
def test_any_mixture_gives_only_its_ids_or_a_refusal(fragments):
    text = " ".join(fragments)
    assert {number for row in rows_or_refusal(text) for number in row} <= {5, 77}


@given(ROWS, st.data())
def test_a_cut_off_list_is_never_read_in_part(rows, data):
    for text in printed(rows)[:-2]:
        assert rows_or_refusal(text[: data.draw(st.integers(1, len(text) - 1))]) in ([], rows)


def test_hard_texts_give_only_numbers_that_they_hold():
    for text in [*reported_inputs(2000), '"\\' * 50_000, "a " * 20_000, "a." * 50_000]:
        numbers = set(re.findall("[0-9]+", text))
        assert all(str(abs(number)) in numbers for row in rows_or_refusal(text) for number in row)
