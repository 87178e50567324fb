/** BPE's merges as a tree: the symbols on top, and each merge below the two that it joins. */

import { button } from "../../ui/controls.js";
import { el } from "../../ui/dom.js";
import { formatNumber, formatPiece, plural } from "../../ui/format.js";
import { box, grid } from "./grid.js";

/**
 * @import { Drawing } from "./word.js"
 * @import { Merges } from "./types.js"
 *
 * @typedef {object} Branch
 * @property {HTMLElement} element
 * @property {string} piece
 * @property {number} end the column after its last
 * @property {number} row
 * @property {number} made the step that makes it; 0 for a symbol
 * @property {number} [joined] the step that joins it to another
 */

/**
 * @param {Merges} word
 * @param {(number: number) => number} tint
 * @param {(step: number) => void} onStep the visitor wants so many merges shown; -1 for all
 * @returns {Drawing}
 */
export function drawMerges(word, tint, onStep) {
  const { branches, sentences } = grow(word, tint);
  const tree = grid(
    "Tree of merges",
    branches.map(({ element }) => element),
  );
  const last = word.merges.length;
  if (!last) return { elements: [tree] };

  const slider = el("input", { type: "range", min: 0, max: last, "aria-label": "Merges made" });
  const caption = el("p", { class: "step" });
  /** @param {number} wanted */
  const showStep = (wanted) => {
    const now = wanted < 0 ? last : Math.min(wanted, last);
    for (const { element, made, joined = Number.POSITIVE_INFINITY } of branches) {
      const state = made > now ? "ahead" : joined <= now ? "joined" : "standing";
      if (element.dataset.state !== state) element.dataset.state = state;
      element.classList.toggle("newest", made === now && now > 0);
    }
    slider.value = String(now);
    slider.ariaValueText = sentences[now];
    caption.textContent = sentences[now];
    const newest = tree.querySelector(".newest");
    if (newest instanceof HTMLElement && tree.isConnected) {
      tree.scrollLeft = newest.offsetLeft - (tree.clientWidth - newest.offsetWidth) / 2;
    }
  };
  /** @param {number} wanted */
  const go = (wanted) => {
    caption.ariaLive = document.activeElement === slider ? "off" : "polite";
    onStep(wanted >= last ? -1 : Math.max(0, wanted));
  };
  slider.addEventListener("input", () => go(slider.valueAsNumber));
  const controls = el(
    "div",
    { class: "row stepper" },
    button("Start", () => go(0)),
    button("Back", () => go(slider.valueAsNumber - 1)),
    slider,
    button("Next", () => go(slider.valueAsNumber + 1)),
  );
  return { elements: [tree, controls, caption], showStep };
}

/**
 * @param {Merges} word
 * @param {(number: number) => number} tint
 */
function grow({ symbols, merges }, tint) {
  /** @type {Branch[]} */
  const branches = symbols.map(({ id, piece }, start) => {
    const element = box(piece, "", { start, end: start + 1 }, 0);
    element.dataset.id = String(id);
    return { element, piece, end: start + 1, row: 0, made: 0 };
  });
  /** By the column in which each begins. @type {(Branch | undefined)[]} */
  const standing = [...branches];
  const sentences = [`Before any merge, the word is ${plural(symbols.length, "symbol")}.`];
  /** @param {string} piece */
  const quote = (piece) => `“\u2068${formatPiece(piece)}\u2069”`;

  merges.forEach(({ left, right, rank, id, piece, text }, index) => {
    const pair = /** @type {Branch[]} */ ([standing[left], standing[right]]);
    const [made, end] = [index + 1, pair[1].end];
    const row = Math.max(pair[0].row, pair[1].row) + 1;
    for (const branch of pair) {
      branch.joined = made;
      branch.element.style.gridRowEnd = String(row + 1);
    }
    const element = box(piece, String(rank), { start: left, end }, row);
    if (text) element.prepend(el("bdi", { class: "reading" }, formatPiece(text)));
    element.dataset.id = String(id);
    standing[left] = { element, piece, end, row, made };
    standing[right] = undefined;
    branches.push(standing[left]);
    sentences.push(
      `Merge ${made} of ${merges.length} joins ${quote(pair[0].piece)} and ` +
        `${quote(pair[1].piece)}, with rank ${formatNumber(rank)}.`,
    );
  });

  const roots = standing.filter((branch) => branch !== undefined);
  const rows = Math.max(...roots.map(({ row }) => row)) + 1;
  roots.forEach(({ element }, number) => {
    element.classList.add("result", `tint-${tint(number)}`);
    element.style.gridRowEnd = String(rows + 1);
  });
  return { branches, sentences };
}
