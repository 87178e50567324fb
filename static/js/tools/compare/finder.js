/**
 * Has Python find the places of disagreement, a stretch of text at a time. So a keystroke can
 * overtake a long job, and only the stretches that it changed are asked for again.
 */

/**
 * @import { Engine } from "../../engine/engine.js"
 * @import { Layout } from "../../ui/tokens/layout.js"
 * @import { Marks } from "./places.js"
 *
 * @typedef {object} Stretch
 * @property {number} from in UTF-16 units
 * @property {string} text
 * @property {number[]} counts how many tokens each tokenizer has in it
 * @property {Int32Array<ArrayBuffer>} columns their starts, ends and ids
 * @property {Marks} [marks] like the starts and ends, counted from its start
 */

const STRETCH = 16_000;

export class PlaceFinder {
  /** @type {Stretch[]} */
  #stretches = [];
  #length = 0;
  #engine;

  /** @param {Engine} engine */
  constructor(engine) {
    this.#engine = engine;
  }

  /**
   * @param {Layout[]} layouts two or more, of one text
   * @param {Marks} all gets the places as they are found
   * @param {AbortSignal} signal
   */
  async find(layouts, all, signal) {
    for (const stretch of this.#divide(layouts)) {
      const { from, text, counts, columns } = stretch;
      const args = { text, counts, columns: new Uint8Array(columns.buffer) };
      /** @type {Marks} */
      const marks =
        stretch.marks ?? (await this.#engine.tool("compare.disagreements", [], args, { signal }));
      stretch.marks = marks;
      const base = layouts[0].offsets.toPoint(from);
      for (const kind of /** @type {const} */ (["cuts", "ids"])) {
        for (const start of marks[kind].starts) all[kind].starts.push(base + start);
        for (const end of marks[kind].ends) all[kind].ends.push(base + end);
      }
    }
  }

  /** @param {Layout[]} layouts */
  #divide(layouts) {
    const { text } = layouts[0].tokens;
    // What stands before an edit is where it was, and what follows has moved by the same amount.
    /** @type {Map<number, Stretch>} */
    const kept = new Map();
    for (const old of this.#stretches) {
      const places = [old.from, old.from + text.length - this.#length];
      const from = places.find((at) => at >= 0 && text.startsWith(old.text, at));
      if (from !== undefined) kept.set(from, old);
    }

    this.#length = text.length;
    this.#stretches = [];
    for (let from = 0; from < text.length; ) {
      const old = kept.get(from);
      const following = [...kept.keys()].filter((at) => at > from);
      const wanted = old ? from + old.text.length : Math.min(from + STRETCH, ...following);
      const stretch = cutOut(layouts, from, commonCut(layouts, wanted));
      if (old && isSame(old, stretch)) stretch.marks = old.marks;
      this.#stretches.push(stretch);
      from += stretch.text.length;
    }
    return this.#stretches;
  }
}

/**
 * The first end of a word, from `wanted` on, that no token lies across.
 * @param {Layout[]} layouts
 * @param {number} wanted
 */
function commonCut(layouts, wanted) {
  const [{ tokens, offsets }] = layouts;
  const wordEnds = /\S(?=[ \n])/g;
  wordEnds.lastIndex = wanted - 1;
  while (wordEnds.test(tokens.text)) {
    const cut = wordEnds.lastIndex;
    const point = offsets.toPoint(cut);
    if (!layouts.some((each) => each.tokens.ends[each.tokenAt(cut - 1)] > point)) return cut;
  }
  return tokens.text.length;
}

/**
 * @param {Layout[]} layouts
 * @param {number} from
 * @param {number} to
 * @returns {Stretch}
 */
function cutOut(layouts, from, to) {
  const { text } = layouts[0].tokens;
  const base = layouts[0].offsets.toPoint(from);
  const ranges = layouts.map((layout) => ({
    tokens: layout.tokens,
    first: from && layout.tokenAt(from - 1) + 1,
    stop: to < text.length ? layout.tokenAt(to - 1) + 1 : layout.tokens.ids.length,
  }));
  const counts = ranges.map(({ first, stop }) => Math.max(0, stop - first));
  const columns = new Int32Array(3 * counts.reduce((sum, count) => sum + count));
  let at = 0;
  for (const { tokens, first, stop } of ranges) {
    for (const column of [tokens.starts, tokens.ends, tokens.ids]) {
      const shift = column === tokens.ids ? 0 : base;
      for (let index = first; index < stop; index++) {
        columns[at++] = Math.max(0, column[index] - shift);
      }
    }
  }
  return { from, text: text.slice(from, to), counts, columns };
}

/**
 * @param {Stretch} a
 * @param {Stretch} b
 */
function isSame(a, b) {
  return (
    a.text === b.text &&
    a.counts.join() === b.counts.join() &&
    a.columns.every((number, at) => number === b.columns[at])
  );
}
