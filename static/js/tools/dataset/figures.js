/** The table of figures, with a column for each tokenizer. */

import { el } from "../../ui/dom.js";

/** @import { Counted } from "./types.js" */

const CENTS = new Intl.NumberFormat("en", { minimumFractionDigits: 2, maximumFractionDigits: 2 });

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
 * @param {{atLimit?: string[][], details?: string[][], price: number}} more
 */
export function figuresTable({ request, table, summaries }, { atLimit, details, price }) {
  const costs = summaries.map(({ tokens }) => formatCost((tokens * price) / 1e6));
  const sections = [table, atLimit, price >= 0 ? [["Cost", ...costs]] : [], details];
  return tableOf("dataset-figures", ["Figure", ...request.names], sections);
}

/**
 * @param {string} id
 * @param {string[]} header
 * @param {(string[][] | undefined)[]} sections
 */
export function tableOf(id, header, sections) {
  const heads = header.map((name, at) =>
    el("th", { scope: "col", class: at > 0 && "number" }, name),
  );
  return el(
    "table",
    { class: "table", id },
    el("thead", {}, el("tr", {}, heads)),
    sections.map((rows) => (rows?.length ? el("tbody", {}, rows.map(line)) : null)),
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
