"""Share links, and what a reload keeps."""

import base64
import json
import random
import zlib
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from tests.support.browser import open_site
from tests.support.screen import (
    drawn_ids,
    expect_counts,
    follow_link,
    open_options,
    pick_tokenizer,
    reference,
    with_module,
)
from tests.support.visitor import share
from tests.support.vocabularies import udhr


def pack(data):
    return base64.urlsafe_b64encode(zlib.compress(data)).decode().rstrip("=")


def test_a_short_link_is_readable_and_holds_no_other_tab(screen):
    others = {"batch.text": "Typed in another tab"}
    follow_link(screen, text="a+b & #c=d%", view="ids", **others, **{"tokenize.limit": 3})
    link = urlsplit(share(screen))
    assert not link.query
    assert dict(parse_qsl(link.fragment)) == {
        "tokenizer": "gpt2",
        "tool": "tokenize",
        "view": "ids",
        "tokenize.limit": "3",
        "text": "a+b & #c=d%",
    }


def test_a_long_link_is_compressed_and_restores_the_screen_as_does_a_reload(screen, page, site):
    text = udhr("kan")[:600]
    pick_tokenizer(screen, "bert")
    screen.fill("#text", text)
    screen.get_by_role("radio", name="Pieces").check()
    open_options(screen)
    screen.click("#limit-fold summary")
    screen.get_by_role("checkbox", name="Add special tokens").uncheck()
    screen.get_by_role("spinbutton", name="Token limit").fill("12")
    link = share(screen)
    assert len(link) < len(text.encode())

    def expect_restored(text):
        ids = reference("bert").encode(text, add_special_tokens=False)
        expect_counts(page, len(ids), len(text))
        expect(page.locator("#text")).to_have_value(text)
        expect(page.get_by_role("radio", name="Pieces")).to_be_checked()
        expect(page.get_by_role("spinbutton", name="Token limit")).to_have_value("12")

    requests = len(site.server.requests)
    open_site(page, link)
    expect_restored(text)
    assert not [path for path, _ in site.server.requests[requests:] if "tokenizers/gpt2" in path]
    page.fill("#text", "Typed after the link")
    page.reload()
    expect_restored("Typed after the link")


def test_blocked_storage_and_clipboard_are_survived(page, site):
    page.add_init_script(
        """for (const name of ["localStorage", "sessionStorage"]) {
          Object.defineProperty(window, name, { get() { throw new DOMException("Blocked"); } });
        }
        navigator.clipboard.writeText = () => Promise.reject(new Error());
        document.execCommand = () => false;"""
    )
    open_site(page, site.url)
    page.fill("#text", "Still works")
    page.click("#theme")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    page.click("#share")
    expect(page.locator("#page-feedback")).to_contain_text("address bar")
    page.reload()
    expect_counts(page, len(reference("gpt2").encode("Still works")), 11)


def test_values_that_do_not_fit_give_way_to_the_defaults(screen):
    values = {"tokenizer": "<i>x", "view": "?", "tool": "constructor", "tokenize.limit": "1e999"}
    follow_link(screen, text="Hello", whitespace="perhaps", **values)
    expect(screen.locator("#page-feedback")).to_contain_text("no tokenizer “<i>x”")
    expect(screen.get_by_role("radio", name="Text")).to_be_checked()
    assert drawn_ids(screen) == reference("gpt2").encode("Hello")
    pick_tokenizer(screen, "bert")
    expect(screen.locator("#page-feedback")).to_be_empty()


def test_a_links_text_fills_the_batch_unless_it_was_shared_with_its_own(screen):
    box = screen.locator("#panel-batch").get_by_role("textbox").first
    screen.get_by_role("tab", name="Batch").click()
    example = box.input_value()
    shared = urlsplit(share(screen)).fragment
    follow_link(screen, tool="batch", text="one\ntwo")
    expect(box).to_have_value("one\ntwo")
    follow_link(screen, **dict(parse_qsl(shared)))
    expect(box).to_have_value(example)


@pytest.mark.parametrize(
    ("packed", "message"),
    [
        (pack(json.dumps({"text": "a" * 30_000_000}).encode()), "unpacks to more than 4 MB"),
        (pack(b'{"text": "cut off in the mail"}')[:-8], "damaged or cut off"),
    ],
    ids=["bomb", "cut"],
)
def test_a_bad_link_is_refused_and_the_text_kept(screen, packed, message):
    follow_link(screen, text="mine")
    follow_link(screen, z=packed)
    expect(screen.get_by_role("alert")).to_contain_text(message)
    expect(screen.locator("#text")).to_have_value("mine")


def test_fuzzed_links_give_their_values_or_our_error(screen):
    rng = random.Random(0)
    alphabet = '.*-_ab z=&#%+?/\r\n\0"\\ಕ್🙂\ufeff\u2028'
    values = [
        {
            key: "".join(rng.choices(alphabet, k=rng.choice([0, 3, 30, 900])))
            for key in rng.sample(["text", "tool", "a.b", "constructor"], 2)
        }
        for _ in range(100)
    ]
    junk = ["".join(rng.choices(alphabet, k=12)) for _ in range(100)]
    junk += [f"z={pack(text)}" for text in (b"null", b"[]", b'"a"', b'{"text": 1}', b"[" * 99999)]
    for one in values:
        packed, at = pack(json.dumps(one).encode()), rng.randrange(20)
        junk.append(f"z={packed[:at]}{rng.choice('A_=%é')}{packed[at + rng.choice([1, 9]) :]}")
    returned, outcomes = with_module(
        screen,
        "shell/link.js",
        """async ({ readFragment, writeFragment }, [values, junk]) => {
          // Chat and mail programs leave out punctuation at the end.
          const sent = (fragment) => fragment.replace(/[^A-Za-z0-9]+$/, "");
          const viaUrl = async (one) =>
            new URL(`#${sent(await writeFragment(one))}`, location).hash;
          const outcome = (fragment) => readFragment(fragment).then(
            (read) => Object.values(read).every((value) => typeof value === "string") && "strings",
            (error) => error.message.split(".")[0],
          );
          return [
            JSON.stringify(await Promise.all(values.map((one) => viaUrl(one).then(readFragment)))),
            await Promise.all(junk.map(outcome)),
          ];
        }""",
        [values, junk],
    )
    assert json.loads(returned) == values
    assert set(outcomes) == {"strings", "This link is damaged or cut off"}


def test_a_text_too_long_for_a_link_is_refused(screen):
    message = with_module(
        screen,
        "shell/link.js",
        "({ writeFragment }) => writeFragment({ text: 'a'.repeat(5e6) }).catch((e) => e.message)",
    )
    assert "too long for a link" in message
