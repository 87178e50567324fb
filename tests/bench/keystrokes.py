"""From a real key press, in the middle of the text, to the frame that shows the new tokens."""

from contextlib import ExitStack

from tests.bench.figures import Figure, interleaved
from tests.support.browser import wait_until_live

KEYS_PER_REPEAT = 3
# Every page here updates its character counter together with its tokens.
WATCH = """() => {
  const counter = document.querySelector("[data-stat=characters]");
  window.painted = (characters) => new Promise((resolve) => {
    const observer = new MutationObserver(check);
    function check() {
      if (Number(counter.textContent.replace(/\\D/g, "")) !== characters) return;
      observer.disconnect();
      requestAnimationFrame(() => {
        // A message that is posted in a frame arrives after that frame is painted.
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => resolve(performance.now());
        port2.postMessage(null);
      });
    }
    observer.observe(counter, { childList: true, characterData: true, subtree: true });
  });
  addEventListener("keydown", (event) => { window.pressed = event.timeStamp }, true);
}"""
FILL = """async ([text, characters]) => {
  const box = document.querySelector("#text");
  const done = painted(characters);
  box.value = text;
  box.dispatchEvent(new InputEvent("input", { bubbles: true }));
  await done;
  const middle = text.indexOf(" ", text.length / 2);
  box.setSelectionRange(middle, middle);
  box.focus();
}"""


class Typist:
    def __init__(self, page, text):
        self._page = page
        self._characters = len(text)
        wait_until_live(page)
        page.evaluate(WATCH)
        page.evaluate(FILL, [text, len(text)])
        self.press()

    def press(self):
        self._characters += 1
        self._page.bring_to_front()
        self._page.wait_for_timeout(150)
        self._page.evaluate("(count) => { window.next = painted(count) }", self._characters)
        self._page.keyboard.press("etaoins"[self._characters % 7])
        return self._page.evaluate("async () => (await next) - pressed")


def measure(stage):
    ours = f"{stage.site}#tokenizer=o200k"
    playground = (f"{stage.url}web/playground.html", "gpt-tokenizer and a span per token")
    bare = (f"{stage.url}web/playground.html#bare", "the text box alone")
    for length, (peer, against), target in [
        (2_000, bare, None),
        (100_000, playground, 0.5),
        (1_000_000, bare, None),
    ]:
        with ExitStack() as pages:
            runs = {
                url: Typist(pages.enter_context(stage.page(url)), stage.english[:length]).press
                for url in (ours, peer)
            }
            times = interleaved(stage.repeats * KEYS_PER_REPEAT, runs)
        title = f"Keystroke to paint, {length:,} characters, o200k"
        yield Figure(title, times[ours], "ms", times[peer], against, target)
