/** What the picture costs each of the site's vision models. No vocabulary is loaded for it. */

import { bar } from "../../ui/bar.js";
import { el, fill } from "../../ui/dom.js";
import { formatNumber } from "../../ui/format.js";
import { formatPixels } from "../../ui/image-files.js";

/**
 * @import { Entry } from "../../engine/types.js"
 * @import { Context } from "../../shell/tools.js"
 * @import { Field } from "../../ui/field.js"
 * @import { Size } from "../../ui/image-files.js"
 *
 * @typedef {object} Cost What tokplay_core.page.vision.compare gives for a model.
 * @property {number} [tokens] absent if the model refuses the picture
 * @property {number} [saved] against the picture at full size
 * @property {Size} [resized]
 * @property {string} [refusal]
 *
 * @typedef {Cost & {entry?: Entry}} Row the estimate has no entry
 */

const ESTIMATE = "GPT-4o (estimate)";

/**
 * @param {Context} context
 * @param {Field<Size>} full
 * @param {Field<Size>} scaled
 * @param {(id: string) => void} choose
 */
export function comparison(context, full, scaled, choose) {
  const { engine, tokenizer } = context;
  /** @type {import("../../ui/result.js").Result<Row[]>} */
  const result = context.result({
    label: "Comparing the models",
    inputs: [tokenizer, full, scaled],
    ask: async (task) => {
      const entries = engine.list().filter(({ info }) => info.pictures?.processor);
      const settings = entries.map(({ info }) => info.pictures);
      const args = { settings, full: full.value, scaled: scaled.value };
      /** @type {Cost[]} */
      const costs = await engine.tool("vision.compare", [], args, task);
      return costs.map((cost, at) => ({ ...cost, entry: entries.at(at) }));
    },
  });
  engine.addEventListener("list", () => result.refresh());

  /**
   * @param {Row} row
   * @param {number} most
   */
  const line = ({ entry, tokens, saved, resized, refusal }, most) => {
    const isChosen = entry?.id === tokenizer.value;
    const onclick = () => entry && choose(entry.id);
    const name =
      entry && !isChosen
        ? el("button", { type: "button", class: "quiet", onclick }, entry.name)
        : (entry?.name ?? ESTIMATE);
    const head = el("th", { scope: "row" }, name);
    if (!tokens || !resized) return el("tr", {}, head, el("td", { colspan: 3 }, refusal));
    return el(
      "tr",
      { "aria-current": isChosen && "true" },
      head,
      el("td", { class: "number" }, formatPixels(resized)),
      el("td", { class: "number cost" }, formatNumber(tokens), bar(tokens / most)),
      el("td", { class: "number" }, saved ? formatNumber(saved) : "–"),
    );
  };
  const body = el("tbody");
  const heads = ["Resized to", "Tokens", "Saved"].map((it) => el("th", { class: "number" }, it));
  const table = el(
    "table",
    { class: "table costs", "aria-label": "The picture's tokens by model" },
    el("thead", {}, el("tr", {}, el("th", {}, "Model"), heads)),
    body,
  );
  const element = el("div", { class: "card" }, table);
  result.watch((rows) => {
    element.hidden = !rows;
    const most = Math.max(...(rows ?? []).map(({ tokens }) => tokens ?? 0));
    const lines = rows?.map((row) => line(row, most));
    fill(body, lines);
  });
  return element;
}
