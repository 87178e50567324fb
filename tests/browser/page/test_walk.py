"""A seeded random walk over every tab. After each step, no work is lost and no result is stale."""

import json
import random
import re
from dataclasses import dataclass, field, replace
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
from playwright.sync_api import expect

from tests.support.browser import open_site, wait_until_live
from tests.support.screen import expect_tokenizer, open_options, pick_tokenizer, reference
from tests.support.visitor import drop_files, go_to, paste, settle, share

TOKENIZERS = ("gpt2", "bert", "smollm2")
WORDS = ("Hello world", "ಕನ್ನಡ ಭಾಷೆ 🙂", "one two three four five six", "unbelievably naïve, 12345")
CHATS = [[{"role": "user", "content": words}] for words in WORDS]
TOOLS = [{"type": "function", "function": {"name": "add"}}]
# By the key that holds it in a link.
TEXTS = {
    "text": WORDS,
    "batch.text": (*WORDS[:2], "\n".join(WORDS)),
    "decode.ids": ("[1100, 2200]", "3000 4000 5000", "tensor([[7000, 8000], [9000, 1500]])"),
    "chat.messages": (*map(json.dumps, CHATS), json.dumps({"messages": CHATS[0], "tools": TOOLS})),
}
KEYS = {
    **dict.fromkeys(("tokenize", "compare", "explain"), "text"),
    **{key.split(".")[0]: key for key in TEXTS if "." in key},
}
# The key and the box of a tab's second text.
SECONDS = {
    "tokenize": ("tokenize.textPair", "#text-pair"),
    "batch": ("batch.second", "#panel-batch textarea.second"),
}
ABSENT = "own-0123456789abcdef"
FIGURES = ".counters dd:visible, .counts td.number:visible"
# Requests to Python wait while `held` is a list, as they do behind a slow download.
HOLD = """{
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (...args) {
    if (window.held) window.held.push(() => post.apply(this, args));
    else post.apply(this, args);
  };
}"""
RELEASE = "() => { const all = held; held = null; for (const send of all) send(); }"


@dataclass(frozen=True)
class Screen:
    """What the page should hold. A tab that is not in `work` has an example."""

    tool: str = "tokenize"
    tokenizer: str = "gpt2"
    work: dict = field(default_factory=dict)

    @property
    def key(self):
        return KEYS.get(self.tool)

    @property
    def text(self):
        return self.work.get(self.key)

    @property
    def second(self):
        return self.work.get(SECONDS[self.tool][0]) if self.tool in SECONDS else None

    def having(self, text):
        return replace(self, work={**self.work, self.key: text})

    def having_second(self, text):
        keys = SECONDS.get(self.tool, ())[:1]
        return replace(self, work={**self.work, **dict.fromkeys(keys, text)})

    def having_only(self, text):
        return self.having(text).having_second(None)


