"""Run each part in a process of its own, so that a crash or a hang costs only that part's rows."""

import multiprocessing
import os
import signal
from contextlib import suppress


def print_rows(part, stage, seconds):
    """Print the part's rows as they come. Tells whether it ran to its end in time."""

    def run():
        os.setpgrp()
        with stage:
            for row in part(stage):
                print(row, flush=True)

    process = multiprocessing.get_context("fork").Process(target=run)
    process.start()
    try:
        process.join(seconds)
        return process.exitcode == 0
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.join()
