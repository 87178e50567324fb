"""Run a function in a child process that is killed, or that runs out of disk."""

import multiprocessing
import os
import resource
import signal
import sys
from concurrent.futures import ProcessPoolExecutor

_FORK = multiprocessing.get_context("fork")
_FILE_EVENTS = ("open", "os.", "shutil.", "ctypes.")


def killed_at(step, function, *arguments):
    """Kill the call just before its `step`th file operation. False if it finished sooner."""

    def run():
        steps = iter(range(step))

        def count(event, _):
            if event.startswith(_FILE_EVENTS) and event != "os.kill" and next(steps, -1) < 0:
                os.kill(os.getpid(), signal.SIGKILL)

        sys.addaudithook(count)
        function(*arguments)
        os._exit(0)

    child = _FORK.Process(target=run)
    child.start()
    child.join()
    assert child.exitcode in (0, -signal.SIGKILL)
    return child.exitcode != 0


def with_full_disk(function, *arguments, room=1000):
    """Call `function` where the system refuses to let a file grow past `room` bytes."""
    limit = (resource.RLIMIT_FSIZE, (room, room))
    with ProcessPoolExecutor(1, _FORK, resource.setrlimit, limit) as pool:
        return pool.submit(function, *arguments).result()


def at_once(function, argument_lists):
    """Call `function` in one process for each list of arguments."""
    with ProcessPoolExecutor(len(argument_lists), _FORK) as pool:
        calls = [pool.submit(function, *arguments) for arguments in argument_lists]
        return [call.result() for call in calls]
