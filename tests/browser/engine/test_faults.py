"""Whatever fails is named, and can be tried again. A faked clock stands in for long waits."""

import json

import pytest
from tokenizers import Tokenizer, models

from tests.support.engines import add_own, open_engine, refusal

HELLO = "liveIds('gpt2', 'Hello world')"
ENDLESS = "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}"
# Runs the page's clock `hurry` times faster, except while a request is on its way to the worker.
FAST_TIMERS = """{
  const realInterval = setInterval;
  const cleared = new Set();
  let inTransit = false;
  window.hurry = 1;
  window.setInterval = (tick, ms) => {
    const timer = realInterval(() => {
      for (let n = inTransit ? 1 : hurry; n > 0 && !cleared.has(timer); n--) tick();
    }, ms);
    return timer;
  };
  window.clearInterval = (timer) => cleared.add(timer);
  window.Worker = class extends Worker {
    postMessage(message) {
      inTransit = true;
      this.addEventListener("message", () => { inTransit = false }, { once: true });
      super.postMessage(message);
    }
  };
}"""


@pytest.fixture
def hurried(page, server, site):
    page.add_init_script(FAST_TIMERS)
    return open_engine(page, server, site.manifest)


def in_a_hurry(script):
    """Time flies until `script` settles or the worker is ended, but not for the next boot."""
    return f"""async (id) => {{
      const calm = () => {{ window.hurry = 1 }};
      engine.addEventListener("status", () => engine.status.phase === "restarting" && calm());
      const result = {script};
      setTimeout(() => {{ window.hurry = 100 }}, 200);
      return result.finally(calm);
    }}"""


def restarts(page):
    return page.evaluate("statuses.filter((status) => status.phase === 'restarting').length")


@pytest.mark.parametrize(
    ("part", "fault", "message"),
    [
        ("stdlib", "missing", "stdlib.zip: the server answered 404"),
        ("asm.mjs", "cut", "pyodide.asm.mjs: the connection failed"),
        ("worker/columns.js", "error", "its scripts did not load"),
    ],
)
def test_a_bad_runtime_download_is_named(fresh, server, watch, part, fault, message):
    watch.expect("Failed to load resource")
    server.faults[part] = fault
    assert message in refusal(fresh, "engine.ready")
    assert message in refusal(fresh, HELLO)
    assert message in fresh.evaluate("engine.status.message")


def test_a_retry_gets_past_a_bad_copy_in_the_cache(fresh, server, gpt2):
    server.headers["Cache-Control"] = "max-age=600"
    server.faults[".wasm"] = "corrupt"
    assert "pyodide.asm.wasm: it arrived damaged" in refusal(fresh, "engine.ready")
    server.faults.clear()
    fresh.evaluate("engine.retry().then(() => engine.ready)")
    assert fresh.evaluate(HELLO) == gpt2.encode("Hello world").ids


def test_a_bad_tokenizer_download_spoils_nothing_else(fresh, server, watch, gpt2):
    watch.expect("Failed to load resource")
    server.headers["Cache-Control"] = "max-age=600"
    for fault, cause in [
        ("cut", "connection failed"),
        ("drop", "connection"),
        ("corrupt", "damaged"),
    ]:
        server.faults["tokenizers/bert"] = fault
        assert cause in refusal(fresh, "engine.load('bert')")
        assert fresh.evaluate("[engine.status.phase, engine.status.id]") == ["failed", "bert"]
    assert fresh.evaluate(HELLO) == gpt2.encode("Hello world").ids
    assert fresh.evaluate("engine.status.phase") == "ready"

    assert fresh.evaluate("engine.load('bert').catch((error) => error.retryable)") is True
    server.faults.clear()
    fresh.evaluate("engine.retry()")
    assert fresh.evaluate("engine.status.phase") == "ready"
    assert fresh.evaluate("engine.load('bert')")["model"] == "WordPiece"


def test_a_stalled_download_is_given_up(hurried):
    hurried.route("**/*.wasm", lambda _: None)
    assert "nothing arrived for 30 seconds" in refusal(hurried, in_a_hurry("engine.ready"))


def test_a_boot_that_hangs_is_given_up(hurried):
    never = "export const loadPyodide = () => new Promise(() => {});"
    hurried.route("**/pyodide.mjs", lambda r: r.fulfill(body=never, content_type="text/javascript"))
    hurried.evaluate(
        """engine.addEventListener("status", () => {
             const { loaded, total } = engine.status;
             if (total && loaded === total) window.hurry = 40;
           })"""
    )
    assert "took too long to start" in refusal(hurried, "engine.ready")


