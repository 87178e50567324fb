import { clusterEnd } from "./clusters.js";

const SHORTEST = 300;
export const LONGEST = 2400;
const SLACK = 100;

/**
 * Cut a text into blocks that are quick to draw: at line ends, or in a long line at a space.
 * @param {string} text
 * @param {number} [longest]
 * @returns {number[]} where each block starts, then the text's length, in UTF-16 units
 */
export function cutIntoBlocks(text, longest = LONGEST) {
  const cuts = [0];
  let start = 0;
  let lineEnd = 0;
  do {
    if (lineEnd <= start + SHORTEST) {
      lineEnd = text.indexOf("\n", start + SHORTEST) + 1 || text.length;
    }
    start = lineEnd <= start + longest + SLACK ? lineEnd : cutLongLine(text, start + longest);
    cuts.push(start);
  } while (start < text.length);
  return cuts;
}

/**
 * @param {string} text
 * @param {number} near
 */
function cutLongLine(text, near) {
  // Most tokenizers put a space at the start of a token, so a cut before one splits no token.
  const space = text.slice(near, near + SLACK).indexOf(" ");
  if (space >= 0) return near + space;
  const cut = clusterEnd(text, near, near + SLACK);
  return (text.codePointAt(cut - 1) ?? 0) > 0xffff ? cut - 1 : cut;
}
