"""Run the `tokplay` command."""

import os
import signal
import subprocess
import sys

from click.testing import CliRunner

from tokplay.cli import main

COMMAND = [sys.executable, "-m", "tokplay"]


def invoke(*arguments, **options):
    """In this process. An exception that would have been a traceback fails the test."""
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **options)


def run(*arguments, **environment):
    """In a process of its own, for libraries that read the environment once, when imported."""
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        env=os.environ | environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=240,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def imported_by(*arguments, **environment):
    """The top-level packages that a successful run imports."""
    done = run(*arguments, PYTHONPROFILEIMPORTTIME="1", **environment)
    assert done.returncode == 0, done.stderr[-2000:]
    lines = [line for line in done.stderr.splitlines() if line.startswith("import time:")]
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in lines}


def heed_interrupts():
    """As a `preexec_fn`. A process in the background inherits that it ignores Ctrl+C."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
