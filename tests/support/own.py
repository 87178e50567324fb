"""Give the page a tokenizer of the visitor's own."""

from playwright.sync_api import expect

from tests.support.screen import open_own_dialog


def add_to_page(page, folder):
    open_own_dialog(page)
    page.set_input_files("#own-files", sorted(folder.iterdir()))
    expect(page.locator("#own")).to_be_hidden()
