/** Unigram's best path, over all the entries that it passed by. */

import { el } from "../../ui/dom.js";
import { box, grid } from "./grid.js";

/** @import { Lattice } from "./types.js" */

/** @param {number} score */
const formatScore = (score) => score.toFixed(2).replace("-", "−");

/**
 * @param {Lattice} word
 * @param {(number: number) => number} tint
 */
export function drawLattice({ path, rivals }, tint) {
  const best = path.map((arc, number) => {
    const element = box(arc.piece, formatScore(arc.score), arc, 0);
    element.classList.add("result", `tint-${tint(number)}`);
    if (arc.id === null) element.classList.add("missing");
    else element.dataset.id = String(arc.id);
    return element;
  });

  /** The first free column of each row below the path. @type {number[]} */
  const rows = [];
  const others = rivals.map((arc) => {
    const free = rows.findIndex((column) => column <= arc.start);
    const row = free < 0 ? rows.length : free;
    rows[row] = arc.end;
    const element = box(arc.piece, arc.score.toFixed(1).replace("-", "−"), arc, row + 1);
    element.classList.add("rival");
    return element;
  });

  const sum = path.reduce((total, { score }) => total + score, 0);
  const caption = el(
    "p",
    { class: "score" },
    "The best path, in colour, scores ",
    el("strong", {}, formatScore(sum)),
    rivals.length ? ". Below it are the other entries that fit." : ". No other entry fits.",
    path.some(({ id }) => id === null) &&
      " A dashed character is not in the vocabulary: it gets a penalty, and becomes bytes or the unknown token.",
  );
  return [grid("Entries that fit the word, with their scores", [...best, ...others]), caption];
}
