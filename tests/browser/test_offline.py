"""The service worker, with the server really stopped, and across redeploys."""

import json
import os
import shutil
import time
from collections import Counter
from threading import Event

import pytest
from playwright.sync_api import expect
from tokenizers import Tokenizer
from transformers import AutoTokenizer

from tests.support.browser import TIMEOUT_MS, open_site, wait_until_live
from tests.support.sites import build, read_folder, read_manifest
from tests.support.vocabularies import family_folder
from tokplay.support.assets import asset_dir

TEXT = "No network: ಕನ್ನಡ"
MESSAGES = [{"role": "user", "content": TEXT}]
KANNADA = asset_dir("data") / "kn_bpe_8000.json"
NO_SERVER = r"ERR_(CONNECTION_REFUSED|FAILED)"
UPDATE = """async () => {
  const registration = await navigator.serviceWorker.getRegistration();
  await registration.update();
  const worker = registration.installing;
  while (!["activated", "redundant"].includes(worker.state)) {
    await new Promise((resolve) => worker.addEventListener("statechange", resolve));
  }
  return worker.state;
}"""


def build_version(folder, title, *sources):
    folder.mkdir(exist_ok=True)
    (folder / "extra.css").write_text(f':root {{ --version: "{title}"; }}')
    config = f'title = "{title}"\ntools = ["tokenize", "chat"]\nextra_css = ["extra.css"]'
    return build(folder, *sources, config=config, verify=False)


@pytest.fixture(scope="module")
def first_version(tmp_path_factory):
    return build_version(tmp_path_factory.mktemp("first"), "First", "kannada", "smollm2")


@pytest.fixture(scope="module")
def second_version(tmp_path_factory):
    """Another style sheet, another tokenizer under an old id, and one more tokenizer."""
    sources = ("kannada", "smollm2=bert", "t5")
    return build_version(tmp_path_factory.mktemp("second"), "Second", *sources)


@pytest.fixture
def page(new_page):
    return new_page(service_workers="allow")


@pytest.fixture
def server(serve, first_version):
    return serve(first_version)


def save_button(page):
    return page.get_by_role("button", name="Save for offline")


def visit(page, url):
    """Open the site, and stay until the service worker has what this visit used."""
    open_site(page, url)
    expect(save_button(page)).to_be_enabled()


def reload(page):
    page.reload()
    wait_until_live(page)


def save_everything(page):
    save_button(page).click()
    expect(page.locator(".offline-status")).to_contain_text("Ready offline")


def redeploy(server, folder):
    # Files built seconds apart could otherwise pass for unmodified, or for older.
    fresh = folder.with_name(f"deployed-{server.port}")
    shutil.copytree(folder, fresh)
    for path in fresh.rglob("*"):
        os.utime(path, (time.time() + 5,) * 2)
    server.mounts = dict.fromkeys(server.mounts, fresh)


def shown_version(page):
    """What the page and its hashed style sheet each take the version to be."""
    style = page.evaluate("getComputedStyle(document.body).getPropertyValue('--version')")
    return {page.title(), json.loads(style)}


def cache_names(page):
    return set(page.evaluate("caches.keys()"))


def until(condition):
    deadline = time.monotonic() + TIMEOUT_MS / 1000
    while not condition():
        assert time.monotonic() < deadline, "It never came true."
        time.sleep(0.1)


def ids(page, tokenizer):
    return page.evaluate("args => tokplay.encode(...args)", [tokenizer, TEXT])["ids"]


def test_one_visit_is_enough_and_downloads_nothing_twice(page, server, first_version, watch):
    # As on a busy machine: the runtime has arrived before the rest of the page.
    server.faults["/shell/shell.js"] = arrives = Event()
    page.goto(server.url, wait_until="commit")
    wait_until_live(page)
    arrives.set()
    expect(save_button(page)).to_be_enabled()
    sent = Counter(path for path, status in server.requests if status == 200)
    assert [path for path, times in sent.items() if times > 1] == []
    assert not [path for path in sent if "smollm2" in path or "jinja" in path]
    paths = [path for path, _ in server.requests]
    boot = [n for n, path in enumerate(paths) if path.endswith((".wasm", ".zip", ".json"))]
    assert paths.index("/some/project/sw.js") > max(boot)

    server.stop()
    reload(page)
    page.fill("#text", TEXT)
    expected = Tokenizer.from_file(str(KANNADA)).encode(TEXT).ids
    expect(page.locator("[data-stat=tokens]")).to_have_text(str(len(expected)))
    assert ids(page, "kannada") == expected

    watch.expect(NO_SERVER)
    unsaved = page.evaluate("tokplay.count('smollm2', '').catch((error) => error.message)")
    assert "Could not download smollm2" in unsaved
    expect(page.locator("#status-label")).to_have_text("Ready")
    assert ids(page, "kannada") == expected

    save_button(page).click()
    expect(page.locator(".offline-status")).to_contain_text("Not saved: the connection failed")
    server.start()
    save_everything(page)


