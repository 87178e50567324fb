/** One language, or the visitor's corpus, with every tokenizer. */

import { el, fill } from "../../ui/dom.js";
import { Field } from "../../ui/field.js";
import { costCells, isUnranked } from "./cells.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @import { Result } from "../../ui/result.js"
 * @import { Cost, Costs, Subject } from "./costs.js"
 *
 * @typedef {Partial<Cost> & {id: string, name: string, absence?: string}} Rival
 */

/**
 * @param {Context} context
 * @param {Costs} costs
 * @param {Result<Subject>} subject
 */
export function mountRivals({ engine, tokenizer, result }, costs, subject) {
  const entries = new Field(engine.list());
  engine.addEventListener("list", () => entries.set(engine.list()));
  const card = el("div", { class: "card" });

  /** @type {Result<Rival[]>} */
  const rivals = result({
    label: "Counting with each tokenizer",
    inputs: [subject, entries],
    ask: async (task) => {
      const text = /** @type {Subject} */ (subject.value);
      /** @type {Rival[]} */
      const rows = [];
      for (const { id, name } of entries.value) {
        task.onProgress(rows.length / entries.value.length, name);
        try {
          rows.push({ id, name, ...(await costs.of(id, text, task)) });
        } catch {
          task.signal.throwIfAborted();
          rows.push({ id, name, absence: "not loaded" });
        }
      }
      return rows;
    },
  });

  const markChosen = () => {
    for (const line of card.querySelectorAll("tr")) {
      line.ariaCurrent = line.dataset.tokenizer === tokenizer.value ? "true" : null;
    }
  };
  rivals.watch((rows) => {
    card.hidden = !rows;
    fill(card, rows && table(rows));
    markChosen();
  });
  tokenizer.onChange(markChosen);
  return [rivals.feedback.element, card];
}

/**
 * Fewest tokens first.
 * @param {Rival[]} rows
 */
function table(rows) {
  const sorted = rows.toSorted(
    (a, b) => Number(isUnranked(a)) - Number(isUnranked(b)) || (a.tokens ?? 0) - (b.tokens ?? 0),
  );
  const lines = sorted.map((row) => {
    const { tokens, bar, loss } = costCells(row, rows, row.absence);
    const name = el("th", { scope: "row" }, row.name);
    return el("tr", { "data-tokenizer": row.id }, name, tokens, bar, loss);
  });
  const heads = el(
    "tr",
    {},
    el("th", { scope: "col" }, "Tokenizer"),
    el("th", { scope: "col", colspan: 2 }, "Tokens"),
    el("th", { scope: "col", class: "number loss" }, "Lost text"),
  );
  return el(
    "table",
    { class: "table costs", id: "languages-rivals" },
    el("thead", {}, heads),
    el("tbody", {}, lines),
  );
}
