import { el, fill } from "../dom.js";
import { formatBytes, formatPiece } from "../format.js";

/**
 * @import { Tokens } from "./layout.js"
 * @import { Describer, TokenRange } from "./token-view.js"
 */

const MOST_TOKENS = 24;
const LISTS = ["Id", "Piece", "Bytes"];

/** Facts on the tokens that are pointed at: id, piece, bytes and offsets. */
export class Inspector {
  #describer;
  #hint;
  #requests = 0;

  /**
   * @param {Describer} describer
   * @param {HTMLElement} [element] what it holds is shown while no token is
   */
  constructor(describer, element = el("div", {}, "Point at a token to see its id and bytes.")) {
    this.#describer = describer;
    this.#hint = [...element.childNodes];
    this.element = element;
    element.classList.add("inspector");
  }

  clear() {
    this.#requests += 1;
    if (!this.#hint[0]?.parentNode) fill(this.element, this.#hint);
  }

  /**
   * @param {string} tokenizer its id
   * @param {Tokens} tokens
   * @param {TokenRange} range
   * @returns {Promise<string>} the same facts as a sentence, for screen readers
   */
  async show(tokenizer, tokens, { first, count }) {
    const request = ++this.#requests;
    const ids = [...tokens.ids.slice(first, first + Math.min(count, MOST_TOKENS))];
    const describe = () => ids.flatMap((id) => this.#describer.described(tokenizer, id) ?? []);
    if (describe().length < ids.length) {
      await this.#describer.describe(tokenizer, ids).catch(() => {});
    }
    const descriptions = describe();
    if (request !== this.#requests || !descriptions.length) return "";

    const last = first + count - 1;
    const kind = descriptions.find((description) => description.kind !== "normal")?.kind;
    const more = count > ids.length ? " …" : "";
    const lines = [
      [
        ["Id", ids.join(" ") + more],
        ["Offsets", `${tokens.starts[first]}–${tokens.ends[last]}`],
        count > 1 ? ["Tokens", `${first + 1}–${last + 1}`] : ["Token", `${first + 1}`],
      ],
      [
        ["Piece", descriptions.map(({ piece }) => formatPiece(piece)).join(" ") + more],
        ["Bytes", formatBytes(descriptions.flatMap(({ bytes }) => bytes)) + more],
        ...(kind ? [["Kind", kind]] : []),
      ],
    ];
    const lists = lines.map((facts) => el("dl", {}, facts.map(drawFact)));
    fill(this.element, lists);
    return lines.flatMap((facts) => facts.map((fact) => fact.join(" "))).join(", ");
  }
}

/** @param {string[]} fact */
function drawFact([name, value]) {
  const attributes = { class: LISTS.includes(name) && "list" };
  return el("div", attributes, el("dt", {}, name), el("dd", { title: value }, value));
}
