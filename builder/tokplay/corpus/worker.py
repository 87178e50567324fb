"""A process that counts the batches on its standard input, and ends when that is closed."""

import pickle
import sys
from contextlib import suppress

if __name__ == "__main__":
    with suppress(EOFError, BrokenPipeError):
        counting = pickle.load(sys.stdin.buffer)
        while True:
            batch = pickle.load(sys.stdin.buffer)
            try:
                result = counting.run(batch)
            except Exception as error:
                result = error
            pickle.dump(result, sys.stdout.buffer)
            sys.stdout.buffer.flush()