def test_no_webassembly_is_explained(page, server, site, watch):
    server.headers["Content-Security-Policy"] = "script-src 'self'; worker-src blob:"
    watch.expect("WebAssembly")
    assert "need WebAssembly" in refusal(open_engine(page, server, site.manifest), "engine.ready")
    page.add_init_script("delete window.WebAssembly")
    assert "need WebAssembly" in refusal(open_engine(page, server, site.manifest), "engine.ready")


def test_a_runaway_template_is_stopped(hurried, gpt2):
    tokenizer = Tokenizer(models.WordLevel({"?": 0, "b": 1}, unk_token="?"))
    config = json.dumps({"chat_template": ENDLESS})
    name = add_own(hurried, {"tokenizer.json": tokenizer.to_str(), "tokenizer_config.json": config})
    hurried.evaluate("engine.load('gpt2')")

    runaway = "engine.call(id, 'chat', { messages: [{ role: 'user', content: 'b' }] })"
    both = f"Promise.allSettled([{runaway}, engine.call('gpt2', 'encode', {{ text: 'Hi' }})])"
    stuck, bystander = hurried.evaluate(in_a_hurry(both), name)
    assert "was stopped" in stuck["reason"].message
    assert bystander["value"]["ids"] == gpt2.encode("Hi").ids

    # The same input is not run again, and the tokenizer has outlived the worker.
    assert "was stopped" in refusal(hurried, f"(id) => {runaway}", name)
    assert hurried.evaluate("(id) => liveIds(id, 'b')", name) == tokenizer.encode("b").ids
    assert restarts(hurried) == 1


def test_a_trap_in_the_kernel_is_named_and_the_worker_goes_on(hurried):
    tokenizer = Tokenizer(models.WordLevel({"a": 0}, unk_token="missing"))
    name = add_own(hurried, {"tokenizer.json": tokenizer.to_str()})
    assert "cannot spell 'b'" in refusal(hurried, "(id) => liveIds(id, 'b')", name)
    assert hurried.evaluate("(id) => liveIds(id, 'a')", name) == tokenizer.encode("a").ids
    assert restarts(hurried) == 0


def test_a_long_job_is_given_time_for_its_size(hurried):
    hurried.evaluate("engine.ready")
    # A pause of 50 faked seconds, six times what a short text is allowed.
    hurried.workers[0].evaluate(
        """() => {
          const answer = onmessage;
          onmessage = (event) => {
            postMessage({ started: true });
            setTimeout(() => { onmessage = answer; answer(event) }, 2500);
          };
        }"""
    )
    count = hurried.evaluate(
        """async () => {
          const rows = [Array(300000).fill(15496)];
          const decoded = engine.call("gpt2", "decodeBatch", { rows });
          window.hurry = 20;
          setTimeout(() => { window.hurry = 1 }, 2500);
          return (await decoded)[0].length;
        }"""
    )
    assert count == 300_000 * len("Hello")
    assert restarts(hurried) == 0


def test_a_crashed_worker_is_replaced(hurried, gpt2):
    expected = gpt2.encode("Hello world").ids
    hurried.evaluate("engine.ready")
    with hurried.expect_worker() as replacement:
        hurried.workers[0].evaluate("setTimeout(() => { throw new Error('on purpose') })")
    assert hurried.evaluate(HELLO) == expected
    # This death sends no event.
    replacement.value.evaluate("setTimeout(() => close())")
    assert hurried.evaluate(HELLO) == expected
    assert restarts(hurried) == 2


def test_a_worker_that_always_crashes_is_not_restarted_for_ever(fresh):
    crashing = """export function serve() {
      onmessage = ({ data }) => postMessage(
        data.operation === "boot" ? { json: '{"value": {}}' } : { crash: "on purpose" });
      postMessage({ json: "{}" });
    }"""
    fresh.route("**/worker.js", lambda r: r.fulfill(body=crashing, content_type="text/javascript"))
    for name in ("gpt2", "bert", "t5"):
        assert "crashed (on purpose)" in refusal(fresh, "(id) => engine.load(id)", name)
    assert fresh.evaluate("engine.status.phase") == "failed"
