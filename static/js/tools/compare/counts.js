/** The table of counts. A tokenizer that loses text gets a low count, which must not look good. */

import { bar } from "../../ui/bar.js";
import { el, fill } from "../../ui/dom.js";
import { formatCompression, formatNumber } from "../../ui/format.js";
import { formatLoss, isLossy } from "../../ui/lost-text.js";
import { noticeList } from "../../ui/notices.js";

/** @import { Row } from "./comparer.js" */

const NAMES = new Intl.ListFormat("en");

export function countTable() {
  const body = el("tbody");
  const heads = el(
    "tr",
    {},
    el("th", { scope: "col" }, "Tokenizer"),
    el("th", { scope: "col", colspan: 2 }, "Tokens"),
    el("th", { scope: "col", class: "number" }, "Characters per token"),
  );
  const table = el("table", { class: "table counts" }, el("thead", {}, heads), body);
  const notices = noticeList();
  return {
    element: el("div", { class: "stack" }, el("div", { class: "card" }, table), notices.element),
    /** @param {Row[]} rows */
    show(rows) {
      const most = Math.max(...rows.map(countOf));
      const best = fewest(rows);
      fill(body, ...rows.map((row) => drawRow(row, most, countOf(row) === best)));
      const names = rows.filter(losesText).map(({ name }) => name);
      notices.show([
        names.length &&
          `${NAMES.format(names)} ${names.length > 1 ? "lose" : "loses"} part of this text to ` +
            "unknown tokens or dropped characters. A count with lost text is too low to compare.",
      ]);
    },
  };
}

/**
 * "37% lost", for a row that loses any text.
 * @param {Row} row
 */
export const lossLabel = ({ loss }) =>
  loss?.share ? el("small", { class: "loss" }, `${formatLoss(loss.share)} lost`) : null;

/** @param {Row} row */
const countOf = ({ layout }) => layout?.tokens.ids.length ?? 0;

/** @param {Row} row */
const losesText = ({ loss }) => isLossy(loss?.share ?? 0);

/**
 * The lowest count among those that keep the text, once all are measured and if it beats another.
 * @param {Row[]} rows
 */
function fewest(rows) {
  if (!rows.every(({ loss, error }) => loss || error)) return undefined;
  const counts = rows.filter((row) => row.loss && !losesText(row)).map(countOf);
  return new Set(counts).size > 1 ? Math.min(...counts) : undefined;
}

/**
 * @param {Row} row
 * @param {number} most
 * @param {boolean} isFewest
 */
function drawRow(row, most, isFewest) {
  const [count, lossy, characters] = [countOf(row), losesText(row), row.layout?.tokens.characters];
  const best = isFewest && !lossy && el("small", { class: "best" }, "fewest");
  const compression =
    characters === undefined || lossy ? "–" : formatCompression(characters, count);
  return el(
    "tr",
    { "data-tokenizer": row.id, class: lossy && "lossy" },
    el("th", { scope: "row" }, row.name),
    el("td", { class: "number" }, row.layout ? formatNumber(count) : "–"),
    el(
      "td",
      { class: "chart" },
      el("div", {}, el("div", {}, bar(count / most)), lossLabel(row) ?? best),
    ),
    el("td", { class: "number" }, compression),
  );
}
