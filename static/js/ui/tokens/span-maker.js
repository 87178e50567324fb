import { TINTS } from "./tints.js";

/**
 * @import { Layout } from "./layout.js"
 * @import { Lookup } from "./lookup.js"
 * @import { Span } from "./spans.js"
 * @import { Look, TokenRange } from "./token-view.js"
 */

const CHIPS_PER_BLOCK = 300;
const SPACED = /^ [^ \n]{1,24}$/u;
const INVISIBLE = /^(?:(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}])+$/u;

/** What each block of a view shows: stretches of the text, or one chip for each token. */
export class SpanMaker {
  #lookup;
  #layout;
  #look;
  #isText;

  /**
   * @param {Lookup} lookup
   * @param {Layout} layout
   * @param {Look} look
   */
  constructor(lookup, layout, look) {
    this.#lookup = lookup;
    this.#layout = layout;
    this.#look = look;
    this.#isText = (look.view ?? "text") === "text";
  }

  get blockCount() {
    if (this.#isText) return this.#layout.cuts.length - 1;
    return Math.ceil(this.#layout.tokens.ids.length / CHIPS_PER_BLOCK);
  }

  /** @param {number} index a token's */
  blockOf(index) {
    return this.#isText ? this.#layout.blockOf(index) : Math.floor(index / CHIPS_PER_BLOCK);
  }

  /**
   * @param {number} block
   * @returns {Span[]}
   */
  spans(block) {
    return this.#isText ? this.#stretches(block) : this.#chips(block);
  }

  /** @param {number} block */
  #stretches(block) {
    const { tokens, tints } = this.#layout;
    let tint = -1;
    return this.#layout.runs(block).map(({ first, count, from, to, continued }) => {
      const text = tokens.text.slice(from, to);
      if (!count) return { first, count, ids: [], text, label: "", classes: "gap" };
      const ids = count > 1 ? tokens.ids.slice(first, first + count) : [tokens.ids[first]];
      // Tokens that share a character can bring the same tint round again: then the spare is used.
      tint = tints[first] === tint ? TINTS : tints[first];
      let classes = this.#classes({ first, count }, tint);
      let label = "";
      if (text ? INVISIBLE.test(text) : tokens.ends[first] > 0) classes += " invisible";
      else if (!text) label = this.#lookup.piece(ids[0]) + (count > 1 ? ` ×${count}` : "");
      if (text && count > 1) classes += " shared";
      if (SPACED.test(text)) classes += " spaced";
      return { first, count, ids: continued ? [] : ids, text, label, classes };
    });
  }

  /** @param {number} block */
  #chips(block) {
    const { tokens, tints } = this.#layout;
    const start = block * CHIPS_PER_BLOCK;
    return Array.from(tokens.ids.slice(start, start + CHIPS_PER_BLOCK), (id, offset) => {
      const first = start + offset;
      const text = this.#look.view === "ids" ? String(id) : this.#lookup.piece(id);
      const classes = this.#classes({ first, count: 1 }, tints[first]);
      return { first, count: 1, ids: [id], text, label: "", classes };
    });
  }

  /**
   * @param {TokenRange} range
   * @param {number} tint
   */
  #classes(range, tint) {
    // An unknown token must show even when it shares its character with an ordinary one.
    let kind = "normal";
    for (let index = range.first; index < range.first + range.count && kind === "normal"; index++) {
      kind = this.#lookup.kind(this.#layout.tokens.ids[index]);
    }
    const further = this.#look.classify?.(range);
    return `token tint-${tint}${kind === "normal" ? "" : ` ${kind}`}${further ? ` ${further}` : ""}`;
  }
}
