import { el, fill } from "../dom.js";
import { formatBytes, formatPiece } from "../format.js";

/**
 * @import { Description } from "../../engine/types.js"
 * @import { Tokens } from "./layout.js"
 * @import { Describer, TokenRange } from "./token-view.js"
 *
 * @typedef {[name: string, value: string]} Fact
 */

const MOST_TOKENS = 24;
const LISTS = ["Id", "Piece", "Bytes"];

/** Facts on the tokens that are pointed at: id, piece, bytes and offsets. Between times, a legend. */
export class Inspector {
  #describer;
  #resting;
  /** @type {TokenRange | null} */
  #wanted = null;

  /**
   * @param {Describer} describer
   * @param {HTMLElement} [element] what it holds is shown while no token is, in place of the legend
   */
  constructor(describer, element = el("div")) {
    this.#describer = describer;
    if (!element.firstChild) fill(element, legend());
    this.#resting = [...element.childNodes];
    this.element = element;
    element.classList.add("inspector");
  }

  clear() {
    this.#wanted = null;
    if (!this.#resting[0].parentNode) fill(this.element, this.#resting);
  }

  /**
   * @param {string} tokenizer its id
   * @param {Tokens} tokens
   * @param {TokenRange} range
   * @param {(range: TokenRange) => Fact[]} [moreFacts] one of the same name replaces the usual one
   * @returns {Promise<string>} the same facts as a sentence, for screen readers
   */
  async show(tokenizer, tokens, range, moreFacts) {
    const { first, count } = range;
    this.#wanted = range;
    const ids = [...tokens.ids.slice(first, first + Math.min(count, MOST_TOKENS))];
    const describe = () => ids.flatMap((id) => this.#describer.described(tokenizer, id) ?? []);
    if (describe().length < ids.length) {
      await this.#describer.describe(tokenizer, ids).catch(() => {});
    }
    const descriptions = describe();
    if (range !== this.#wanted) return "";
    if (!descriptions.length) {
      this.clear();
      return "";
    }

    const lines = withFacts(usualFacts(tokens, range, ids, descriptions), moreFacts?.(range) ?? []);
    const lists = lines.map((facts) => el("dl", {}, facts.map(drawFact)));
    fill(this.element, lists);
    return lines.flatMap((facts) => facts.map((fact) => fact.join(" "))).join(", ");
  }
}

/**
 * @param {Tokens} tokens
 * @param {TokenRange} range
 * @param {number[]} ids the first of the range
 * @param {Description[]} descriptions of those
 * @returns {Fact[][]} by line
 */
function usualFacts(tokens, { first, count }, ids, descriptions) {
  const last = first + count - 1;
  const kind = descriptions.find((description) => description.kind !== "normal")?.kind;
  const more = count > ids.length ? " …" : "";
  /** @type {Fact[][]} */
  const lines = [
    [
      ["Id", ids.join(" ") + more],
      ["Offsets", `${tokens.starts[first]}–${tokens.ends[last]}`],
      count > 1 ? ["Tokens", `${first + 1}–${last + 1}`] : ["Token", `${first + 1}`],
    ],
    [
      ["Piece", descriptions.map(({ piece }) => formatPiece(piece)).join(" ") + more],
      ["Bytes", formatBytes(descriptions.flatMap(({ bytes }) => bytes)) + more],
    ],
  ];
  if (kind) lines[1].push(["Kind", kind]);
  return lines;
}

/**
 * Facts with new names get a line of their own.
 * @param {Fact[][]} lines
 * @param {Fact[]} facts
 */
function withFacts(lines, facts) {
  const usual = new Map(lines.flat().map((fact) => [fact[0], fact]));
  for (const [name, value] of facts) usual.get(name)?.splice(1, 1, value);
  const others = facts.filter(([name]) => !usual.has(name));
  return others.length ? [...lines, others] : lines;
}

/** @param {Fact} fact */
function drawFact([name, value]) {
  const attributes = { class: LISTS.includes(name) && "list" };
  return el("div", attributes, el("dt", {}, name), el("dd", { title: value }, value));
}

function legend() {
  const entries = [
    el("li", {}, el("span", { class: "badge" }, "3"), " tokens in one shape"),
    el("li", { class: "swatch special" }, "special"),
    el("li", { class: "swatch unknown" }, "unknown"),
    el("li", { class: "swatch byte" }, "bytes"),
  ];
  return [
    el("p", {}, "Point at a token to see its id, piece and bytes."),
    el("ul", { class: "legend", "aria-label": "Legend" }, entries),
  ];
}
