/** A diagram with a column for each of a word's symbols, in which boxes span the columns. */

import { el } from "../../ui/dom.js";
import { formatPiece } from "../../ui/format.js";

/**
 * @param {string} label
 * @param {HTMLElement[]} boxes
 */
export function grid(label, boxes) {
  const attributes = { class: "card diagram", role: "group", "aria-label": label, tabindex: 0 };
  return el("div", attributes, el("div", { class: "grid" }, boxes));
}

/**
 * @param {string} piece
 * @param {string} figure a rank or a score
 * @param {{start: number, end: number}} columns
 * @param {number} row
 */
export function box(piece, figure, { start, end }, row) {
  const element = el(
    "div",
    { class: "box" },
    el("bdi", {}, formatPiece(piece)),
    figure && el("small", {}, figure),
  );
  element.style.gridArea = `${row + 1} / ${start + 1} / auto / ${end + 1}`;
  return element;
}
