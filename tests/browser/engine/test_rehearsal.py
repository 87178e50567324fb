"""The idle worker's run on made-up words."""

import pytest
from tokenizers import Tokenizer, models

from tests.support.engines import add_own

CREATE = """async ([url, gives, takes]) => {
  const { Rehearsal } = await import(url);
  let now = 0;
  performance.now = () => now;
  window.lengths = [];
  window.rehearsal = new Rehearsal((_name, text) => {
    lengths.push(text.length);
    now += takes;
    return gives;
  });
  rehearsal.prepare("gpt2");
  rehearsal.resume();
}"""
# Resolves during the first step, and so the caller goes on after it.
WATCH = """() => {
  const random = crypto.getRandomValues.bind(crypto);
  self.rehearsed = new Promise((resolve) => {
    crypto.getRandomValues = (bytes) => {
      if (bytes.length === 1000) resolve();
      return random(bytes);
    };
  });
}"""


@pytest.fixture
def rehearse(fresh, server, site):
    """Starts a rehearsal on a stopped clock. Each step gives tokens or not, and takes its time."""
    fresh.clock.install(time=0)
    fresh.clock.pause_at(60)
    url = f"{server.url}{site.manifest['assets']}js/worker/rehearsal.js"
    return lambda gives, takes: fresh.evaluate(CREATE, [url, gives, takes])


def steps_within_a_minute(page):
    page.clock.run_for(60_000)
    return page.evaluate("lengths.splice(0).length")


def test_it_waits_while_the_worker_is_busy_and_runs_once(fresh, rehearse):
    rehearse(gives=True, takes=1)
    fresh.evaluate("rehearsal.pause()")
    assert steps_within_a_minute(fresh) == 0
    fresh.evaluate("rehearsal.resume()")
    assert steps_within_a_minute(fresh) > 1
    fresh.evaluate("rehearsal.resume()")
    assert steps_within_a_minute(fresh) == 0


@pytest.mark.parametrize(("gives", "takes"), [(False, 1), (True, 100)])
def test_a_failed_or_slow_step_is_the_last(fresh, rehearse, gives, takes):
    rehearse(gives, takes)
    assert steps_within_a_minute(fresh) == 1


def test_a_tokenizer_that_cannot_spell_its_words_works_on(fresh):
    fresh.evaluate("engine.ready")
    [worker] = fresh.workers
    worker.evaluate(WATCH)
    narrow = Tokenizer(models.WordLevel({"a": 0}, unk_token="missing"))
    name = add_own(fresh, {"tokenizer.json": narrow.to_str()})
    fresh.evaluate("(id) => liveIds(id, '')", name)
    worker.evaluate("rehearsed")
    assert fresh.evaluate("(id) => liveIds(id, 'a')", name) == narrow.encode("a").ids
    assert fresh.workers == [worker]
