/** How the model got from the chosen token's word to its tokens. */

import { el } from "../../ui/dom.js";
import { formatPiece } from "../../ui/format.js";
import { chip } from "../../ui/tokens/chip.js";
import { TINTS } from "../../ui/tokens/tints.js";
import { drawLattice } from "./lattice.js";
import { drawMerges } from "./merges.js";

/**
 * @import { Field } from "../../ui/field.js"
 * @import { Matches, Trace } from "./types.js"
 */

const LONGEST_REST = 30;

/**
 * @param {Trace} trace
 * @param {number} index the chosen token's
 * @param {Field<number>} step how many merges are shown; -1 for all
 * @returns {HTMLElement[]}
 */
export function explainWord({ tokens, words }, index, step) {
  const word = words[tokens[index].word];
  const first = tokens.findIndex((token) => token.word === tokens[index].word);
  /** @param {number} number a token's place in the word */
  const tint = (number) => (first + number) % TINTS;
  /** @param {string} title @param {string} rule */
  const head = (title, rule) => [
    el("h2", { class: "heading" }, title),
    el("p", { class: "muted" }, rule),
  ];
  switch (word.method) {
    case "merges": {
      const rule = word.whole
        ? "This word is an entry, so the model takes it whole, with no need to merge."
        : "The pair of neighbours with the lowest rank is joined, until no pair has a rank.";
      return [...head("Merges", rule), ...drawMerges(word, step, tint)];
    }
    case "matches":
      return [
        ...head("Matches", "From the left, the longest entry that fits is taken, again and again."),
        ...drawMatches(word, tint),
      ];
    case "lattice":
      return [
        ...head("Best path", "Of all ways to spell the word, the highest sum of scores wins."),
        ...drawLattice(word, tint),
      ];
    case "lookup":
      return head(
        "Look-up",
        word.found ? "The word is an entry." : "The word is no entry, so it is unknown.",
      );
    default:
      return head(
        "Added token",
        "It is cut out of the text as it stands, and never reaches the model.",
      );
  }
}

/**
 * @param {Matches} word
 * @param {(number: number) => number} tint
 */
function drawMatches({ matches, limit, stuck }, tint) {
  /** @param {string} text */
  const code = (text) => {
    const characters = [...text];
    const more = characters.length > LONGEST_REST ? "…" : "";
    return el(
      "bdi",
      { class: "mono" },
      formatPiece(characters.slice(0, LONGEST_REST).join("")) + more,
    );
  };
  const heads = ["Still to spell", "Longest entry", "Shorter entries"].map((name) =>
    el("th", { scope: "col" }, name),
  );
  const rows = matches.map(({ id, piece, rest, shorter }, number) =>
    el(
      "tr",
      { "data-id": id },
      el("td", {}, code(rest)),
      el("td", {}, chip(piece, tint(number))),
      el(
        "td",
        { class: "muted" },
        shorter.flatMap((each) => [code(each), " "]),
      ),
    ),
  );
  const table = el(
    "table",
    { class: "table" },
    el("thead", {}, el("tr", {}, heads)),
    el("tbody", {}, rows),
  );
  const reason =
    limit === null
      ? ["No entry begins ", code(stuck ?? "")]
      : [`The word has over ${limit} characters`];
  const failure = el(
    "p",
    { class: "notice" },
    el("span", {}, reason, ", so the whole word is unknown."),
  );
  return [
    ...(rows.length ? [el("div", { class: "card matches" }, table)] : []),
    ...(stuck ? [failure] : []),
  ];
}
