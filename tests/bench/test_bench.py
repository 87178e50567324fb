"""The benchmark's own arithmetic and fairness. Nothing is timed here."""

import time
from contextlib import nullcontext

import click
import pytest

from tests.bench.figures import Run, Times, in_turns, speeds
from tests.bench.running import print_rows
from tests.bench.texts import cold_and_warm

TEXTS = ["é" * 500_000, "a" * 2_000_000]


def rows(ours, theirs):
    runs = {"tokplay": [Run(Times(900, 100, 100), ours)], "peer": [Run(Times(5, 200, 50), theirs)]}
    return list(map(str, speeds("job", TEXTS, [1, 2], runs, {"peer": 0.4})))


def test_rows_give_bytes_a_second_and_ratios_of_time():
    assert rows([1, 2], [1, 2]) == [
        "| job, 1.0 MB | tokplay | 900 ms | 10.0 | 20.0 |  |  |  |",
        "|  | peer | 5.0 ms | 5.0 | 40.0 | 0.50 | 2.00 | ≤ 0.4, **missed** |",
    ]


def test_a_wrong_answer_marks_a_peer_and_stops_tokplay():
    assert "peer (not exact)" in rows([1, 2], [1, 3])[1]
    with pytest.raises(click.ClickException, match="tokplay differs"):
        rows([1, 3], [1, 2])


def test_libraries_take_turns_to_go_first():
    order = []
    in_turns(3, {name: lambda name=name: order.append(name) for name in "abc"})
    assert "".join(order) == "abcbcacab"


def test_the_cold_and_the_warm_text_share_no_document():
    cold, warm = cold_and_warm("".join(f"line {n}\n" for n in range(50_000)), most_bytes=40_000)
    assert len(cold) == len(warm) == 10
    assert len({*cold, *warm}) == 20


@pytest.mark.parametrize(
    ("ending", "finishes"), [(int, True), (lambda: 1 / 0, False), (lambda: time.sleep(99), False)]
)
def test_a_part_that_fails_or_hangs_keeps_its_earlier_rows(ending, finishes, capfd):
    def part(_stage):
        yield "a row"
        ending()

    assert print_rows(part, nullcontext(), seconds=3) == finishes
    assert capfd.readouterr().out == "a row\n"
