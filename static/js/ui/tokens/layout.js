import { cutIntoBlocks, LONGEST } from "./blocks.js";
import { clusterEnd } from "./clusters.js";
import { firstIndex, Offsets } from "./offsets.js";
import { assignTints } from "./tints.js";

/**
 * @typedef {object} Tokens What `engine.live().encode` gives. Offsets count code points.
 * @property {string} text
 * @property {number} characters
 * @property {Int32Array | number[]} ids
 * @property {Int32Array | number[]} starts
 * @property {Int32Array | number[]} ends
 * @property {Tokens} [original] the true text and offsets, where these are shortened for drawing
 *
 * @typedef {object} Run A stretch of text and the tokens that it is drawn for.
 * @property {number} first the first token's index
 * @property {number} count 0 for text that no token covers
 * @property {number} from in UTF-16 units; equal to `to` for tokens that cover no text
 * @property {number} to
 * @property {boolean} [continued] its token began in an earlier block
 */

/** Lays tokens over their text, so that each character is drawn once whatever the offsets do. */
export class Layout {
  /** @type {Tokens} */
  tokens;
  /** @type {Uint8Array} */
  tints;
  /** Where each token is drawn, in code points. Unlike `starts`, this never goes back. */
  #anchors;
  /** @type {number[] | undefined} */
  #cuts;

  /**
   * @param {Tokens} tokens
   * @param {Layout} [previous] the same text before an edit, whose tints are kept
   */
  constructor(tokens, previous) {
    this.tokens = tokens;
    this.tints = assignTints(tokens.ids, previous?.tokens.ids, previous?.tints);
    this.offsets = new Offsets(tokens.text, tokens.characters);
    const { starts, ends } = tokens;
    const anchors = new Int32Array(ends.length);
    let anchor = 0;
    let reach = 0;
    let textEnd = 0;
    for (let index = 0; index < anchors.length; index++) {
      // A token from no text has the offsets (0, 0): it goes after the token before it.
      if (ends[index] === 0) anchor = reach;
      else {
        if (starts[index] > anchor) anchor = starts[index];
        if (ends[index] > reach) reach = ends[index];
        textEnd = index + 1;
      }
      anchors[index] = anchor;
    }
    if (textEnd) anchors.fill(tokens.characters, textEnd);
    this.#anchors = anchors;
    /** Only the template's tokens stand before this index, and from `textEnd` on. */
    this.textStart = textEnd && ends.findIndex((end) => end > 0);
    this.textEnd = textEnd;
  }

  get cuts() {
    const { text, ids } = this.tokens;
    const dense = ids.length > LONGEST && ids.length > text.length / 2;
    this.#cuts ??= cutIntoBlocks(text, dense ? LONGEST / 3 : LONGEST);
    return this.#cuts;
  }

  /**
   * The block of text in which a token starts.
   * @param {number} index
   */
  blockOf(index) {
    const { cuts } = this;
    const unit = this.offsets.toUnit(this.#anchors[index]);
    return firstIndex(cuts.length - 2, (block) => cuts[block + 1] > unit);
  }

  /**
   * The token of the character at `unit`, or else the last one before it; -1 if there is none.
   * @param {number} unit
   */
  tokenAt(unit) {
    let index = this.#firstFrom(this.offsets.toPoint(unit) + 1) - 1;
    while (index >= 0 && this.tokens.ends[index] === 0) index -= 1;
    return index;
  }

  /**
   * @param {number} block
   * @returns {Run[]}
   */
  runs(block) {
    const { offsets, tokens } = this;
    const [from, to] = this.cuts.slice(block, block + 2);
    const first = this.#firstFrom(offsets.toPoint(from));
    const stop = to < tokens.text.length ? this.#firstFrom(offsets.toPoint(to)) : tokens.ids.length;
    /** @param {number} index */
    const endOf = (index) =>
      clusterEnd(tokens.text, Math.min(to, offsets.toUnit(tokens.ends[index])), to);

    /** @type {Run[]} */
    const runs = [];
    if (first > 0 && endOf(first - 1) > from) {
      runs.push({ first: first - 1, count: 1, from, to: endOf(first - 1), continued: true });
    }
    for (let index = first; index < stop; index++) {
      const last = runs.at(-1);
      const drawn = last?.to ?? from;
      const anchor = offsets.toUnit(this.#anchors[index]);
      const start = Math.max(anchor, drawn);
      const end = tokens.ends[index] > tokens.starts[index] ? Math.max(start, endOf(index)) : start;
      const repeats =
        last?.from === end && tokens.ids[last.first] === tokens.ids[index] && !last.continued;
      if (last && (repeats || (anchor < drawn && !last.continued))) {
        last.count += 1;
        last.to = end;
        continue;
      }
      if (start > drawn) runs.push({ first: index, count: 0, from: drawn, to: start });
      runs.push({ first: index, count: 1, from: start, to: end });
    }
    const drawn = runs.at(-1)?.to ?? from;
    if (drawn < to) runs.push({ first: stop, count: 0, from: drawn, to });
    return runs;
  }

  /** @param {number} point */
  #firstFrom(point) {
    return firstIndex(this.#anchors.length, (index) => this.#anchors[index] >= point);
  }
}

export const NO_TOKENS = new Layout({ text: "", characters: 0, ids: [], starts: [], ends: [] });
