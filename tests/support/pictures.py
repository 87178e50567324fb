"""Save a picture from the page, and read the file."""

from xml.etree import ElementTree

SVG = "{http://www.w3.org/2000/svg}"


def save_image(page, scope, kind):
    """Press "Save as image" in the locator `scope`, then "PNG" or "SVG". Gives the download."""
    scope.get_by_role("button", name="Save as image").click()
    with page.expect_download() as download:
        scope.get_by_role("button", name=kind, exact=True).click()
    return download.value


def saved_svg(page, scope):
    return ElementTree.parse(save_image(page, scope, "SVG").path()).getroot()


def words_of(svg):
    """The caption, then each word that is drawn."""
    return [text.text for text in svg.iter(f"{SVG}text")]
