"""Past a limit, the refusal is quick and small: each runs under a cap on memory and CPU time."""

import resource
import subprocess

import pytest

from tests.support.commands import COMMAND
from tests.support.samples import small_json

MEMORY_BYTES = 1_500_000_000
CPU_SECONDS = 30


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))


def split_by(pattern):
    split = {
        "type": "Split",
        "pattern": {"Regex": pattern},
        "behavior": "Isolated",
        "invert": False,
    }
    return small_json(pre_tokenizer=split)


FILES = {
    "small.json": small_json,
    "long.txt": lambda: "a" * 10_000_001,
    "deep.json": lambda: '{"model": ' + "[" * 1_000_000,
    "high-id.json": lambda: (
        '{"model": {"type": "WordLevel", "unk_token": "a", "vocab": {"a": 4000000000}}}'
    ),
    "nested-pattern.json": lambda: split_by("(" * 200 + "a" + ")" * 200),
}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("encode small.json --file long.txt", "10,000,000"),
        ("encode small.json --file huge", "limit"),
        ("encode huge hi", "200 MB"),
        ("encode deep.json hi", "100 levels"),
        ("encode high-id.json hi", "5,000,000"),
        ("encode nested-pattern.json hi", "40"),
        ("verify small.json --corpus huge", "200 MB"),
        ("train huge -o out.json", "500 MB"),
        ("build -c huge", "10 MB"),
    ],
)
def test_refused_within_the_caps(tmp_path, arguments, message):
    for name in FILES.keys() & arguments.split():
        (tmp_path / name).write_text(FILES[name](), "utf-8")
    with (tmp_path / "huge").open("wb") as sparse:
        sparse.truncate(4 * MEMORY_BYTES)
    done = subprocess.run(
        [*COMMAND, *arguments.split()],
        cwd=tmp_path,
        preexec_fn=capped,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 1, done.stderr
    assert message in done.stderr
    assert "Traceback" not in done.stderr
