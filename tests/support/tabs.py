"""Open a tab of the workbench, and wait for its first answer."""

from playwright.sync_api import expect

from tests.support.screen import follow_link


def open_tool(page, tool, **values):
    follow_link(page, tool=tool, **values)
    panel = page.locator(f"#panel-{tool}")
    expect(panel).to_have_attribute("aria-busy", "false")
    return panel