def test_save_for_offline_keeps_every_tokenizer_and_tool(page, server, first_version):
    visit(page, server.url)
    manifest = read_manifest(first_version)
    missing = manifest["tokenizers"][1]["file"]["bytes"] + manifest["runtime"]["jinja"]["bytes"]
    expect(save_button(page)).to_have_text(f"Save for offline ({missing / 1e6:.1f} MB)")

    server.faults["smollm2."] = "corrupt"
    save_button(page).click()
    expect(page.locator(".offline-status")).to_contain_text("smollm2.json is missing or damaged")
    server.faults.clear()
    save_everything(page)

    server.stop()
    open_site(page, f"{server.url}index.html?from=home-screen#tokenizer=smollm2")
    reference = AutoTokenizer.from_pretrained(family_folder("smollm2"))
    prompt = reference.apply_chat_template(MESSAGES, add_generation_prompt=True, tokenize=False)
    assert page.evaluate("m => tokplay.chat('smollm2', m)", MESSAGES)["text"] == prompt
    files = set(read_folder(first_version)) - {"sw.js", ".nojekyll", ".tokplay", ".gitattributes"}
    fetch_all = "paths => Promise.all(paths.map(async (path) => (await fetch(path)).status))"
    assert set(page.evaluate(fetch_all, sorted(files))) == {200}
    expect(page.locator(".offline-status")).to_contain_text("Ready offline")
    app = page.evaluate("fetch(document.querySelector('[rel=manifest]').href).then(r => r.json())")
    assert (app["name"], app["start_url"]) == ("First", "./")


def test_a_redeploy_arrives_whole_and_spares_other_sites(page, server, second_version):
    server.mounts["/some/project/nested/"] = server.mounts["/some/project/"]
    visit(page, f"{server.url}nested/")
    page.evaluate("caches.open('not ours')")
    until(lambda: len(cache_names(page)) == 2)
    others = cache_names(page)
    visit(page, server.url)
    save_everything(page)
    old = cache_names(page) - others

    redeploy(server, second_version)
    server.requests.clear()
    reload(page)
    assert shown_version(page) == {"Second"}
    until(lambda: not old & cache_names(page))
    assert others < cache_names(page)
    expect(page.locator(".offline-status")).to_contain_text("Ready offline")
    assert not [path for path, _ in server.requests if path.endswith(".wasm")]

    server.stop()
    reload(page)
    assert shown_version(page) == {"Second"}
    for tokenizer, family in (("smollm2", "bert"), ("t5", "t5")):
        reference = AutoTokenizer.from_pretrained(family_folder(family))
        assert ids(page, tokenizer) == reference.encode(TEXT)


@pytest.mark.exhaustive
def test_an_open_tab_keeps_its_version_and_a_broken_redeploy_changes_nothing(
    page, server, second_version
):
    visit(page, server.url)
    save_everything(page)

    redeploy(server, second_version)
    server.faults["extra-1."] = "corrupt"
    assert page.evaluate(UPDATE) == "redundant"
    server.stop()
    reload(page)
    assert shown_version(page) == {"First"}

    expect(page.locator(".offline-status")).to_contain_text("Ready offline")
    server.faults.clear()
    server.start()
    assert page.evaluate(UPDATE) == "activated"
    assert ids(page, "smollm2") == AutoTokenizer.from_pretrained(family_folder("smollm2")).encode(
        TEXT
    )


@pytest.mark.parametrize("new_worker", [False, True])
def test_saving_in_a_tab_from_before_a_redeploy_asks_for_a_reload(
    page, server, second_version, new_worker
):
    visit(page, server.url)
    redeploy(server, second_version)
    if new_worker:
        assert page.evaluate(UPDATE) == "activated"
    save_button(page).click()
    expect(page.locator(".offline-status")).to_contain_text("has been updated. Reload")
    expect(save_button(page)).to_be_hidden()


def test_without_storage_the_page_works_and_says_why_it_cannot_be_saved(page, server):
    page.add_init_script("delete Navigator.prototype.serviceWorker; delete window.caches;")
    open_site(page, server.url)
    expect(page.locator(".offline-status")).to_contain_text("needs https")
    expect(save_button(page)).to_be_hidden()
    assert ids(page, "kannada") == Tokenizer.from_file(str(KANNADA)).encode(TEXT).ids
