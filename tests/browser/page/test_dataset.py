import bz2
import gzip
import json
import lzma
from pathlib import Path
from statistics import median

import pyarrow
import pytest
from playwright.sync_api import expect

import tokplay
from tests.support.screen import (
    axe_violations,
    clipboard,
    downloaded,
    drop,
    facts,
    overflows_sideways,
    reference,
    upload,
)
from tests.support.tabs import open_tool
from tests.support.vocabularies import family_folder, udhr

CHAT = [{"role": "user", "content": "Is it secret?"}, {"role": "assistant", "content": "It is."}]


@pytest.fixture
def panel(screen):
    panel = open_tool(screen, "dataset")
    yield panel
    screen.get_by_role("tab", name="Dataset").click()
    panel.get_by_role("button", name="Texts").click()


def open_files(panel, files):
    picker = panel.locator("[type=file]:not([webkitdirectory])")
    picker.set_input_files([upload(name, data) for name, data in files.items()])


def jsonl(rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def figure(panel, label):
    row = panel.locator("#dataset-figures tr").filter(has=panel.page.get_by_text(label, exact=True))
    return row.locator("td")


def test_the_figures_the_limit_and_the_rows(screen, panel):
    expect(panel.locator("#dataset-counted")).to_contain_text("Counted 24 rows")
    texts = udhr("eng").splitlines()
    lengths = [len(reference("gpt2").encode(text)) for text in texts]
    data = b"{broken\n" + jsonl({"text": text} for text in texts)
    open_files(panel, {"<b>a.jsonl.gz": gzip.compress(data), "z.png": b"PNG\0\0"})
    expect(figure(panel, "Tokens")).to_have_text(f"{sum(lengths):,}")
    shown = facts(screen, "#panel-dataset")
    assert [float(shown[name]) for name in ("Rows", "Median", "Longest")] == [
        len(texts),
        median(lengths),
        max(lengths),
    ]
    expect(panel).to_contain_text("<b>a.jsonl.gz, line 1: The row is not valid JSON")
    expect(panel).to_contain_text("1 binary file skipped")
    words = len(" ".join(texts).split())
    expect(figure(panel, "Tokens per word")).to_have_text(f"{sum(lengths) / words:.2f}")
    panel.get_by_label("Price per million").fill("$2,50")
    expect(figure(panel, "Cost")).to_have_text(f"{sum(lengths) * 2.5 / 1e6:.6f}")

    bar = panel.get_by_role("button", name="29 to 32 tokens")
    box = bar.bounding_box()
    panel.get_by_role("slider").hover()
    screen.mouse.down()
    screen.mouse.move(box["x"] + box["width"], box["y"])
    screen.mouse.up()
    expect(panel.get_by_role("spinbutton")).to_have_value("32")
    over = [length - 32 for length in lengths if length > 32]
    expect(figure(panel, "Rows over the limit")).to_have_text(str(len(over)))
    expect(figure(panel, "Tokens cut by truncation")).to_have_text(str(sum(over)))
    panel.get_by_role("slider").press("ArrowRight")
    expect(panel.get_by_role("spinbutton")).to_have_value("36")

    bar.click()
    in_bar = sorted((n for n in lengths if 29 <= n <= 32), reverse=True)
    expect(panel.locator("#dataset-rows strong")).to_have_text([f"{n} tokens" for n in in_bar])
    at = lengths.index(in_bar[0])
    expect(panel.locator("#dataset-rows .place").first).to_have_text(
        f"<b>a.jsonl.gz, line {at + 2}"
    )
    panel.locator("#dataset-rows button").first.click()
    expect(panel.locator("#dataset-row .fed")).to_have_text(texts[at])
    panel.get_by_role("button", name="Close").click()
    expect(figure(panel, "Tokens")).to_have_text(f"{sum(lengths):,}")


def test_an_unclear_table_asks_and_no_data_reaches_a_link(screen, panel):
    screen.set_viewport_size({"width": 360, "height": 640})
    drop(screen, "#dataset-title", "secret.csv", "Secret title;Secret body\nOne;Two three\n")
    expect(panel.get_by_role("alert")).to_contain_text('"Secret title", "Secret body"')
    expect(panel.locator(".counters dd").first).to_have_text("–")
    panel.get_by_role("checkbox", name="Secret body").check()
    expect(figure(panel, "Tokens")).to_have_text(str(len(reference("gpt2").encode("Two three"))))
    panel.get_by_role("checkbox", name="Secret title").check()
    expect(panel.locator("#dataset-counted")).to_contain_text('"Secret body" + "Secret title"')
    expect(panel).to_have_attribute("aria-busy", "false")
    assert not overflows_sideways(screen)
    assert not axe_violations(screen)
    screen.context.grant_permissions(["clipboard-read", "clipboard-write"])
    screen.get_by_role("button", name="Share").click()
    expect(screen.locator("[data-flash]")).to_be_visible()
    assert clipboard(screen).endswith("#tokenizer=gpt2&tool=dataset&dataset.openedFile=secret.csv")

    open_files(panel, {"a.parquet": b"PAR1\x15\0\0"})
    expect(panel.get_by_role("alert")).to_contain_text("tokplay count")


def test_chats_side_by_side_and_a_bar_opens_its_chat(screen, panel):
    panel.get_by_role("button", name="Chats").click()
    expect(panel.locator(".offer")).to_contain_text("because GPT-2 has no chat template")
    expect(panel.locator("#dataset-figures thead")).to_contain_text("SmolLM2")
    open_tool(screen, "dataset", tokenizer="smollm2", **{"dataset.with": "o200k"})
    open_files(panel, {"chats.jsonl": jsonl([{"messages": CHAT}])})
    tokens = len(reference("smollm2").apply_chat_template(CHAT)["input_ids"])
    expect(figure(panel, "Tokens").first).to_have_text(str(tokens))
    trained = len(reference("smollm2").encode("It is.<|im_end|>"))
    expect(figure(panel, "Trained tokens").first).to_have_text(str(trained))
    expect(panel).to_contain_text("OpenAI's published estimate")
    panel.locator(".bars button:enabled").click()
    expect(panel.locator("#dataset-row mark")).to_have_text("It is.<|im_end|>")


def test_a_fine_tuner_leaves_with_what_the_commands_write(screen, panel, tmp_path, monkeypatch):
    template = "{% for m in messages %}{{ m.role }}: {{ m.content }}<|im_end|>{% endfor %}"
    work = {"chat.template": template, "chat.messages": json.dumps(CHAT), "dataset.limit": 20}
    open_tool(screen, "dataset", tokenizer="smollm2", **work)
    rows = [{"instruction": "Count.", "output": "one " * n, "note": "by me"} for n in (1, 30, 2)]
    files = {"test.jsonl.xz": lzma.compress(jsonl(rows[:1])), "train.jsonl": jsonl(rows)}
    open_files(panel, files)
    expect(panel.get_by_label("Shape").locator(":checked")).to_have_text("Alpaca (found)")
    expect(panel).to_contain_text("the template that you edited in the Chat tab")
    expect(panel).to_contain_text('left out: "note"')
    expect(panel.locator("#dataset-splits tbody th")).to_have_text(["test", "train"])
    panel.get_by_text("too-long: 1 row").click()
    panel.get_by_role("button", name="train.jsonl, line 2", exact=True).click()
    expect(panel.locator("#dataset-row s").first).to_contain_text("one one")
    assert not axe_violations(screen)

    monkeypatch.chdir(tmp_path)
    for name, data in {**files, "t.jinja": template.encode()}.items():
        Path(name).write_bytes(data)
    options = {"chat_template": "t.jinja", "limit": 20, "rows": "rows.csv", "rejected": "rest"}
    tokplay.filter(family_folder("smollm2"), list(files), "clean", **options)
    for label, name in ("clean train", "clean/train.jsonl"), ("rejected train", "rest/train.jsonl"):
        assert downloaded(screen, f"Download {label} rows").read() == Path(name).read_text()
    counts = downloaded(screen, "Download counts").read().splitlines()
    assert counts[1:] == Path("rows.csv").read_text().splitlines()[1:]

    panel.get_by_label("Shape").select_option("preference")
    expect(panel.get_by_role("alert")).to_contain_text("lacks the fields of this shape")
    screen.get_by_role("tab", name="Chat").click()
    expect(screen.locator("#panel-chat .template-source")).to_have_value(template)


def test_other_compressions_and_encodings(panel):
    tokens = str(len(reference("gpt2").encode("déjà 日本")))
    rows = jsonl([{"text": "déjà 日本"}])
    packed = {
        "a.jsonl.bz2": bz2.compress(rows),
        "a.jsonl.zst": pyarrow.compress(rows, "zstd", True),
    }
    for name, data in packed.items():
        open_files(panel, {name: data})
        expect(panel.locator("#dataset-rows .place").first).to_contain_text(name)
        expect(figure(panel, "Tokens")).to_have_text(tokens)
    panel.locator("details.fold").evaluate("fold => fold.open = true")
    menu = panel.get_by_label("Encoding")
    for encoding in menu.locator("option").evaluate_all("all => all.slice(1).map(e => e.value)"):
        open_files(panel, {f"{encoding}.csv": f"a §{encoding}\n".encode(encoding)})
        panel.get_by_label("No header").check()
        menu.select_option(encoding)
        expect(panel.locator("#dataset-rows .preview").first).to_have_text(f"a §{encoding}")


def test_a_long_count_shows_progress_and_can_be_cancelled(screen, panel):
    screen.evaluate(
        """() => {
          const part = new Blob(['{"text": "One more row."}\\n'.repeat(100_000)]);
          const transfer = new DataTransfer();
          transfer.items.add(new File(Array(40).fill(part), "large.jsonl"));
          const picker = document.querySelector("#panel-dataset [type=file]");
          picker.files = transfer.files;
          picker.dispatchEvent(new Event("change"));
        }"""
    )
    expect(panel.locator("progress[value]")).to_be_visible()
    assert screen.evaluate("tokplay.count('gpt2', 'Hello world')") == 2
    panel.get_by_role("button", name="Cancel").click()
    expect(panel.get_by_role("button", name="Start again")).to_be_visible()
    expect(panel.locator(".counters dd").first).to_have_text("–")
