"""Engine.live() and the calls around it."""

import json
import random

from tokenizers import Tokenizer
from transformers import AutoTokenizer

from tests.support.engines import open_engine
from tests.support.vocabularies import family_folder, tokenizer_json, udhr
from tokplay_core.limits import MAX_TEXT_CHARACTERS

COLUMNS = """async ([id, text]) => {
  const { characters, ids, starts, ends } = await live.encode(id, text);
  return JSON.stringify([characters, ...[ids, starts, ends].map((column) => [...column])]);
}"""


def columns(tokenizer, text):
    encoding = tokenizer.encode(text)
    starts, ends = ([span[side] for span in encoding.offsets] for side in (0, 1))
    return [len(text), encoding.ids, starts, ends]


def test_edits_give_what_a_full_pass_gives(running, gpt2):
    bert = Tokenizer.from_file(str(tokenizer_json("bert")))
    chance = random.Random(1)
    for name, tokenizer in {"gpt2": gpt2, "bert": bert}.items():
        text = udhr("eng") + udhr("fuf_adlm")[:2000] + udhr("fra")
        for _ in range(12):
            at, cut = chance.randrange(len(text)), chance.choice([0, 1, 3000])
            text = text[:at] + chance.choice(["x", " ", "😀", "\n\n", ""]) + text[at + cut :]
            assert json.loads(running.evaluate(COLUMNS, [name, text])) == columns(tokenizer, text)
        assert json.loads(running.evaluate(COLUMNS, [name, ""])) == columns(tokenizer, "")


def test_half_a_surrogate_pair_is_read_as_a_replacement_character(running, gpt2):
    found = running.evaluate(f"() => ({COLUMNS})(['gpt2', 'a\\ud83d b\\ude00 😀'])")
    assert json.loads(found) == columns(gpt2, "a\ufffd b\ufffd 😀")


def test_a_text_over_the_limit_is_refused(running):
    message = running.evaluate(
        "(length) => live.encode('gpt2', 'a'.repeat(length)).catch((error) => error.message)",
        MAX_TEXT_CHARACTERS + 1,
    )
    assert f"over the limit of {MAX_TEXT_CHARACTERS:,} characters" in message


def test_a_keystroke_overtakes_a_long_job_and_other_calls_get_a_turn(running, gpt2):
    long, meanwhile, latest = running.evaluate(
        """async () => {
          await live.encode("gpt2", "");
          const words = Array.from({ length: 1e6 }, (_, n) => (n * 7919).toString(36));
          const long = live.encode("gpt2", words.join(" "));
          await new Promise((resolve) => setTimeout(resolve, 100));
          const meanwhile = await engine.call("gpt2", "tokenToId", { token: "Hello" });
          const latest = await liveIds("gpt2", "Hello world");
          return [await long, meanwhile, latest];
        }"""
    )
    assert long is None
    assert meanwhile == gpt2.token_to_id("Hello")
    assert latest == gpt2.encode("Hello world").ids
    assert "restarting" not in running.evaluate("statuses.map((status) => status.phase)")


def test_an_aborted_call_rejects_at_once(running, gpt2):
    answers = running.evaluate(
        """() => {
          const work = new AbortController();
          const calls = [{ signal: work.signal }, {}].map((task) =>
            engine.call("gpt2", "decode", { ids: [2] }, task).catch((reason) => reason));
          work.abort("not wanted");
          return Promise.all(calls);
        }"""
    )
    assert answers == ["not wanted", gpt2.decode([2])]


def test_descriptions_are_kept(running, gpt2):
    ids = [gpt2.token_to_id("Ġcat"), gpt2.token_to_id("<|endoftext|>")]
    assert running.evaluate("(n) => engine.described('gpt2', n)", ids[0]) is None
    cat, end = running.evaluate("(ids) => engine.describe('gpt2', ids)", ids)
    assert cat == {"piece": "Ġcat", "bytes": list(b" cat"), "kind": "normal"}
    assert end["kind"] == "special"
    assert running.evaluate("(n) => engine.described('gpt2', n)", ids[0]) == cat


def test_the_proof_is_really_replayed(running):
    total = len(running.evaluate("engine.list()[0].proof.replay"))
    assert total > 1
    assert running.evaluate("engine.replay('gpt2')") == {"passed": total, "total": total}
    running.evaluate("engine.list()[0].proof.replay[0].ids.push(0)")
    assert running.evaluate("engine.replay('gpt2')") == {"passed": total - 1, "total": total}


def test_from_another_origin_files_come_once_and_only_when_needed(page, watch, site, serve):
    other = serve(site.folder, headers={"Access-Control-Allow-Origin": "*"})
    watch.allow_origin(other.url)
    open_engine(page, serve(site.folder), site.manifest, other.url)

    def fetched(part):
        return [path for path, _ in other.requests if part in path]

    assert not fetched("/runtime/")
    page.evaluate("engine.start('smollm2')")
    statuses = page.evaluate("statuses")
    assert statuses[-1] == {"phase": "ready"}
    assert any(0 < status.get("loaded", 0) < status.get("total", 0) for status in statuses)
    assert len(fetched("/tokenizers/")) == len(fetched(".wasm")) == 1
    assert not fetched("jinja")

    messages = [{"role": "user", "content": "Grüß dich <b>"}]
    smollm2 = AutoTokenizer.from_pretrained(family_folder("smollm2"))
    for _ in range(2):
        chat = page.evaluate("(messages) => engine.call('smollm2', 'chat', { messages })", messages)
        expected = smollm2.apply_chat_template(messages, add_generation_prompt=True)
        assert chat["ids"] == expected["input_ids"]
    assert len(fetched("jinja")) == 1


def test_a_long_tool_reports_progress_and_stops_when_aborted(running):
    reason, progress, kinds = running.evaluate(
        """async () => {
          const huge = new File(Array(300).fill(new Blob(["word ".repeat(2e5)])), "huge.txt");
          const work = new AbortController();
          const progress = [];
          const task = {
            signal: work.signal,
            onProgress: (fraction) => progress.push(fraction) === 2 && work.abort("enough"),
          };
          const identify = (files, task) => engine.tool("drops.identities", [], { files }, task);
          const reason = await identify(Array(5000).fill(huge), task).catch((reason) => reason);
          return [reason, progress, (await identify([huge])).map(({ kind }) => kind)];
        }"""
    )
    assert (reason, kinds, len(progress)) == ("enough", ["text"], 2)
    assert 0 < progress[0] < progress[1] < 1
