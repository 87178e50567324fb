import pytest

from tests.support.screen import follow_link


@pytest.fixture
def screen(live_page, site):
    """The shared running page, as a new visitor finds it."""
    size = live_page.viewport_size
    # A link resets only the tabs that it has a key of.
    every_tab = {f"{tool}.reset": "" for tool in site.manifest["tools"]}
    follow_link(live_page, **every_tab)
    yield live_page
    live_page.keyboard.press("Escape")
    live_page.mouse.move(0, 0)
    live_page.set_viewport_size(size)
    follow_link(live_page)
