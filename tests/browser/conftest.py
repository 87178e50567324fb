"""Real sites in real Chromium. A console error or a request to another origin fails the test."""

import json
import os
from contextlib import ExitStack

import pytest
from filelock import FileLock
from playwright.sync_api import expect, sync_playwright

from tests.support.browser import TIMEOUT_MS, Watch, chromium_options, open_site
from tests.support.server import StaticServer
from tests.support.sites import Site, build
from tests.support.vocabularies import ranks_file

SHARED_SOURCES = ("gpt2", "bert", "t5", "smollm2", "florence-2", "kannada", "o200k", "qwen-vl")
VIEWPORT = {"width": 1280, "height": 800}

expect.set_options(timeout=TIMEOUT_MS / 2)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """One site for all tests and all xdist workers. Leave its files and its server as they are."""
    base = tmp_path_factory.getbasetemp()
    shared = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "shared-site"
    config = f"""
        [[tokenizer]]
        id = "qwen-vl"
        source = {json.dumps(str(ranks_file("qwen-vl")))}
        preset = "qwen-vl"
    """
    with FileLock(shared.with_suffix(".lock")):
        if not (shared / "site").exists():
            build(shared, *SHARED_SOURCES, config=config)
    with StaticServer(shared / "site") as server:
        yield Site(shared / "site", server)


@pytest.fixture
def serve():
    """Serve a folder on a server of the test's own, which it may stop or give faults."""
    with ExitStack() as servers:
        yield lambda folder, **options: servers.enter_context(StaticServer(folder, **options))


@pytest.fixture
def make_site(tmp_path_factory, serve):
    def make(*sources, **options):
        folder = build(tmp_path_factory.mktemp("project"), *sources, **options)
        return Site(folder, serve(folder))

    return make


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as driver:
        yield driver


@pytest.fixture(scope="session")
def browser(playwright):
    with playwright.chromium.launch(**chromium_options()) as chromium:
        yield chromium


def watched_context(browser, watch, **options):
    context = browser.new_context(**{"viewport": VIEWPORT, **options})
    context.set_default_timeout(TIMEOUT_MS)
    if options.get("service_workers") != "allow":
        # Else the worker would answer from its cache, past a test's routes and faults.
        context.add_init_script(
            "try { navigator.serviceWorker.register = () => new Promise(() => {}); } catch {}"
        )
    watch.attach(context)
    return context


@pytest.fixture
def watch():
    watch = Watch()
    yield watch
    watch.check()


@pytest.fixture
def new_page(browser, watch):
    """Open a page in a fresh profile, with Playwright's context options.

    The service worker is held back unless `service_workers="allow"`.
    """
    with ExitStack() as contexts:
        yield lambda **options: contexts.enter_context(
            watched_context(browser, watch, **options)
        ).new_page()


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture(scope="session")
def booted(browser, site):
    watch = Watch()
    with watched_context(browser, watch) as context:
        yield open_site(context.new_page(), site.url), watch


@pytest.fixture
def live_page(booted):
    """The shared site with Python already running, in whatever state the last test left it."""
    page, watch = booted
    yield page
    watch.check()
