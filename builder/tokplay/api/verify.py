"""`tokplay.verify`"""

from collections.abc import Sequence
from multiprocessing.pool import AsyncResult
from typing import Literal, TypedDict

from tokplay.api.arguments import StrPath, StrPaths, as_names, as_paths, find_sources, read_config
from tokplay.exporting import ExportJob, start_jobs
from tokplay.sources import Source, SourceUnavailableError
from tokplay.verification.cases import corpus_texts
from tokplay.verification.llama_cpp import PROGRAM, NoProgramError, check_gguf
from tokplay_core.errors import TokplayError


class Outcome(TypedDict):
    status: Literal["passed", "skipped", "failed"]
    message: str


class Verification(TypedDict):
    passed: bool
    """Whether none failed, and not all were skipped."""
    tokenizers: dict[str, Outcome]


def verify(
    sources: StrPaths = (),
    *,
    corpus: StrPaths = (),
    fields: str | Sequence[str] = (),
    config: StrPath | None = None,
) -> Verification:
    """Compare each tokenizer with its reference library now, whatever was proved before."""
    settings = read_config(config)
    texts = [example.text for example in settings.example]
    texts += corpus_texts(as_paths(corpus), as_names(fields))
    found = find_sources(sources, settings)
    outcomes = {
        source.id: _outcome(source, started, texts)
        for source, started in zip(found, start_jobs(found, refresh=False), strict=True)
    }
    statuses = {outcome["status"] for outcome in outcomes.values()}
    return {"passed": statuses - {"skipped"} == {"passed"}, "tokenizers": outcomes}


def _outcome(source: Source, started: AsyncResult[ExportJob], texts: Sequence[str]) -> Outcome:
    try:
        job = started.get()
        exported = job.export()
        if header := job.origin.gguf:
            cases = check_gguf(exported.tokenizer(), header, texts)
            return {"status": "passed", "message": f"has the ids of {PROGRAM} on {cases:,} texts"}
        cases = job.prove(exported, texts)["cases"]
    except NoProgramError as error:
        return {"status": "skipped", "message": str(error)}
    except TokplayError as error:
        is_skipped = source.optional and isinstance(error, SourceUnavailableError)
        return {"status": "skipped" if is_skipped else "failed", "message": str(error)}
    reference = "{library} {version}".format_map(exported.info["reference"])
    return {"status": "passed", "message": f"equals {reference} on {cases:,} texts"}
