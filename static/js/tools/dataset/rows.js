/** The longest rows, of the dataset or of one bar. */

import { button } from "../../ui/controls.js";
import { el, fill } from "../../ui/dom.js";
import { Field } from "../../ui/field.js";
import { formatNumber } from "../../ui/format.js";
import { describeBar } from "./histogram.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @import { Result } from "../../ui/result.js"
 * @import { Bar, Counted } from "./types.js"
 *
 * @typedef {{number: number, tokens: number, place: string, preview: string}} Row
 */

const ROWS_AT_ONCE = 10;
const MOST_ROWS = 500;

/**
 * @param {Context} context
 * @param {Result<Counted>} count
 * @param {(number: number) => unknown} open
 */
export function mountRows(context, count, open) {
  const { engine } = context;
  const view = new Field({ bar: /** @type {Bar | null} */ (null), size: ROWS_AT_ONCE });
  /** @param {Bar | null} bar */
  const list = (bar) => view.set({ bar, size: ROWS_AT_ONCE });
  count.onChange(() => count.value || list(null));

  /** @type {Result<{rows: Row[], bar: Bar | null, hasMore: boolean}>} */
  const listed = context.result({
    label: "Reading rows",
    inputs: [count, view],
    ask: async (task) => {
      const { request, counts, rows: total } = /** @type {Counted} */ (count.value);
      const { bar, size } = view.value;
      const numbers = longest(counts, bar, size);
      /** @type {Row[]} */
      const found = await engine.tool("dataset.look_at", [], { ...request, numbers }, task);
      const rows = found.map((row, at) => ({
        ...row,
        number: numbers[at],
        tokens: counts[numbers[at]],
      }));
      return { rows, bar, hasMore: size < Math.min(bar?.rows ?? total, MOST_ROWS) };
    },
  });

  const heading = el("h3", { class: "heading" });
  const all = button("Show all lengths", () => list(null));
  const more = button("Show more", () => view.set({ ...view.value, size: view.value.size * 5 }));
  const items = el("ol", { class: "card rows", id: "dataset-rows" });
  view.watch(({ bar }) => {
    heading.textContent = bar ? `Rows of ${describeBar(bar)}` : "Longest rows";
    all.hidden = !bar;
  });
  listed.watch((value) => {
    items.hidden = !value?.rows.length;
    more.hidden = !value?.hasMore;
    fill(items, value?.rows.map((row) => item(row, open)) ?? []);
  });

  return {
    view,
    elements: [
      el("div", { class: "row list-head" }, heading, all),
      listed.feedback.element,
      items,
      more,
    ],
    /** @param {Bar} bar */
    choose(bar) {
      list(bar);
      if (bar.rows === 1 && count.value) open(longest(count.value.counts, bar, 1)[0]);
    },
  };
}

/**
 * @param {Row} row
 * @param {(number: number) => unknown} open
 */
function item({ number, tokens, place, preview }, open) {
  const opener = el(
    "button",
    { type: "button", onclick: () => open(number) },
    el("strong", {}, formatNumber(tokens), el("span", { class: "visually-hidden" }, " tokens ")),
    el("bdi", { class: "preview" }, preview),
    el("span", { class: "muted place" }, place),
  );
  return el("li", {}, opener);
}

/**
 * The numbers of the longest rows in a bar, without sorting millions.
 * @param {number[]} counts
 * @param {Bar | null} bar
 * @param {number} size
 */
function longest(counts, bar, size) {
  /** @type {number[]} */
  let numbers = [];
  let { least = 0, most = Infinity } = bar ?? {};
  const keepLongest = () => numbers.sort((a, b) => counts[b] - counts[a]).slice(0, size);
  for (let number = 0; number < counts.length; number++) {
    if (counts[number] < least || counts[number] > most) continue;
    if (numbers.push(number) < 2 * size) continue;
    numbers = keepLongest();
    least = counts[numbers[size - 1]] + 1;
  }
  return keepLongest();
}
