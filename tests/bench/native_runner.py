"""Time one library: `python native_runner.py LIBRARY SOURCE DOCUMENTS.json`.

It also runs in the peers' environment, so each loader imports its own library. A loader gives a
function from a text to the number of its tokens, by the library's fastest call for one text.
"""

import json
import os
import sys
from pathlib import Path
from time import process_time


def tokplay_count(source):
    import tokplay

    tokenizer = tokplay.load(source)
    return lambda text: tokenizer.count(text, add_special_tokens=False)


def tokplay_encode(source):
    import tokplay

    tokenizer = tokplay.load(source)
    return lambda text: len(tokenizer.encode(text, add_special_tokens=False)["ids"])


def tiktoken(_source):
    import tiktoken

    encoding = tiktoken.get_encoding("o200k_base")
    return lambda text: len(encoding.encode(text, allowed_special="all"))


def tokenizers_0(source):
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(source)
    return lambda text: len(tokenizer.encode_batch_fast([text], add_special_tokens=False)[0])


def tokenizers_1(source):
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(source).compile()
    return lambda text: len(tokenizer.encode(text, add_special_tokens=False))


def gigatoken(source):
    from gigatoken import Tokenizer

    tokenizer = Tokenizer(source)
    return lambda text: len(tokenizer.encode(text))


def fastokens(source):
    from fastokens import Tokenizer

    tokenizer = Tokenizer.from_file(source)
    return lambda text: len(tokenizer.encode(text, add_special_tokens=False))


LOADERS = {
    "tokplay `count`": tokplay_count,
    "tokplay `encode`": tokplay_encode,
    "tiktoken": tiktoken,
    "tokenizers 0.23": tokenizers_0,
    "tokenizers 1": tokenizers_1,
    "gigatoken": gigatoken,
    "fastokens": fastokens,
}


def main(library, source, documents):
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    passes = json.loads(Path(documents).read_bytes())
    began = process_time()
    count = LOADERS[library](source)
    count("Hello world")
    seconds, totals = [process_time() - began], []
    for texts in passes:
        began = process_time()
        totals.append(sum(map(count, texts)))
        seconds.append(process_time() - began)
    print(json.dumps([[1000 * each for each in seconds], totals]))


if __name__ == "__main__":
    main(*sys.argv[1:])
