/** Pairs and split words: where each text's tokens are, and what the inspector says of them. */

/**
 * @import { Fact } from "../../ui/tokens/inspector.js"
 * @import { TokenRange } from "../../ui/tokens/token-view.js"
 * @import { Answer, Details } from "./answer.js"
 *
 * @typedef {{from: number, to: number}} Segment the indexes of one text's tokens
 */

/**
 * @param {Answer} answer
 * @returns {Segment[]} one for each text; the template's tokens are in none
 */
export function segmentsOf({ layout, input, details }) {
  if (!details || !input.textPair) return [{ from: layout.textStart, to: layout.textEnd }];
  const { sequences, words } = details;
  return [0, 1].map((number) => {
    /** @type {(sequence: number, at: number) => boolean} */
    const isOwn = (sequence, at) => sequence === number && words[at] >= 0;
    return {
      from: Math.max(0, sequences.findIndex(isOwn)),
      to: sequences.findLastIndex(isOwn) + 1,
    };
  });
}

/**
 * @param {Details} details
 * @param {TokenRange} range
 * @returns {Fact[]}
 */
export function detailFacts(details, { first, count }) {
  /** @param {number[]} column */
  const valuesOf = (column) =>
    [...new Set(column.slice(first, first + count))].map((n) => (n < 0 ? "none" : n)).join(" ");
  return [
    ["Offsets", `${details.starts[first]}–${details.ends[first + count - 1]}`],
    ["Type", valuesOf(details.types)],
    ["Word", valuesOf(details.words)],
    ["Sequence", valuesOf(details.sequences)],
    ["Special", valuesOf(details.special)],
  ];
}
