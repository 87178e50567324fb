"""A slice of each family inside Pyodide, through `window.tokplay`, against its reference."""

import json

import pytest

from tests.support.batches import check_batches_in_browser
from tests.support.browser import open_site
from tests.support.families import NAMES, TWINS, export_job, family_table, reference_answers
from tests.support.server import StaticServer
from tokplay.config import Config
from tokplay.site.build import build_site

# The smallest comes first, since the page opens on it.
SHOWN = sorted(set(NAMES) - TWINS, key=lambda name: (name != "kannada", name))

RUN_CHAT = "([id, { messages, options }]) => tokplay.chat(id, messages, options)"
RUN_CASES = """async ([id, cases]) => {
  const results = [];
  for (const { text, ids } of JSON.parse(cases)) {
    const decoded = [];
    for (const skipSpecialTokens of [false, true]) {
      decoded.push(await tokplay.decode(id, ids, { skipSpecialTokens }));
    }
    results.push({ text, ...(await tokplay.encode(id, text)), decoded });
  }
  return JSON.stringify(results);
}"""


@pytest.fixture(scope="module")
def family_page(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("families") / "site"
    sources = [export_job(**family_table(name)).source for name in SHOWN]
    build_site(sources, Config(), output=folder, verify=False)
    with StaticServer(folder) as server, browser.new_context(service_workers="block") as context:
        yield open_site(context.new_page(), server.url)


@pytest.mark.parametrize("name", SHOWN)
def test_family_in_the_browser(family_page, name):
    answers = reference_answers(export_job(**family_table(name)))
    # As JSON, because Playwright is slow to carry long arrays.
    found = json.loads(family_page.evaluate(RUN_CASES, [name, json.dumps(answers["cases"])]))
    for result, expected in zip(found, answers["cases"], strict=True):
        assert result == expected
    for case in answers["chats"]:
        chat = family_page.evaluate(RUN_CHAT, [name, case])
        # Not every template reads all the tools and variables that the cases give.
        assert all("This template does not" in each for each in chat.pop("warnings", []))
        assert chat == case["expected"]
    check_batches_in_browser(family_page, name, answers["batches"])
