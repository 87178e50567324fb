"""A build, from sources to a published folder."""

from collections.abc import Sequence
from pathlib import Path

from tokplay.config import Config
from tokplay.exporting import Exported, start_jobs
from tokplay.runtime.prepare import prepare_runtime
from tokplay.site.assembly import assemble
from tokplay.site.output import SiteFolder
from tokplay.site.pages import site_examples
from tokplay.site.report import BuildReport, BuiltTokenizer, size_warnings
from tokplay.sources import Source, SourceUnavailableError
from tokplay.support.console import step, warn
from tokplay_core.errors import TokplayError


def build_site(
    sources: Sequence[Source],
    config: Config,
    *,
    output: Path,
    single_file: bool = False,
    refresh: bool = False,
    verify: bool = True,
    force: bool = False,
) -> BuildReport:
    inputs = [path for source in sources for path in source.local_paths]
    folder = SiteFolder(output, inputs=[*inputs, *config.extra_css], force=force)
    exports, skipped = _export_all(sources, config, verify=verify, refresh=refresh)
    runtime = prepare_runtime()
    with step("Writing the site"):
        files = assemble(config, exports, runtime, single_file=single_file)
        folder.write(files)

    sizes = {path: len(data) for path, data in files.items()}
    for warning in size_warnings(sizes):
        warn(warning)
    return BuildReport(output, sum(sizes.values()), tuple(map(_summary, exports)), skipped)


def _export_all(
    sources: Sequence[Source], config: Config, *, verify: bool, refresh: bool
) -> tuple[list[Exported], dict[str, str]]:
    texts = [example["text"] for example in site_examples(config)]
    exports, skipped = [], {}
    reasons = []
    for source, job in zip(sources, start_jobs(sources, refresh=refresh), strict=True):
        try:
            exports.append(job.get().run(texts, verify=verify))
        except SourceUnavailableError as error:
            if not source.optional:
                raise
            skipped[source.id] = error.brief
            reasons.append(f"  {source.id}: {error}")
    if not exports:
        raise TokplayError("\n".join(["There is no tokenizer to build a site with.", *reasons]))
    return exports, skipped


def _summary(exported: Exported) -> BuiltTokenizer:
    return BuiltTokenizer(
        id=exported.source.id,
        size=len(exported.data),
        vocabulary_size=exported.info["vocabSize"],
        verified_cases=exported.proof["cases"] if exported.proof else None,
        reused=exported.reused,
        is_gguf=exported.is_gguf,
    )
