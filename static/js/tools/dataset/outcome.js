/** All that is drawn from a count: the counters, the histogram, the rows and the table. */

import { saveImageButton } from "../../pictures/button.js";
import { bind, button } from "../../ui/controls.js";
import { counters } from "../../ui/counters.js";
import { el, fill } from "../../ui/dom.js";
import { downloadCsv } from "../../ui/download.js";
import { formatNumber, plural } from "../../ui/format.js";
import { account, lossNotices } from "./account.js";
import { figuresTable, overLimit, readPrice } from "./figures.js";
import { Histogram } from "./histogram.js";
import { mountRows } from "./rows.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @import { Field } from "../../ui/field.js"
 * @import { Result } from "../../ui/result.js"
 * @import { Counted, Details } from "./types.js"
 */

/**
 * @param {Context} context
 * @param {Result<Counted>} count
 */
export function mountOutcome(context, count) {
  const limit = context.field("limit", 0);
  const totals = counters("Tokens", "Rows", ["Median", "tokens"], ["Longest", "tokens"]);
  const told = el("div", { class: "stack account" });
  const columns = el(
    "div",
    { class: "columns" },
    mountLengths(context, count, limit),
    mountFigures(context, count, limit),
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
 * @param {Counted} counted
 * @param {Field<number>} limit 0 for each model's own
 */
const limitsOf = ({ summaries }, limit) =>
  summaries.map((summary) => Math.max(limit.value, 0) || (summary.limit ?? 0));

/**
 * @param {Context} context
 * @param {Result<Counted>} count
 * @param {Field<number>} limit
 */
function mountLengths(context, count, limit) {
  const rows = mountRows(context, count);
  const histogram = new Histogram((tokens) => limit.set(tokens), rows.choose);
  rows.view.onChange(({ bar }) => histogram.mark(bar));
  const box = bind(el("input", { type: "number", min: 1, inputmode: "numeric" }), limit);
  const verdict = el("p", { id: "dataset-verdict" });
  /** @type {Counted | null} */
  let shown = null;
  const save = saveImageButton(context, () => ({
    element: histogram.element,
    name: "dataset",
    caption: `${shown?.names[0]} · ${plural(shown?.rows ?? 0, "row")}`,
  }));

  const drawLimit = () => {
    if (!shown) return fill(verdict);
    const [own] = limitsOf(shown, limit);
    box.placeholder = String(shown.summaries[0].limit ?? "none");
    histogram.showLimit(own);
    fill(verdict, describeLimit(shown, own));
  };
  count.watch((value) => {
    shown = value;
    histogram.show(value?.bars ?? []);
    save.enable(value !== null);
    drawLimit();
  });
  limit.onChange(drawLimit);

  const controls = el(
    "div",
    { class: "row" },
    el("label", { class: "control" }, "Limit", box),
    el("div", { class: "row push" }, save.element),
  );
  return el("div", { class: "stack" }, controls, histogram.element, verdict, rows.elements);
}

/**
 * @param {Counted} counted
 * @param {number} limit
 */
function describeLimit({ lengths, summaries }, limit) {
  if (!limit) return "Drag the line, or type a limit, to see what truncation would cut.";
  const over = overLimit(lengths[0], limit);
  if (!over.rows) return `Every row fits in ${plural(limit, "token")}. Drag the line to try less.`;
  const share = ((100 * over.tokens) / summaries[0].tokens).toFixed(1);
  return [
    el("strong", {}, plural(over.rows, "row")),
    ` ${over.rows === 1 ? "is" : "are"} over ${formatNumber(limit)}. Truncation would cut `,
    el("strong", {}, plural(over.tokens, "token")),
    ` (${share}%).`,
  ];
}

/**
 * @param {Context} context
 * @param {Result<Counted>} count
 * @param {Field<number>} limit
 */
function mountFigures({ engine, field, result }, count, limit) {
  const price = field("price", "");
  /** @type {Result<Details & {of: Counted}>} */
  const details = result({
    label: "Measuring quality",
    inputs: [count],
    ask: async (task) => {
      const of = /** @type {Counted} */ (count.value);
      const args = { ...of.source, names: of.names };
      return {
        ...(await engine.tool("dataset.details", of.ids, args, { ...task, jinja: true })),
        of,
      };
    },
  });
  const box = bind(el("input", { type: "text", inputmode: "decimal", size: 4 }), price);
  const complaint = el(
    "p",
    { class: "notice error" },
    "Write the price as a number, such as 2.50.",
  );
  const losses = el("div", { class: "stack account" });
  const card = el("div", { class: "card figures", tabindex: 0, role: "group" });
  card.ariaLabel = "Figures";

  const shown = {
    counted: /** @type {Counted | null} */ (null),
    details: /** @type {(Details & {of: Counted}) | null} */ (null),
  };
  const draw = () => {
    const { counted } = shown;
    const measured = shown.details?.of === counted ? shown.details : null;
    const perMillion = readPrice(price.value);
    complaint.hidden = !price.value.trim() || perMillion >= 0;
    fill(losses, counted && measured && lossNotices(counted.names, measured));
    const given = counted && { limits: limitsOf(counted, limit), price: perMillion };
    fill(card, counted && given && figuresTable(counted, measured, given));
  };
  count.watch((value) => {
    shown.counted = value;
    draw();
  });
  details.watch((value) => {
    shown.details = value;
    draw();
  });
  for (const each of [limit, price]) each.onChange(draw);

  const download = count.onClick(
    button("Download counts", () => {}),
    ({ counts }) => {
      const rows = counts.map((tokens, at) => [at + 1, tokens < 0 ? "" : tokens]);
      downloadCsv("token-counts.csv", [["row", "tokens"], ...rows]);
    },
  );
  const controls = el(
    "div",
    { class: "row" },
    el("label", { class: "control" }, "Price per million", box),
    el("div", { class: "row push" }, download),
  );
  return el("div", { class: "stack" }, controls, complaint, losses, card, details.feedback.element);
}
