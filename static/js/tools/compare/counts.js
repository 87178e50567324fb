/** The table of counts. A tokenizer that loses text gets a low count, which must not look good. */

import { bar } from "../../ui/bar.js";
import { el, fill } from "../../ui/dom.js";
import { formatCompression, formatNumber } from "../../ui/format.js";
import { formatLoss, isLossy } from "../../ui/lost-text.js";
import { noticeList } from "../../ui/notices.js";

/**
 * @import { Field } from "../../ui/field.js"
 * @import { Row } from "./comparer.js"
 */

const NAMES = new Intl.ListFormat("en");

/** @param {Field<boolean>} addSpecialTokens */
export function countTable(addSpecialTokens) {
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
  const included = el("span");
  const onclick = () => addSpecialTokens.set(false);
  const leaveOut = el("button", { type: "button", class: "quiet", onclick }, "Leave them out");
  const added = el("p", { class: "muted hint", id: "compare-added" }, included, " ", leaveOut);
  return {
    element: el(
      "div",
      { class: "stack" },
      el("div", { class: "card" }, table),
      added,
      notices.element,
    ),
    /** @param {Row[]} rows */
    show(rows) {
      const most = Math.max(...rows.map(countOf));
      const best = fewest(rows, countOf);
      fill(body, ...rows.map((row) => drawRow(row, most, countOf(row) === best)));
      included.textContent = describeAdded(rows);
      added.hidden = !included.textContent;
      const names = rows.filter(losesText).map(({ name }) => name);
      notices.show([
        names.length &&
          `${NAMES.format(names)} ${names.length > 1 ? "lose" : "loses"} part of this text to ` +
            "unknown tokens or dropped characters. A count with lost text is too low to compare.",
        describeFormatting(rows),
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

/**
 * Without the start and end tokens.
 * @param {Row} row
 */
const ownCountOf = ({ layout }) => (layout ? layout.textEnd - layout.textStart : 0);

/** @param {Row} row */
const losesText = ({ loss }) => isLossy(loss?.share ?? 0);

/**
 * The lowest count among those that keep the text, once all are measured and if it beats another.
 * @param {Row[]} rows
 * @param {(row: Row) => number} count
 */
function fewest(rows, count) {
  if (!rows.every(({ loss, error }) => loss || error) || !rows.some(ownCountOf)) return undefined;
  const counts = rows.filter((row) => row.loss && !losesText(row)).map(count);
  return new Set(counts).size > 1 ? Math.min(...counts) : undefined;
}

/** @param {Row[]} rows */
function describeAdded(rows) {
  const adding = rows.filter((row) => countOf(row) > ownCountOf(row));
  if (!adding.length) return "";
  const amounts = adding.map((row) => `${countOf(row) - ownCountOf(row)} for ${row.name}`);
  const [best, bestWithout] = [countOf, ownCountOf].map((count) => {
    const least = fewest(rows, count);
    const winners = rows.filter((row) => row.loss && !losesText(row) && count(row) === least);
    return NAMES.format(winners.map(({ name }) => name));
  });
  const without = bestWithout ? `the fewest is ${bestWithout}` : "it is a tie";
  const totals = `The totals include start and end tokens: ${NAMES.format(amounts)}.`;
  return best === bestWithout ? totals : `${totals} Without them, ${without}.`;
}

/** @param {Row[]} rows */
function describeFormatting(rows) {
  const names = rows.filter(({ loss }) => loss?.formatting).map(({ name }) => name);
  return (
    names.length &&
    `${NAMES.format(names)} ${names.length > 1 ? "drop" : "drops"} invisible formatting, such as ` +
      "zero-width joiners. That does not count as lost text."
  );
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
