import { el } from "../dom.js";
import { formatPiece } from "../format.js";
import { TINTS } from "./tints.js";

/**
 * One token on its own.
 * @param {string} piece
 * @param {number} index its place among its neighbours, which gives its tint
 * @param {string} [kind]
 */
export function chip(piece, index, kind = "normal") {
  return el("span", { class: `token chip tint-${index % TINTS} ${kind}` }, formatPiece(piece));
}
