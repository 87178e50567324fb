/** The trained tokenizer as one of the visitor's own, and as files. */

import { el } from "../../ui/dom.js";
import { download } from "../../ui/download.js";
import { Feedback } from "../../ui/feedback.js";
import { plural } from "../../ui/format.js";

/**
 * @import { Task } from "../../engine/types.js"
 * @import { Context } from "../../shell/tools.js"
 * @import { Result } from "../../ui/result.js"
 * @import { Run } from "./types.js"
 */

const TOKENIZER_FILES = ["tokenizer.json", "tokenizer_config.json"];
const EMBEDDING_MAP = "embedding_map.json";

/**
 * @param {Context} context
 * @param {Result<Run>} result
 */
export function keepingButtons(context, result) {
  const { engine } = context;
  const feedback = new Feedback(engine);
  /** @type {WeakMap<Run, Record<string, string>>} */
  const written = new WeakMap();
  result.onChange(() => feedback.reset());

  /**
   * @param {Run} run
   * @param {string} name
   * @param {Task} task
   */
  const fileOf = async (run, name, task) => {
    const { ids, args, jinja } = run.job;
    const files =
      written.get(run) ?? (await engine.tool("train.files", ids, args, { ...task, jinja }));
    written.set(run, files);
    return new File([files[name]], name, { type: "application/json" });
  };
  /**
   * @param {string} label
   * @param {(run: Run, task: Task) => Promise<unknown>} work
   */
  const action = (label, work) =>
    result.onClick(el("button", { type: "button", class: "button" }, label), (run) =>
      feedback.run("Writing the tokenizer", (task) => work(run, task)),
    );

  const use = action("Use this tokenizer", async (run, task) => {
    const files = [];
    for (const name of TOKENIZER_FILES) files.push(await fileOf(run, name, task));
    const name = `${run.job.title}, ${plural(run.steps.length, "merge")}`;
    const id = await engine.addOwn(files, { ...task, name });
    task.signal?.throwIfAborted();
    context.open({ tool: "tokenize", tokenizer: id });
  });
  use.classList.add("primary");

  const [tokenizer, ...forModel] = [...TOKENIZER_FILES, EMBEDDING_MAP].map((name) =>
    action(name, async (run, task) => download(name, await fileOf(run, name, task))),
  );
  result.watch((run) => {
    for (const each of forModel) each.hidden = !run?.job.ids.length;
  });
  const downloads = el(
    "div",
    { class: "row", role: "group", "aria-label": "Download" },
    el("span", { class: "muted" }, "Download"),
    tokenizer,
    forModel,
  );
  return el(
    "div",
    { class: "stack" },
    el("div", { class: "row keeping" }, use, downloads),
    feedback.element,
  );
}