class Walk:
    """A visitor, and a model of what the page should remember."""

    def __init__(self, page, site, seed):
        self.page = page
        self.random = random.Random(seed)
        self.tools = site.manifest["tools"]
        self.names = {entry["id"]: entry["name"] for entry in site.manifest["tokenizers"]}
        self.now = Screen()
        self.undoable, self.behind, self.ahead = [], [], []
        self.figures = {}

    def next_step(self):
        has_box, has_work = bool(self.now.key), bool(self.now.text)
        weights = {
            self.switch_tab: 4,
            self.switch_tokenizer: 2,
            self.follow_link: 3,
            self.follow_link_to_an_absent_tokenizer: 1,
            self.drop_picture: 1,
            self.drop_on_second_box: 4 * (self.now.tool in SECONDS),
            self.share: 2,
            self.reload: 0.4,
            **dict.fromkeys([self.type, self.paste, self.drop], 2 * has_box),
            **dict.fromkeys([self.clear, self.example], 2 * has_work),
            self.wait_for_a_slow_answer: 4 * has_work,
            self.wait_for_a_slow_tokenizer: 4 * (not has_box),
            self.undo: 4 * bool(self.undoable),
            self.back: 5 * bool(self.behind),
            self.forward: 3 * bool(self.ahead),
        }
        return self.random.choices(list(weights), list(weights.values()))[0]

    def type(self):
        text = self._other_text()
        box = self._box()
        box.press("ControlOrMeta+a")
        self.page.keyboard.type(text[:3])
        self.page.keyboard.insert_text(text[3:])
        self._did("typing", self.now.having(text))

    def paste(self):
        text = self._other_text()
        paste(self._box(), text)
        self._did("edit", self.now.having(text))

    def drop(self):
        text = self._other_text()
        drop_files(self.page, "footer", ("work.txt", text.encode()))
        self._did("replacement", self.now.having(text))

    def drop_on_second_box(self):
        text = self.random.choice([text for text in WORDS if text != self.now.second])
        open_options(self.page)
        drop_files(self.page, SECONDS[self.now.tool][1], ("second.txt", text.encode()))
        self.page.locator("#options").evaluate("fold => { fold.open = false }")
        self._did("replacement", self.now.having_second(text))

    def share(self):
        """A link holds just the texts on screen, and no punctuation that mail would drop."""
        link = share(self.page)
        assert link[-1].isalnum()
        values = dict(parse_qsl(urlsplit(link).fragment))
        keys = [*TEXTS, *(key for key, _ in SECONDS.values())]
        boxes = self.page.locator("textarea:visible").all()
        held = {values[key] for key in keys if key in values}
        assert held <= {box.input_value() for box in boxes}
        assert "z" in values or held >= set(filter(None, [self.now.text, self.now.second]))

    def drop_picture(self):
        drop_files(self.page, "footer", ("photo.png", b"\x89PNG\r\n\x1a\n\0"))
        expect(self.page.get_by_text("photo.png is a picture").filter(visible=True)).to_be_visible()

    def clear(self):
        self.page.get_by_role("button", name="Clear", exact=True).click()
        self._did("replacement", self.now.having_only(""))

    def example(self):
        self.page.locator(".example:visible").first.click()
        self._did("replacement", self.now.having_only(None))

    def switch_tab(self):
        self.now = replace(self.now, tool=self.random.choice(self.tools))
        self.page.click(f"#tab-{self.now.tool}")

    def switch_tokenizer(self):
        others = [name for name in TOKENIZERS if name != self.now.tokenizer]
        self.now = replace(self.now, tokenizer=self.random.choice(others))
        pick_tokenizer(self.page, self.now.tokenizer)

    def follow_link(self, named=None):
        tool, tokenizer = self.random.choice(list(KEYS)), named or self.random.choice(TOKENIZERS)
        after = replace(self.now, tool=tool, tokenizer=tokenizer)
        text = self.random.choice([text for text in TEXTS[after.key] if text != after.text])
        go_to(self.page, urlencode({"tool": tool, "tokenizer": tokenizer, after.key: text}))
        self._did("link", after.having_only(text))

    def follow_link_to_an_absent_tokenizer(self):
        self.follow_link(ABSENT)
        expect(self.page.locator("#missing")).to_be_visible()
        expect(self.page.locator(FIGURES)).to_have_count(0)
        self.page.get_by_role("button", name="Use GPT-2 instead").click()
        self.now = replace(self.now, tokenizer="gpt2")
        self.undoable.clear()  # Undo would ask for the tokenizer again.

    def undo(self):
        kind, before = self.undoable.pop()
        self.page.keyboard.press("ControlOrMeta+z")
        if kind == "link":
            self.now = before
            return
        tool = self.now.tool if self.now.key == before.key else before.tool
        self.now = replace(self.now, tool=tool, work=before.work)
        # A slow machine makes pauses, and each pause ends a step of typing.
        for _ in range(3 if kind == "typing" else 0):
            shown = self._box().input_value()
            if any(shown in (text[:1], text[:2], text[:3]) for text in TEXTS[before.key]):
                self.page.keyboard.press("ControlOrMeta+z")

    def back(self):
        self._travel(self.behind, self.ahead, self.page.go_back)

    def forward(self):
        self._travel(self.ahead, self.behind, self.page.go_forward)

    def reload(self):
        self.page.reload()
        wait_until_live(self.page)
        self.undoable.clear()

    def wait_for_a_slow_answer(self):
        """While the answer is held up, nothing of the last one may stay."""
        self.page.evaluate("() => { window.held = [] }")
        try:
            # In Chat, another tokenizer may stand in for the chosen one.
            if self.now.tool == "chat" or self.random.random() < 0.5:
                self.paste()
            else:
                self.switch_tokenizer()
            panel = self.page.locator(f"#panel-{self.now.tool}")
            expect(panel.locator(FIGURES).filter(has_text=re.compile(r"\d"))).to_have_count(0)
            expect(panel.locator("[data-id]:visible")).to_have_count(0)
            exports = panel.get_by_role("button", name=re.compile("^(Copy|Export|Save)"))
            expect(exports.and_(panel.locator(":enabled"))).to_have_count(0)
        finally:
            self.page.evaluate(RELEASE)

    def wait_for_a_slow_tokenizer(self):
        """Some tabs know their figures without Python. Those that show must be the final ones."""
        figures = self.page.locator(f"#panel-{self.now.tool}").locator(FIGURES)
        self.page.evaluate("() => { window.held = [] }")
        self.switch_tokenizer()
        self.page.evaluate("new Promise((resolve) => setTimeout(resolve, 300))")
        early = {figure for figure in figures.all_text_contents() if re.search(r"\d", figure)}
        self.page.evaluate(RELEASE)
        settle(self.page)
        assert early <= set(figures.all_text_contents())

    def check(self):
        now = self.now
        expect(self.page.locator(f"#tab-{now.tool}")).to_have_attribute("aria-selected", "true")
        expect_tokenizer(self.page, self.names[now.tokenizer])
        if now.text is not None:
            expect(self._box()).to_have_value(now.text)
        elif now.key:
            expect(self._box()).not_to_have_value(re.compile(f"^({_any_of(TEXTS[now.key])})?$"))
        if now.tool in SECONDS:
            second = self.page.locator(SECONDS[now.tool][1])
            expect(second).to_have_value(now.second or "")
            assert second.is_visible() or not now.second
        panel = settle(self.page)
        figures = panel.locator(FIGURES).all_text_contents()
        if (count := _reference_count(now)) is not None:
            assert figures[0].replace(",", "") == str(count)
        # However the page got here, it shows what it showed the last time.
        if now.text or not now.key:
            seen = self.figures.setdefault((now.tool, now.tokenizer, now.text, now.second), figures)
            assert figures == seen

    def _box(self):
        panel = self.page.locator(f"#panel-{self.now.tool}")
        expect(panel).to_be_visible()
        if self.now.tool == "chat":
            panel.get_by_role("radio", name="JSON").check()
        return self.page.locator("textarea:visible").first

    def _other_text(self):
        return self.random.choice([text for text in TEXTS[self.now.key] if text != self.now.text])

    def _did(self, kind, after):
        self.undoable.append((kind, self.now))
        if kind in ("replacement", "link"):
            changed = [key for key in after.work if after.work[key] != self.now.work.get(key)]
            self.behind = [*self.behind[-20:], (self.now, set(map(_part_of, changed)))]
            self.ahead = []
        self.now = after

    def _travel(self, source, target, go):
        """Only the parts that a step replaced are exchanged. All other work stays."""
        go()
        now, (then, parts) = self.now, source.pop()
        self.undoable.append(("link", now))
        target.append((now, parts))
        keys = sorted({*now.work, *then.work})
        work = {key: (then if _part_of(key) in parts else now).work.get(key) for key in keys}
        self.now = replace(then, work=work)
        for key in keys:
            if work[key] is None and now.work.get(key) is not None:
                work[key] = self._kept_out_of_sight(key, now.work[key])

    def _kept_out_of_sight(self, key, text):
        """In a tab that is not on screen, work may stay where an example would come back."""
        tool = _part_of(key) if "." in key else "tokenize"
        if tool == self.now.tool or key == self.now.key:
            return None
        expect(self.page.locator(f"#tab-{self.now.tool}")).to_have_attribute(
            "aria-selected", "true"
        )
        self.page.click(f"#tab-{tool}")
        settle(self.page)
        boxes = self.page.locator("textarea:visible").all()
        box = boxes[0 if key in TEXTS else -1]
        is_kept = (key in TEXTS or len(boxes) > 1) and box.input_value() == text
        self.page.click(f"#tab-{self.now.tool}")
        return text if is_kept else None


