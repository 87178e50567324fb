"""A link shows what its sender saw, or names what is missing and answers nothing."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.support.browser import open_site, wait_until_live
from tests.support.samples import small_bpe
from tests.support.screen import (
    axe_violations,
    expect_counts,
    expect_tokenizer,
    follow_link,
    pick_tokenizer,
    reference,
    upload,
)
from tests.support.tabs import open_tool
from tests.support.visitor import drop_files, go_to, settle, share

ABSENT = "own-0123456789abcdef"


def test_an_own_tokenizer_in_compare_is_named_to_both_people(new_page, site):
    file = ("mine.json", small_bpe().to_str().encode())
    sender = open_site(new_page(), f"{site.url}#tool=compare&text=hi+there&compare.with=")
    drop_files(sender, "#text", file)
    expect_tokenizer(sender, "mine.json")
    pick_tokenizer(sender, "gpt2")
    expect(sender.get_by_role("checkbox", name="mine.json")).to_be_checked()
    expect(sender.locator(".lane")).to_have_count(2)
    seen = settle(sender).locator(".counts").text_content()
    link = share(sender)
    expect(sender.locator("#page-feedback")).to_contain_text("not hold the tokenizer “mine.json”")

    colleague = open_site(new_page(), link)
    for _ in ("opened", "reloaded"):
        expect(colleague.locator("#missing")).to_contain_text("the tokenizer “mine.json”")
        expect(colleague.locator("#panel-compare")).to_be_hidden()
        colleague.fill("#text", "edited")
        colleague.fill("#text", "hi there")
        colleague.reload()
        wait_until_live(colleague)
    drop_files(colleague, "#text", file)
    expect(colleague.locator(".counts")).to_have_text(seen)
    expect_tokenizer(colleague, "GPT-2")
    expect(colleague.locator("#missing")).to_be_hidden()


def test_nothing_stands_in_for_the_chosen_tokenizer_unasked(screen):
    follow_link(screen, tokenizer=ABSENT, text="Hello", names=f'{{"{ABSENT}": "<b>Mine"}}')
    card = screen.locator("#missing")
    expect(card).to_contain_text("the tokenizer “<b>Mine”")
    expect(screen.locator("[data-stat=tokens]")).to_be_hidden()
    assert not axe_violations(screen)
    go_to(screen, urlsplit(share(screen)).fragment)
    expect(card).to_contain_text("“<b>Mine”")
    card.get_by_role("button", name="Use GPT-2 instead").click()
    expect_counts(screen, len(reference("gpt2").encode("Hello")), 5)
    assert "own-" not in share(screen)


@pytest.mark.parametrize("key", ["compare.old", "compare.new", "dataset.with"])
def test_any_setting_that_names_an_absent_tokenizer_holds_up_only_its_tab(screen, key):
    tool = key.split(".")[0]
    follow_link(screen, tool=tool, names="damaged", **{key: ABSENT})
    expect(screen.locator("#missing")).to_contain_text("an added tokenizer")
    screen.click("#tab-decode")
    expect(screen.locator("#missing")).to_be_hidden()
    screen.click(f"#tab-{tool}")
    screen.get_by_role("button", name="Continue without it").click()
    settle(screen)


def test_a_tokenizer_that_the_site_lacks_is_named(screen):
    panel = open_tool(screen, "compare", **{"compare.with": "bert,gone"})
    expect(panel).to_contain_text("Not on this site, and left out: gone")


@pytest.mark.parametrize("tool", ["dataset", "languages", "train"])
def test_an_opened_file_is_named_to_both_people(screen, tool):
    panel = open_tool(screen, tool)
    drop_files(screen, "footer", ("corpus.txt", b"Secret words"))
    expect(panel).to_contain_text("corpus.txt")
    link = share(screen)
    expect(screen.locator("#page-feedback")).to_contain_text("not hold the file “corpus.txt”")
    assert "Secret" not in link

    go_to(screen, urlsplit(link).fragment)
    expect(screen.locator("#missing")).to_contain_text("the file “corpus.txt”")
    expect(panel).to_be_hidden()
    screen.get_by_label("Open the file…").set_input_files(upload("copy.txt", b"Secret words"))
    expect(settle(screen)).to_contain_text("copy.txt")


def test_a_text_that_a_tab_reads_from_another_is_named_and_not_shared(screen):
    open_tool(screen, "dataset", **{"chat.template": "Secret"})
    link = share(screen)
    expect(screen.locator("#page-feedback")).to_contain_text("edited chat template")
    assert "Secret" not in link
    go_to(screen, urlsplit(link).fragment)
    expect(screen.locator("#missing")).to_contain_text("edited chat template")
