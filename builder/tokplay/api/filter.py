"""`tokplay.filter`"""

import os
from typing import Unpack

from tokplay.api.arguments import StrPath, StrPaths
from tokplay.api.count import CountJob, CountOptions
from tokplay.corpus.filtering import RowsOutput, formats_by_split, rereadable
from tokplay.support.console import say, step, warn
from tokplay_core.datasets.counting import Depth
from tokplay_core.datasets.results import Filtered
from tokplay_core.errors import TokplayError
from tokplay_core.spelling import plural


def filter(
    source: StrPath,
    paths: StrPaths,
    output: StrPath,
    *,
    rejected: StrPath | None = None,
    **options: Unpack[CountOptions],
) -> Filtered:
    """Write the rows that have no problem to `output`, unchanged, and the rest to `rejected`."""
    named = [os.path.realpath(it) for it in (output, rejected, options.get("rows")) if it]
    if len(set(named)) < len(named):
        raise TokplayError("Give -o, --rejected and --rows a different file each.")
    job = CountJob(source, paths, options)
    with rereadable(job.inputs) as inputs:
        formats = formats_by_split(inputs, job.choices)

        def rows_output(path: StrPath, option: str) -> RowsOutput:
            force = options.get("force", False)
            return RowsOutput(os.fspath(path), option, formats, inputs=job.protected, force=force)

        for_kept = rows_output(output, "-o")
        for_rest = rows_output(rejected, "--rejected") if rejected else None
        result, tally = job.run(Depth.MASKS, inputs)
        clean = tally.clean_rows(options.get("limit"))
        if lost := for_kept.lost_picture(tally, clean):
            raise TokplayError(lost)
        with step("Writing the rows"):
            if for_rest:
                rest = bytes(not is_clean for is_clean in clean)
                if lost := for_rest.lost_picture(tally, rest):
                    warn(lost)
                for_rest.write(tally, rest)
            for_kept.write(tally, clean)

    for name, summary in result["tokenizers"].items():
        for code, rows in summary["problems"].items():
            say(f"Dropped as {code} with {name}: {plural(rows, 'row')}.")
        if not summary["limit"]:
            warn(f"{name} states no limit, so no row is too long. Give one with --limit.")
    kept = sum(clean)
    return {"kept": kept, "dropped": len(clean) - kept}
