/** All that is drawn from a count: the counters, the histogram, the rows and the table. */

import { saveImageButton } from "../../pictures/button.js";
import { bind } from "../../ui/controls.js";
import { counters } from "../../ui/counters.js";
import { el, fill } from "../../ui/dom.js";
import { formatNumber, plural } from "../../ui/format.js";
import { account } from "./account.js";
import { figuresTable, readPrice, tableOf } from "./figures.js";
import { Histogram } from "./histogram.js";
import { mountProblems } from "./problems.js";
import { mountRows } from "./rows.js";
import { mountViewer } from "./viewer.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @import { Field } from "../../ui/field.js"
 * @import { Result } from "../../ui/result.js"
 * @import { AtLimit, Counted, Summary } from "./types.js"
 *
 * @typedef {{count: Result<Counted>, limit: Field<number>, atLimit: Result<AtLimit>}} Results
 */

/**
 * @param {Context} context
 * @param {Result<Counted>} count
 */
export function mountOutcome(context, count) {
  const limit = context.field("limit", 0);
  /** @type {Result<AtLimit>} */
  const atLimit = context.result({
    label: "Looking for problems",
    inputs: [count, limit],
    ask: async (task) => {
      const of = /** @type {Counted} */ (count.value);
      if (!of.rows) return null;
      const args = { ...of.request, limit: Math.max(limit.value, 0) };
      const options = { ...task, jinja: true };
      const answer = await context.engine.tool("dataset.at_limit", of.ids, args, options);
      return { ...answer, of, limit: args.limit };
    },
  });
  const results = { count, limit, atLimit };
  const viewer = mountViewer(context, count, limit);
  const totals = counters("Tokens", "Rows", ["Median", "tokens"], ["Longest", "tokens"]);
  const told = el("div", { class: "stack account" });
  const columns = el(
    "div",
    { class: "columns" },
    mountLengths(context, results, viewer),
    el("div", { class: "stack" }, mountFigures(context, results)),
  );
  count.watch((value) => {
    const first = value?.summaries[0];
    totals.show(value && first ? [first.tokens, value.rows, first.median, first.max] : null);
    fill(told, value && account(value));
    columns.hidden = !value?.rows;
  });
  return [totals.element, told, columns];
}

/**
 * @param {Context} context
 * @param {Results} results
 * @param {ReturnType<typeof mountViewer>} viewer
 */
function mountLengths(context, { count, limit, atLimit }, viewer) {
  const rows = mountRows(context, count, viewer.open);
  const histogram = new Histogram((tokens) => limit.set(tokens), rows.choose);
  rows.view.onChange(({ bar }) => histogram.mark(bar));
  const box = bind(el("input", { type: "number", min: 1, inputmode: "numeric" }), limit);
  const verdict = el("p", { id: "dataset-verdict" });
  /** @type {Counted | null} */
  let shown = null;
  const save = saveImageButton(context, () => ({
    element: histogram.element,
    name: "dataset",
    caption: `${shown?.request.names[0]} · ${plural(shown?.rows ?? 0, "row")}`,
  }));

  const drawLimit = () => {
    if (!shown) return;
    const own = shown.summaries[0].limit;
    box.placeholder = String(own ?? "none");
    histogram.showLimit(Math.max(limit.value, 0) || (own ?? 0));
  };
  count.watch((value) => {
    shown = value;
    histogram.show(value?.bars ?? []);
    save.enable(value !== null);
    drawLimit();
  });
  limit.onChange(drawLimit);
  atLimit.watch((value) => fill(verdict, value && describeLimit(value.summaries[0])));

  const controls = el(
    "div",
    { class: "row" },
    el("label", { class: "control" }, "Limit", box),
    el("div", { class: "row push" }, save.element),
  );
  const problems = mountProblems(context, atLimit, viewer.open);
  const parts = [controls, histogram.element, verdict, problems, viewer.element];
  return el("div", { class: "stack" }, parts, rows.elements);
}

/** @param {Summary} summary */
function describeLimit({ limit, tokens, over_limit: rows, truncated_tokens: cut }) {
  if (!limit) return "Drag the line, or type a limit, to see what truncation would cut.";
  if (!rows) return `Every row fits in ${plural(limit, "token")}. Drag the line to try less.`;
  return [
    el("strong", {}, plural(rows, "row")),
    ` ${rows === 1 ? "is" : "are"} over ${formatNumber(limit)}. Truncation would cut `,
    el("strong", {}, plural(cut, "token")),
    ` (${((100 * cut) / tokens).toFixed(1)}%).`,
  ];
}

/**
 * @param {Context} context
 * @param {Results} results
 */
function mountFigures({ engine, field, result }, { count, atLimit }) {
  const price = field("price", "");
  /** @type {Result<{table: string[][], of: Counted}>} */
  const details = result({
    label: "Measuring quality",
    inputs: [count],
    ask: async (task) => {
      const of = /** @type {Counted} */ (count.value);
      const options = { ...task, jinja: true };
      return { table: await engine.tool("dataset.details", of.ids, of.request, options), of };
    },
  });
  const box = bind(el("input", { type: "text", inputmode: "decimal", size: 4 }), price);
  const complaint = el(
    "p",
    { class: "notice error" },
    "Write the price as a number, such as 2.50.",
  );
  /** @param {string} label */
  const card = (label) =>
    el("div", { class: "card figures", tabindex: 0, role: "group", "aria-label": label });
  const [figures, splits] = [card("Figures"), card("Splits")];

  const shown = {
    counted: /** @type {Counted | null} */ (null),
    atLimit: /** @type {AtLimit | null} */ (null),
    details: /** @type {{table: string[][], of: Counted} | null} */ (null),
  };
  /** @param {Partial<typeof shown>} [changes] */
  const draw = (changes) => {
    const { counted } = Object.assign(shown, changes);
    const limited = shown.atLimit?.of === counted ? shown.atLimit : null;
    const measured = shown.details?.of === counted ? shown.details : null;
    const perMillion = readPrice(price.value);
    complaint.hidden = !price.value.trim() || perMillion >= 0;
    const more = { atLimit: limited?.table, details: measured?.table, price: perMillion };
    fill(figures, counted && figuresTable(counted, more));
    const [header, ...rows] = limited?.splits ?? [];
    splits.hidden = !header;
    fill(splits, header && tableOf("dataset-splits", header, [rows]));
  };
  count.watch((counted) => draw({ counted }));
  atLimit.watch((value) => draw({ atLimit: value }));
  details.watch((value) => draw({ details: value }));
  price.onChange(() => draw());

  const controls = el("label", { class: "control" }, "Price per million", box);
  return [controls, complaint, splits, figures, details.feedback.element];
}
