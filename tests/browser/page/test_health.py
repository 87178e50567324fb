from playwright.sync_api import expect

from tests.support.browser import open_site
from tests.support.own import add_to_page
from tests.support.planted import TEMPLATE, Model, broken_on_purpose
from tests.support.screen import axe_violations, overflows_sideways


def open_health(page):
    page.get_by_role("button", name="Check health").click()
    expect(page.locator("#health [role=status]")).to_contain_text("warning")
    return page.locator("#health")


def test_the_proof_is_about_exactness_and_health_is_apart(screen):
    expect(screen.locator("#proof summary")).to_contain_text("Exact: matches transformers")
    dialog = open_health(screen)
    expect(dialog).to_contain_text("Health of GPT-2")
    expect(dialog).to_contain_text("0 errors, 0 warnings, 1 note")
    screen.keyboard.press("Escape")
    expect(dialog).to_have_count(0)
    expect(screen.get_by_role("button", name="Check health")).to_be_focused()


def test_an_own_tokenizers_findings_open_in_explain_and_chat(page, site, tmp_path):
    open_site(page, site.url)
    page.fill("#text", "My own prompt")
    add_to_page(page, broken_on_purpose().save(tmp_path))
    dialog = open_health(page)
    expect(dialog.locator(".finding > p > code")).to_have_text(
        ["eos-not-in-template", "lossy-round-trip", "unreachable-entries"]
    )
    page.set_viewport_size({"width": 360, "height": 640})
    assert not overflows_sideways(page)
    assert not axe_violations(page)

    dialog.locator(".cases li", has_text="zzqa").get_by_role("button", name="Explain").click()
    expect(page.locator("#panel-explain")).to_be_visible()
    expect(page.locator("#text")).to_have_value("zzqa")
    page.go_back()
    expect(page.locator("#text")).to_have_value("My own prompt")

    open_health(page).get_by_role("button", name="Open in Chat").click()
    expect(page.locator("#panel-chat .tokens").first).to_have_text(
        "<|start|>user\nHi<|end|>\n<|start|>assistant\nHello<|end|>\n"
    )


def test_a_drop_shows_its_broken_tokens_stop_ids_and_changes_of_ids(page, site, tmp_path):
    open_site(page, site.url)
    add_to_page(page, Model().save(tmp_path / "old"))
    model = Model()
    for number in range(8):
        model.add_token(f"Zürich{number}")
    model.generation = {"eos_token_id": model.vocab["<|pad|>"]}
    model.settings["chat_template"] = TEMPLATE.replace(
        "{{ m.content }}", "{% generation %}{{ m.content }} {% endgeneration %}"
    )
    model.merges.clear()
    add_to_page(page, model.save(tmp_path / "new"))
    dialog = open_health(page)
    expect(dialog.locator("[data-severity=error] > p > code")).to_have_text(
        ["stop-token-mismatch", "end-not-trained", "added-token-broken"]
    )
    broken = dialog.locator("[data-code=added-token-broken]")
    expect(broken.locator("li")).to_have_count(5)
    broken.get_by_role("button", name="Show 3 more").click()
    expect(broken.locator("li").last).to_contain_text("Zürich7")
    page.keyboard.press("Escape")

    page.get_by_role("tab", name="Compare").click()
    page.locator(".choice input[value^=own]:not(:checked)").check()
    page.get_by_label("Differences").first.check()
    view = page.locator(".differences")
    own = view.locator("select").first.locator("option[value^=own]")
    view.get_by_label("Old").select_option(own.last.get_attribute("value"))
    view.get_by_label("New").select_option(own.first.get_attribute("value"))
    expect(view.locator(".verdict")).to_contain_text("(changed: merges, chat_template)")
    expect(view.locator(".verdict")).to_have_attribute("data-answer", "no")
    expect(view.locator(".evidence").first).to_contain_text('now gives "H" "e" "l" "l" "o"')
