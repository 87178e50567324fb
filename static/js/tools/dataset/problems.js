/** The rows that would go wrong in training, and the files without them. */

import { button } from "../../ui/controls.js";
import { el, fill } from "../../ui/dom.js";
import { download } from "../../ui/download.js";
import { Feedback } from "../../ui/feedback.js";
import { formatNumber, plural } from "../../ui/format.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @import { Result } from "../../ui/result.js"
 * @import { AtLimit, Problem } from "./types.js"
 */

const COMPRESSION = /\.(gz|bz2|xz|zstd?)$/i;

/**
 * @param {Context} context
 * @param {Result<AtLimit>} atLimit
 * @param {(number: number) => unknown} open
 */
export function mountProblems({ engine }, atLimit, open) {
  const list = el("div", { class: "stack account", id: "dataset-problems" });
  const downloads = el("div", { class: "row" });
  const saving = new Feedback(engine);

  /**
   * @param {string} label
   * @param {string} tool
   * @param {(value: AtLimit) => string} nameOf
   * @param {object} [more]
   */
  const downloadButton = (label, tool, nameOf, more) =>
    button(label, async () => {
      // A click right after typing a limit means that limit.
      const value = await atLimit.settled();
      if (!value) return;
      const args = { ...value.of.request, limit: value.limit, ...more };
      const data = await saving.run("Writing the file", (task) =>
        engine.tool(tool, value.of.ids, args, { ...task, jinja: true }),
      );
      if (data) download(nameOf(value), new Blob([data]));
    });
  /**
   * @param {string} split
   * @param {"clean" | "rejected"} kind
   */
  const rowsButton = (split, kind) =>
    downloadButton(
      ["Download", kind, split, "rows"].filter(Boolean).join(" "),
      "dataset.rows_file",
      ({ of }) => fileName(of.request.files, split, kind),
      { split, isClean: kind === "clean" },
    );

  atLimit.onChange(() => saving.reset());
  atLimit.watch((value) => {
    fill(list, value && describe(value, open));
    const splits = value?.of.splits ?? [];
    const hasRejected = value && value.clean < value.of.counts.length;
    fill(
      downloads,
      splits.map((split) => rowsButton(split, "clean")),
      hasRejected && splits.map((split) => rowsButton(split, "rejected")),
      value && downloadButton("Download counts", "dataset.counts_file", () => "token-counts.csv"),
    );
  });
  return el("div", { class: "stack" }, atLimit.feedback.element, list, downloads, saving.element);
}

/**
 * @param {AtLimit} value
 * @param {(number: number) => unknown} open
 */
function describe({ problems, clean, of }, open) {
  if (!problems.length) return el("p", {}, "No row has a problem.");
  const kept = `${formatNumber(clean)} of ${plural(of.counts.length, "row")}`;
  return [
    ...problems.map((problem) => fold(problem, open)),
    el("p", {}, el("strong", {}, kept), ` ${clean === 1 ? "has" : "have"} no problem.`),
  ];
}

/**
 * @param {Problem} problem
 * @param {(number: number) => unknown} open
 */
function fold({ title, meaning, count, rows }, open) {
  const items = rows.map(([place, number]) =>
    el(
      "li",
      {},
      el("button", { type: "button", class: "quiet", onclick: () => open(number) }, place),
    ),
  );
  if (count > rows.length) {
    items.push(el("li", {}, `And ${formatNumber(count - rows.length)} more, in Download counts.`));
  }
  const summary = el("summary", {}, `${title}. `, el("span", { class: "meaning" }, meaning));
  return el("details", { class: "notice" }, summary, el("ul", {}, items));
}

/**
 * @param {File[]} files
 * @param {string} split
 * @param {string} kind
 */
function fileName(files, split, kind) {
  const names = files.map(({ name }) => name.replace(COMPRESSION, ""));
  const data = names.filter((name) => /\.(jsonl?|ndjson|csv|tsv)$/i.test(name));
  const name = data.find((each) => each.toLowerCase().includes(split)) ?? data[0] ?? names[0];
  const [, stem, ending = ""] = name.match(/^(.+?)(\.\w+)?$/s) ?? [];
  return `${split || stem}-${kind}${ending}`;
}
