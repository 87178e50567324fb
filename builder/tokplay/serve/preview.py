"""Serve a site, and build it again whenever one of its inputs changes."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Thread

import watchfiles

from tokplay.config import CONFIG_NAME, load_config
from tokplay.serve.server import SiteServer
from tokplay.site.build import build_site
from tokplay.site.report import print_report
from tokplay.sources import resolve_sources
from tokplay.support.console import say, warn
from tokplay_core.errors import TokplayError


def preview(
    arguments: Sequence[str], config_path: Path | None, *, output: Path, port: int, force: bool
) -> None:
    """Run until interrupted. Only the first build's failure is final."""

    def build() -> None:
        config = load_config(config_path, for_site=True)
        sources = resolve_sources(arguments, config)
        print_report(build_site(sources, config, output=output, force=force))

    inputs = {config_path or Path(CONFIG_NAME)}
    # The port is taken first, so that a busy one is reported before the long build.
    with SiteServer(output, port) as server:
        inputs |= _inputs(arguments, config_path)
        with _until_changed(inputs, output):
            build()
            Thread(target=server.serve_forever, daemon=True).start()
            print(f"Serving at {server.url} (Ctrl+C stops)", flush=True)
        try:
            while True:
                inputs |= _inputs(arguments, config_path)
                with _until_changed(inputs, output):
                    say("A file changed. Rebuilding.")
                    try:
                        build()
                        print(f"Reload {server.url} to see it.", flush=True)
                    except (TokplayError, OSError) as error:
                        warn(f"{error}\nStill serving the last successful build.")
        finally:
            server.shutdown()


def _inputs(arguments: Sequence[str], config_path: Path | None) -> set[Path]:
    """The files and folders that a build reads, as far as a faulty config lets them be known."""
    paths: set[Path] = set()
    with suppress(TokplayError):
        config = load_config(config_path, for_site=True)
        paths.update(config.extra_css, filter(None, [config.templates]))
        for source in resolve_sources(arguments, config):
            paths.update(source.local_paths)
    return paths


@contextmanager
def _until_changed(inputs: set[Path], output: Path) -> Iterator[None]:
    """Run the block, then wait for an input to change. A change during the block counts."""
    paths = {path.resolve() for path in inputs}
    site = output.resolve()

    def matters(name: str | Path) -> bool:
        path = Path(name)
        hidden = path.name.startswith(".") and path not in paths
        return not hidden and not path.is_relative_to(site) and any(map(path.is_relative_to, paths))

    # A file is watched through its folder, since many editors save by replacing the file.
    folders = {path.parent for path in paths}
    folders.update(filter(matters, (folder for path in paths for folder in path.glob("**/"))))
    changes = watchfiles.watch(
        *filter(Path.is_dir, folders),
        watch_filter=lambda _, name: matters(name),
        recursive=False,
        rust_timeout=50,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    next(changes)  # Watching begins with the first step.
    yield
    next(filter(None, changes))
