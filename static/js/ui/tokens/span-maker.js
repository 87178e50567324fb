import { firstIndex } from "./offsets.js";
import { runAt } from "./runs.js";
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
  /** The first token of each chip, if any chip stands for several. @type {number[] | undefined} */
  #firsts;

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
    const { folds = [] } = look;
    if (this.#isText || !folds.length) return;
    const isFirst = (/** @type {number} */ index) =>
      (runAt(folds, index)?.first ?? index) === index;
    this.#firsts = [...layout.tokens.ids.keys()].filter(isFirst);
  }

  get blockCount() {
    if (this.#isText) return this.#layout.cuts.length - 1;
    return Math.ceil(this.#chipCount / CHIPS_PER_BLOCK);
  }

  get #chipCount() {
    return (this.#firsts ?? this.#layout.tokens.ids).length;
  }

  /** @param {number} index a token's */
  blockOf(index) {
    if (this.#isText) return this.#layout.blockOf(index);
    const firsts = this.#firsts;
    const chip = firsts ? firstIndex(firsts.length, (at) => firsts[at] > index) - 1 : index;
    return Math.floor(chip / CHIPS_PER_BLOCK);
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
    const length = Math.min(CHIPS_PER_BLOCK, this.#chipCount - start);
    return Array.from({ length }, (_, offset) => {
      const first = this.#firsts?.[start + offset] ?? start + offset;
      const count = runAt(this.#look.folds ?? [], first)?.count ?? 1;
      const id = tokens.ids[first];
      const spelt = this.#look.view === "ids" ? String(id) : this.#lookup.piece(id);
      const text = count > 1 ? `${spelt} … ${count} tokens` : spelt;
      const classes = this.#classes({ first, count: 1 }, tints[first]);
      return { first, count, ids: [id], text, label: "", classes };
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
