"""`tokplay.build`"""

from pathlib import Path

from tokplay.api.arguments import StrPath, StrPaths, find_sources, read_config
from tokplay.site.build import build_site
from tokplay.site.report import BuildReport
from tokplay.support.console import warn


def build(
    sources: StrPaths = (),
    output: StrPath = "site",
    *,
    config: StrPath | None = None,
    single_file: bool = False,
    refresh: bool = False,
    verify: bool = True,
    force: bool = False,
) -> Path:
    """Do what `tokplay build` does, and return the site's folder."""
    report = build_with_report(
        sources,
        output,
        config,
        single_file=single_file,
        refresh=refresh,
        verify=verify,
        force=force,
    )
    for name, reason in report.skipped.items():
        warn(f"{name} was skipped. {reason}")
    return Path(output)


def build_with_report(
    sources: StrPaths, output: StrPath, config: StrPath | None, **options: bool
) -> BuildReport:
    settings = read_config(config, for_site=True)
    return build_site(find_sources(sources, settings), settings, output=Path(output), **options)
