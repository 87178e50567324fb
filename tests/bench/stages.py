"""The part of the profile that runs inside Pyodide."""

import json
from time import perf_counter

from tokplay_core.editing.document import BLOCK_SIZE
from tokplay_core.formats.export import load_export
from tokplay_core.pipeline import Options, Pipeline
from tokplay_core.pipeline.pre_tokenizers.steps import MarkSpaces, Splitter


def time_stages(buffer, text, repeats):
    export = load_export(buffer.to_bytes())
    blocks = [text[start : start + BLOCK_SIZE] for start in range(0, len(text), BLOCK_SIZE)]
    return json.dumps([one_pass(Pipeline(export), blocks) for _ in range(repeats + 1)][1:])


def timed(work, items):
    began = perf_counter()
    results = [work(item) for item in items]
    return (perf_counter() - began) * 1000, results


def one_pass(pipeline, blocks):
    normalize, segments = timed(lambda block: list(pipeline.segments(block, Options())), blocks)
    first, _ = timed(pipeline.encode_segments, segments)
    again, _ = timed(pipeline.encode_segments, segments)
    texts = [segment.text for block in segments for segment in block if not segment.token]
    for step in pipeline.steps:
        if isinstance(step, Splitter):
            break
        if isinstance(step, MarkSpaces):
            texts = [text.replace(" ", step.marker) for text in texts]
    split, _ = timed(lambda text: len(step.cut(text)), texts)
    return {
        "normalize": normalize,
        "split": split,
        "new words": first - again,
        "look-ups and offsets": again - split,
    }
