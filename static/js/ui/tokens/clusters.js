/**
 * Where a font draws several characters as one shape. Intl.Segmenter will not do: it cuts Kannada
 * conjuncts at the virama. builder/tokplay/site/prerender.py draws the same shapes.
 */

import { VIRAMA } from "./viramas.js";

const FLAG_HALF = String.raw`[\u{1F1E6}-\u{1F1FF}]`;
const JOINED = new RegExp(
  [
    String.raw`(?<!\n)(?=[\p{M}\u200C\u200D\u0E33\u0EB3\u1160-\u11FF])`, // marks, joiners, jamo
    String.raw`(?<!\n)(?=[\u{1F3FB}-\u{1F3FF}\u{E0020}-\u{E007F}])`, // skin tones, flag tags
    String.raw`(?<=\u200D)(?=[\p{L}\p{So}])`,
    String.raw`(?<=${VIRAMA})(?=\p{L})`,
    `(?<=(?<!${FLAG_HALF})(?:${FLAG_HALF}{2}){0,64}${FLAG_HALF})(?=${FLAG_HALF})`,
    String.raw`(?<=\u0644)(?=[\u0622\u0623\u0625\u0627])`, // lam, alef
    String.raw`(?<=\r)(?=\n)`,
  ].join("|"),
  "uy",
);

/**
 * The first place from `unit` on, and no later than `limit`, that is not inside a shape.
 * @param {string} text
 * @param {number} unit
 * @param {number} limit
 */
export function clusterEnd(text, unit, limit) {
  let end = unit;
  while (end < limit && isInside(text, end)) end += 1;
  return end;
}

/**
 * @param {string} text
 * @param {number} unit
 */
function isInside(text, unit) {
  const next = text.charCodeAt(unit);
  if (next < 0x300 && next !== 0x0a) return false;
  if ((text.codePointAt(unit - 1) ?? 0) > 0xffff) return true;
  JOINED.lastIndex = unit;
  return JOINED.test(text);
}
