/** The table of figures, with a column for each tokenizer. */

import { el } from "../../ui/dom.js";
import { formatNumber } from "../../ui/format.js";

/** @import { Counted, Details, Lengths } from "./types.js" */

const CENTS = new Intl.NumberFormat("en", { minimumFractionDigits: 2, maximumFractionDigits: 2 });

/**
 * The rows that are over a limit, and the tokens that truncation would cut from them.
 * @param {Lengths} lengths
 * @param {number} limit 0 for none
 */
export function overLimit(lengths, limit) {
  const over = { rows: 0, tokens: 0 };
  for (const [length, rows] of lengths) {
    if (!limit || length <= limit) continue;
    over.rows += rows;
    over.tokens += rows * (length - limit);
  }
  return over;
}

/**
 * A price as people type it: "2.50", "$2.50" or "2,50 €". NaN if it is none, or is unclear as
 * "1,500" is.
 * @param {string} text
 */
export function readPrice(text) {
  const number = text.replace(/[\p{Sc}\s]/gu, "").replace(/^0,|,(?=\d\d?$)/, (comma) => {
    return comma.replace(",", ".");
  });
  return /^(\d+\.?\d*|\.\d+)$/.test(number) ? Number(number) : Number.NaN;
}

/**
 * @param {Counted} counted
 * @param {Details | null} details
 * @param {{limits: number[], price: number}} given
 */
export function figuresTable({ names, table, summaries, lengths }, details, { limits, price }) {
  const over = lengths.map((own, at) => overLimit(own, limits[at]));
  /** @type {(label: string, values: number[]) => string[]} */
  const whereLimited = (label, values) => [
    label,
    ...values.map((value, at) => (limits[at] ? formatNumber(value) : "–")),
  ];
  const costs = summaries.map(({ tokens }) => formatCost((tokens * price) / 1e6));
  const sections = [
    table,
    limits.some(Boolean) && [
      whereLimited("Limit", limits),
      whereLimited(
        "Rows over the limit",
        over.map(({ rows }) => rows),
      ),
      whereLimited(
        "Tokens cut by truncation",
        over.map(({ tokens }) => tokens),
      ),
    ],
    price >= 0 && [["Cost", ...costs]],
    details?.table,
  ];
  const heads = names.map((name) => el("th", { scope: "col", class: "number" }, name));
  return el(
    "table",
    { class: "table", id: "dataset-figures" },
    el("thead", {}, el("tr", {}, el("th", { scope: "col" }, "Figure"), heads)),
    sections.map((rows) => rows && el("tbody", {}, rows.map(line))),
  );
}

/** @param {number} cost */
const formatCost = (cost) => (cost >= 1 ? CENTS.format(cost) : cost.toFixed(6));

/** @param {string[]} row */
const line = ([label, ...figures]) =>
  el(
    "tr",
    {},
    el("th", { scope: "row" }, label),
    figures.map((figure) => el("td", { class: "number" }, figure)),
  );
