"""The kernel under AddressSanitizer, on real requests and on damaged ones. It needs `cc`."""

import subprocess
from array import array
from contextlib import suppress
from pathlib import Path
from random import Random
from unittest.mock import patch

import pytest

from scripts.build_kernel import SOURCE, WARNINGS
from tests.core.regex.random_patterns import random_pattern
from tests.core.regex.references import REAL_PATTERNS
from tests.support.codecs import public
from tests.support.kernel import everything_in_the_kernel
from tests.support.pipelines import core_of, random_text, random_tokenizer
from tokplay_core import kernel
from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError
from tokplay_core.formats.ranks import ranks_export

ROUNDS = 60


@pytest.fixture(scope="module")
def fuzzer(tmp_path_factory):
    program = tmp_path_factory.mktemp("fuzz") / "fuzz"
    files = [path for path in SOURCE.glob("*.c") if path.name not in ("host.c", "exports.c")]
    checks = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-g", "-O1"]
    command = ["cc", "-std=gnu2x", *WARNINGS, *checks, f"-I{SOURCE}", "-o", program, *files]
    subprocess.run([*command, Path(__file__).with_name("fuzz.c")], check=True)
    return program


def random_ranks(random):
    words = [random_text(random, 3).encode() for _ in range(60)]
    entries = dict.fromkeys([*(bytes([byte]) for byte in range(256)), *filter(None, words)])
    pattern = random.choice([random_pattern(random), *REAL_PATTERNS.values(), r"(?:\w+\s?)+!|."])
    ranks = {entry: rank for rank, entry in enumerate(entries)}
    return Codec(ranks_export(ranks, pattern=pattern, special_tokens={"<s>": len(ranks)}))


def record(seed):
    """What each instance is asked while a random tokenizer loads and encodes."""
    random, recordings, ask = Random(seed), {}, kernel.Kernel.ask

    def recording(self, operation, *parts):
        parts = [part if isinstance(part, str | bytes | array) else list(part) for part in parts]
        reply = ask(self, operation, *parts)
        request = b"".join(kernel.pack(parts))
        head = array("i", [1 + len(request) // 4, operation]).tobytes()
        recordings.setdefault(self, []).append(head + request)
        return reply

    with (
        everything_in_the_kernel(),
        patch.object(kernel, "shared", kernel.Kernel()),
        patch.object(kernel.Kernel, "ask", recording),
        suppress(TokplayError),
    ):
        core = core_of(random_tokenizer(seed).to_str()) if seed % 4 else random_ranks(random)
        public(core).encode(random_text(random, 300) + "word " * 20, details=True)
        core.count_each([random_text(random) for _ in range(3)])
    return [b"".join(requests) for requests in recordings.values()]


@pytest.mark.parametrize(
    "seeds", [range(12), pytest.param(range(12, 200), marks=pytest.mark.exhaustive)], ids=len
)
def test_no_request_makes_the_kernel_leave_its_memory(fuzzer, tmp_path, seeds):
    rounds = refused = 0
    for seed in seeds:
        for recording in record(seed):
            (tmp_path / "recording").write_bytes(recording)
            done = subprocess.run(
                [fuzzer, tmp_path / "recording", str(ROUNDS)], capture_output=True, text=True
            )
            assert done.returncode == 0, f"seed {seed}: {done.stderr}"
            _checksum_of_the_sound_round, count = done.stdout.split()
            rounds, refused = rounds + ROUNDS, refused + int(count)
    assert rounds / 20 < refused < rounds * 0.9
