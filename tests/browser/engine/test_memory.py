"""Tokenizers make way for one another. Here each is made heavy by a long chat template."""

import pytest
from tokenizers import Tokenizer, models

from tests.support.memory import worker_megabytes

ADD_HEAVY = """async ([json, count]) => {
  const template = new File(["x".repeat(7e6)], "chat_template.jinja");
  const files = [new File([json], "tokenizer.json"), template];
  const ids = [];
  while (ids.length < count)
    ids.push(await engine.addOwn(files, { name: `${count} ${ids.length}` }));
  return ids;
}"""
COUNT_LOADS = """async (ids) => {
  statuses.length = 0;
  await Promise.all(ids.map((id) => engine.call(id, "encode", { text: "b" })));
  return statuses.filter((status) => status.phase === "loading").length;
}"""


@pytest.mark.exhaustive
def test_memory_stays_level_and_what_is_used_together_stays_loaded(fresh):
    tokenizer = Tokenizer(models.WordLevel({"?": 0, "b": 1}, unk_token="?"))
    first = fresh.evaluate(ADD_HEAVY, [tokenizer.to_str(), 4])
    assert fresh.evaluate("(id) => liveIds(id, 'b')", first[0]) == tokenizer.encode("b").ids
    before = worker_megabytes(fresh)
    fresh.evaluate(ADD_HEAVY, [tokenizer.to_str(), 8])
    # Kept, these would take 56 MB.
    assert worker_megabytes(fresh) - before < 25

    # The text box's tokenizer has made way meanwhile.
    assert fresh.evaluate("(id) => liveIds(id, 'b')", first[0]) == tokenizer.encode("b").ids
    assert fresh.evaluate(COUNT_LOADS, first) > 0
    assert fresh.evaluate(COUNT_LOADS, first) == 0
