"""The rules for drawing tokens, and the list that draws only what is in view."""

import random
import re
import sys
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from scripts.write_viramas import TABLE, table_source
from tests.support.codecs import load_codec
from tests.support.screen import drawn_ids, expect_counts, follow_link, reference, with_module
from tests.support.texts import reported_inputs
from tokplay.site.prerender import Prerendered

SHAPED = ["ಸ್ವಾತಂತ್ರ್ಯೋತ್ಸವ ಲಕ್ಷ್ಮಿ", "क्षत्रिय हिन्दी", "السلام عليكم", "👨‍👩‍👧‍👦🇮🇳🇯🇵👋🏽", "น้ำ 한국어"]
SPANS = """all => all.map((span) => ({
  text: span.textContent,
  ids: [span, ...span.children].filter((e) => e.dataset.id).map((e) => +e.dataset.id),
  classes: span.className.replace(/tint-\\d/, "tint"),
  label: span.dataset.label ?? "",
}))"""


def tints(page):
    return page.locator("#tokens .token").evaluate_all(
        "all => all.map((token) => getComputedStyle(token).backgroundColor)"
    )


def luminance(colour):
    channels = [int(part) / 255 for part in re.findall(r"\d+", colour)]
    red, green, blue = (
        c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@pytest.mark.parametrize("text", SHAPED)
def test_tokens_do_not_change_how_text_is_shaped(screen, text):
    follow_link(screen, text=text)
    expect_counts(screen, len(reference("gpt2").encode(text)), len(text))
    drawn, plain, narrowest = screen.locator("#tokens .block").evaluate(
        """(block) => {
          const width = (node) => {
            const range = new Range();
            range.selectNodeContents(node);
            return range.getBoundingClientRect().width;
          };
          const plain = block.cloneNode();
          plain.textContent = block.textContent;
          block.after(plain);
          const tokens = [...block.querySelectorAll(".token")];
          const widths = [width(block), width(plain), Math.min(...tokens.map(width))];
          plain.remove();
          return widths;
        }"""
    )
    assert drawn == pytest.approx(plain, abs=1)
    assert narrowest > 0


def test_tokens_that_share_a_shape_are_drawn_once_with_their_count(screen):
    follow_link(screen, text="ಕ್ಷ್ಮಿ")
    token = screen.locator("#tokens .token")
    expect(token).to_have_text(["ಕ್ಷ್ಮಿ"])
    image = token.evaluate("token => getComputedStyle(token).backgroundImage")
    assert f">{len(reference('gpt2').encode('ಕ್ಷ್ಮಿ'))}<" in image


def test_an_unknown_token_shows_though_it_shares_its_character(screen):
    assert reference("t5").tokenize("☃")[0] == "▁"
    follow_link(screen, tokenizer="t5", text="a ☃")
    expect(screen.locator("#tokens .shared.unknown")).to_have_text("☃")


def test_text_meets_wcag_aa_on_every_tint(screen):
    """axe cannot tell for the tokens that have a background image."""
    follow_link(screen, text="ಕಿಕಿ a b c d e f g")
    for theme in ("dark", "light"):
        screen.emulate_media(color_scheme=theme)
        ink = screen.locator("#tokens .token").first.evaluate("e => getComputedStyle(e).color")
        colours = set(tints(screen))
        assert len(colours) == 7
        for colour in colours:
            darker, lighter = sorted([luminance(ink), luminance(colour)])
            assert (lighter + 0.05) / (darker + 0.05) >= 4.5


def test_neighbours_differ_and_an_edit_keeps_the_other_colours(screen):
    follow_link(screen, text="ಕಿಕಿಕಿ a b c d e f g h")
    before = tints(screen)
    screen.click("#text")
    screen.keyboard.type(" i j")
    # Edits in two places that are answered together count as one, with all that lies between.
    expect(screen.locator("#tokens")).to_contain_text("h i j")
    for _ in " g h i j":
        screen.keyboard.press("ArrowLeft")
    screen.keyboard.type(" x y z")
    text = "ಕಿಕಿಕಿ a b c d e f x y z g h i j"
    expect_counts(screen, len(reference("gpt2").encode(text)), len(text))
    after = tints(screen)
    assert drawn_ids(screen) == reference("gpt2").encode(text)
    assert (after[:9], after[12:14]) == (before[:9], before[9:])
    assert all(left != right for left, right in pairwise(after))


@pytest.mark.parametrize("name", ["gpt2", "t5", "florence-2"])
def test_the_build_draws_what_the_browser_draws(screen, name):
    text = " ".join([*SHAPED, "ශ්‍රී ලංකාවේ ක්ක தமிழ்நாடு ᬓ᭄ᬱ", " a  b\r\n\u200b\x07 لا <mask> e\u0301 "])
    follow_link(screen, tokenizer=name, text=text)
    tokenizer = load_codec(name)
    built = [
        {**vars(span), "classes": re.sub(r"tint-\d", "tint", span.classes)}
        for span in Prerendered(name, tokenizer, text).spans("text")
    ]
    # The decoded text is asked for after the tokens' kinds.
    expect(screen.locator("#decoded")).to_contain_text("<")
    assert screen.locator("#tokens .block > span").evaluate_all(SPANS) == built


def test_any_offsets_draw_each_character_and_each_token_once(screen):
    """Seeded: gaps, overlaps, empty spans, tokens from no text, and spans longer than a block."""
    rng = random.Random(0)
    texts = [text for text in reported_inputs(3000) if text.isprintable()][:40]
    texts += [
        "".join(rng.choices("ab \n🙂ಕ್\u0301\u200d", k=rng.randrange(6000))) for _ in range(30)
    ]
    texts += ["🙂" * 5000, "a" + "\u0301" * 6000, ""]
    cases = []
    for text in texts:
        spans, at = [], 0
        while at <= len(text):
            end = min(len(text), at + rng.choice([0, 1, 1, 2, 5] * 40 + [3000]))
            spans.append((0, 0) if rng.random() < 0.05 else (at, end))
            at = max(at, end + rng.choice([-1, 0, 0, 0, 1]))
        cases.append({"text": text, "spans": " ".join(f"{a} {b}" for a, b in spans)})
    wrong = with_module(
        screen,
        "ui/tokens/layout.js",
        """({ Layout }, cases) => cases.filter(({ text, spans }) => {
          const numbers = spans.split(" ").map(Number);
          const [starts, ends] = [0, 1].map((odd) => numbers.filter((_, at) => at % 2 === odd));
          const ids = starts.map((_, at) => (at >> 1) % 3);
          const layout = new Layout({ text, characters: [...text].length, ids, starts, ends });
          let drawn = "";
          let next = 0;
          for (let block = 0; block < layout.cuts.length - 1; block++) {
            for (const { first, count, from, to, continued } of layout.runs(block)) {
              if (!text.slice(from, to).isWellFormed()) return true;
              drawn += text.slice(from, to);
              if (continued || !count) continue;
              if (first !== next || layout.blockOf(first) !== block) return true;
              next += count;
            }
          }
          return drawn !== text || next !== ids.length;
        }).map(({ text }) => text.slice(0, 40))""",
        cases,
    )
    assert not wrong


def test_a_list_of_uneven_items_scrolls_without_a_jump(screen):
    """In a shadow root, as in an embed. Each step must move the content by just that step."""
    report = with_module(
        screen,
        "ui/virtual-list.js",
        """async ({ VirtualList }) => {
          const host = document.body.appendChild(document.createElement("div"));
          const view = document.createElement("div");
          host.attachShadow({ mode: "open" }).append(view);
          Object.assign(view.style, { maxHeight: "300px", overflow: "auto" });
          const list = new VirtualList(view, (index) => {
            const item = document.createElement("div");
            item.style.height = `${20 + ((index * 7919) % 11) * (index < 50 ? 30 : 3)}px`;
            return item;
          });
          const topOf = (item) => item.getBoundingClientRect().y - view.getBoundingClientRect().y;
          list.show(1_000_000);
          list.reveal(60);
          const jumps = [];
          let most = 0;
          for (const step of [...Array(20).fill(130), ...Array(200).fill(-110)]) {
            const [, item] = list.drawn().findLast(([, item]) => topOf(item) <= 150);
            const before = topOf(item);
            const from = view.scrollTop;
            view.scrollTop += step;
            const moved = view.scrollTop - from;
            view.dispatchEvent(new Event("scroll"));
            const slip = topOf(item) - (before - moved);
            if (Math.abs(slip) > 1.5) jumps.push([from, slip]);
            most = Math.max(most, list.drawn().length);
          }
          const [first, item] = list.drawn()[0];
          const start = [first, topOf(item)];
          list.reveal(999_999);
          const last = list.drawn().at(-1)[0];
          list.show(3);
          const shrunk = list.drawn().map(([index]) => index);
          host.remove();
          return { jumps, few: most < 40, start, last, shrunk };
        }""",
    )
    assert report == {
        "jumps": [],
        "few": True,
        "start": [0, 0],
        "last": 999_999,
        "shrunk": [0, 1, 2],
    }


def test_the_pages_viramas_are_the_cores():
    """A newer Python may know more of them."""
    stored, current = (set(re.findall(r"u\{\w+", it)) for it in (TABLE.read_text(), table_source()))
    assert stored == current or (stored < current and sys.version_info >= (3, 12))
