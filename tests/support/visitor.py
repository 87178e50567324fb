"""What a visitor does to the page as a whole: links, pastes, drops and waiting."""

from playwright.sync_api import expect

from tests.support.screen import clipboard

_DROP = """(element, files) => {
  const dataTransfer = new DataTransfer();
  for (const [name, bytes] of files)
    dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  element.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def go_to(page, fragment):
    """Paste a link over the running page's address."""
    page.evaluate("fragment => { location.hash = fragment }", fragment)


def share(page):
    page.locator("#share").evaluate("button => delete button.dataset.flash")
    page.click("#share")
    expect(page.locator("#share")).to_have_attribute("data-flash", "Copied")
    return clipboard(page)


def paste(box, text):
    """Replace all of a box's text through the real clipboard."""
    box.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    box.evaluate("(_, text) => navigator.clipboard.writeText(text)", text)
    box.press("ControlOrMeta+a")
    box.press("ControlOrMeta+v")


def drop_files(page, selector, *files):
    """Each file is a name and its bytes."""
    page.locator(selector).evaluate(_DROP, [[name, list(data)] for name, data in files])


def drop_from_disk(page, selector, *paths):
    """A real drop of files or folders, which only Chromium's own protocol can make."""
    box = page.locator(selector).bounding_box()
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    session = page.context.new_cdp_session(page)
    for kind in ("dragEnter", "dragOver", "drop"):
        event = {"type": kind, "x": box["x"] + 9, "y": box["y"] + 9, "data": data}
        session.send("Input.dispatchDragEvent", event)
    session.detach()


def settle(page):
    """Wait until the chosen tab shows, with all its answers."""
    tab = page.get_by_role("tab", selected=True, include_hidden=True)
    panel = page.locator(f"#{tab.get_attribute('aria-controls')}")
    expect(panel).to_be_visible()
    expect(panel).to_have_attribute("aria-busy", "false")
    return panel
