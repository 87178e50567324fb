/** What the table of languages and the table of tokenizers have in common. */

import { bar } from "../../ui/bar.js";
import { el } from "../../ui/dom.js";
import { formatNumber } from "../../ui/format.js";
import { formatLoss, isLossy } from "../../ui/lost-text.js";

/** @import { Cost } from "./costs.js" */

/**
 * A count that lost text makes look low, or no count at all, is never ranked among the others.
 * @param {Partial<Cost>} row
 */
export const isUnranked = ({ tokens, lost = 0 }) => tokens === undefined || isLossy(lost);

/**
 * @param {Partial<Cost>} row
 * @param {Partial<Cost>[]} rows all in the table
 * @param {string} [absence] why it has no count
 */
export function costCells({ tokens, lost = 0 }, rows, absence = "refused") {
  const most = Math.max(...rows.map((row) => row.tokens ?? 0));
  const loss = isLossy(lost) ? formatLoss(lost) : "";
  return {
    bar: el("td", { class: loss ? "chart lossy" : "chart" }, bar((tokens ?? 0) / most)),
    tokens: el(
      "td",
      { class: "number tokens-column" },
      tokens === undefined ? "–" : formatNumber(tokens),
    ),
    loss: el("td", { class: "number loss" }, tokens === undefined ? absence : loss),
  };
}
