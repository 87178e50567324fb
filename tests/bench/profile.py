"""Where a first encode spends its time: the core's stages, one by one, in Pyodide in Chromium.

An untimed pass comes first, so the browser has optimized the interpreter and only the core's own
work is left. Each timed pass then starts from a newly loaded tokenizer.
"""

import json
import shutil
from pathlib import Path
from statistics import median

from tests.bench import texts
from tests.bench.figures import Figure
from tokplay.assets import asset_dir

RUN = """async ([url, source]) => {
  const { loadPyodide } = await import(`${url}node_modules/pyodide/pyodide.mjs`);
  window.python = await loadPyodide();
  python.unpackArchive(await (await fetch(`${url}core.zip`)).arrayBuffer(), "zip");
  python.runPython(source);
}"""
TIME = """async ([url, text, repeats]) => {
  const data = new Uint8Array(await (await fetch(url)).arrayBuffer());
  return python.globals.get("time_stages")(data, text, repeats);
}"""


def measure(stage):
    site, core = stage.families_site, asset_dir("core")
    shutil.make_archive(str(stage.folder / "core"), "zip", core.parent, core.name)
    with stage.page() as page:
        page.evaluate(RUN, [stage.url, Path(__file__).with_name("stages.py").read_text("utf-8")])
        for title, text in (("English", stage.english), ("UDHR", texts.udhr())):
            for name in stage.tokenizers:
                [export] = (stage.folder / "families/tokenizers").glob(f"{name}.*.json")
                url = f"{site}tokenizers/{export.name}"
                runs = json.loads(page.evaluate(TIME, [url, text, stage.repeats]))
                times = {part: median(run[part] for run in runs) for part in runs[0]}
                note = ", ".join(f"{part} {ms:.0f}" for part, ms in times.items())
                yield Figure(f"Stages, {title}, {name}", sum(times.values()), note=note)