def _part_of(key):
    return key.split(".")[0]


def _any_of(texts):
    return "|".join(re.sub(r"[\\^$.*+?()[\]{}|]", r"\\\g<0>", text) for text in texts)


def _reference_count(screen):
    """The first figure of a tab."""
    tokenizer, text = reference(screen.tokenizer), screen.text
    if not text:
        return None
    match screen.tool:
        case "tokenize" | "compare":
            return len(tokenizer.encode(text, screen.second))
        case "batch":
            return len(text.splitlines())
        case "decode":
            return len(re.findall(r"\d+", text))
        case "chat" if tokenizer.chat_template:
            chat = json.loads(text)
            chat = chat if isinstance(chat, dict) else {"messages": chat}
            prompt = tokenizer.apply_chat_template(
                chat["messages"], chat.get("tools"), add_generation_prompt=True, tokenize=False
            )
            return len(tokenizer.encode(prompt, add_special_tokens=False))


@pytest.mark.parametrize(
    ("seed", "length"),
    [(0, 30), *(pytest.param(seed, 200, marks=pytest.mark.exhaustive) for seed in (1, 2, 3))],
)
def test_a_random_walk(page, site, seed, length):
    page.add_init_script(HOLD)
    walk = Walk(open_site(page, site.url), site, seed)
    walk.check()
    for number in range(length):
        step = walk.next_step()
        print(number, step.__name__, "from", walk.now)  # Shown if the walk fails.
        step()
        walk.check()
