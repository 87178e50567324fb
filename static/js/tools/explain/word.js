/** How the model got from the chosen token's word to its tokens. */

import { el, fill } from "../../ui/dom.js";
import { formatPiece, plural } from "../../ui/format.js";
import { chip } from "../../ui/tokens/chip.js";
import { TINTS } from "../../ui/tokens/tints.js";
import { drawLattice } from "./lattice.js";
import { drawMerges } from "./merges.js";

/**
 * @import { Field } from "../../ui/field.js"
 * @import { Matches, Trace, Word } from "./types.js"
 *
 * @typedef {{element: HTMLElement, name: string, caption: string}} WordPicture
 * @typedef {{elements: HTMLElement[], showStep?: (step: number) => void}} Drawing
 */

const LONGEST_REST = 30;
const NAME_PARTS = /[\p{L}\p{M}\p{N}]+/gu;
/** @type {Partial<Record<Word["method"], string>>} */
const CAPTIONS = {
  merges: "merges, with their ranks",
  matches: "longest matches",
  lattice: "best path, with scores",
};

/**
 * It needs no engine, and only css/word-view.css beside the base styles, so embeds use it too.
 * @param {Field<number>} step how many merges are shown; -1 for all
 */
export function wordView(step) {
  const element = el("div", { class: "stack word-view" });
  /** @type {Word | undefined} */
  let word;
  let typed = "";
  /** @type {Drawing} */
  let drawing = { elements: [] };
  step.onChange((value) => drawing.showStep?.(value));
  return {
    element,
    /**
     * @param {Trace | null} trace
     * @param {number} index the chosen token's, or -1
     */
    show(trace, index) {
      const { tokens = [], words = [] } = trace ?? {};
      const number = tokens[index]?.word;
      if (words[number] === word) return;
      word = words[number];
      typed = word ? [...(trace?.text ?? "")].slice(word.start, word.end).join("").trim() : "";
      const first = tokens.findIndex((token) => token.word === number);
      drawing = word ? draw(word, (place) => (first + place) % TINTS, step) : { elements: [] };
      fill(element, drawing.elements);
      drawing.showStep?.(step.value);
    },
    /** @returns {WordPicture | null} null for a word that has no diagram */
    picture() {
      const diagram = element.querySelector(".card");
      if (!word || !(diagram instanceof HTMLElement)) return null;
      const merges = word.method === "merges" ? word.merges.length : 0;
      const partway = step.value >= 0 && step.value < merges;
      const shown = partway
        ? `after ${step.value} of ${plural(merges, "merge")}`
        : CAPTIONS[word.method];
      const label = (typed.match(NAME_PARTS) ?? []).join("-").slice(0, LONGEST_REST);
      const name = [word.method, label, partway && `step-${step.value}`].filter(Boolean).join("-");
      return { element: diagram, name, caption: `${formatPiece(typed || word.text)} · ${shown}` };
    },
  };
}

/**
 * @param {Word} word
 * @param {(place: number) => number} tint of a token, by its place in the word
 * @param {Field<number>} step
 * @returns {Drawing}
 */
function draw(word, tint, step) {
  /** @param {string} title @param {string} rule @param {HTMLElement[]} [parts] */
  const section = (title, rule, parts = []) => ({
    elements: [el("h2", { class: "heading" }, title), el("p", { class: "muted" }, rule), ...parts],
  });
  switch (word.method) {
    case "merges": {
      const rule = word.whole
        ? "This word is in the vocabulary, so the model takes it whole, with no need to merge."
        : "The adjacent pair with the lowest rank is merged, until no pair has a rank.";
      const { elements, showStep } = drawMerges(word, tint, (wanted) => step.set(wanted));
      return { ...section("Merges", rule, elements), showStep };
    }
    case "matches": {
      const rule = "From the left, the model keeps taking the longest vocabulary entry that fits.";
      return section("Matches", rule, drawMatches(word, tint));
    }
    case "lattice": {
      const rule = "Of all the ways to split the word, the highest sum of scores wins.";
      return section("Best path", rule, drawLattice(word, tint));
    }
    case "lookup":
      return section(
        "Look-up",
        `The word is ${word.found ? "in the vocabulary" : "not in the vocabulary, so it is unknown"}.`,
      );
    default:
      return section("Added token", "It is matched in the text, and never reaches the model.");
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
  const heads = ["Rest of the word", "Longest entry", "Shorter entries"].map((name) =>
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
      ? ["No vocabulary entry matches the start of ", code(stuck ?? "")]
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
