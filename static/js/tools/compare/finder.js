/**
 * Has Python find the places of disagreement, a stretch of text at a time. So a keystroke can
 * overtake a long job, and only the stretches that it changed are asked for again.
 */

/**
 * @import { Engine } from "../../engine/engine.js"
 * @import { Layout } from "../../ui/tokens/layout.js"
 * @import { Places } from "./places.js"
 *
 * @typedef {object} Stretch
 * @property {number} from in UTF-16 units
 * @property {string} text
 * @property {number[]} counts how many tokens each tokenizer has in it
 * @property {Int32Array<ArrayBuffer>} offsets their starts and ends, counted from its start
 * @property {Places} [places] counted likewise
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
   * @param {(soFar: Places) => boolean} goOn asked before each request to Python
   * @returns {Promise<Places | null>} null if it was told to stop
   */
  async find(layouts, goOn) {
    /** @type {Places} */
    const all = { starts: [], ends: [] };
    for (const stretch of this.#divide(layouts)) {
      const { from, text, counts, offsets } = stretch;
      if (!stretch.places && !goOn(all)) return null;
      const args = { text, counts, offsets: new Uint8Array(offsets.buffer) };
      /** @type {Places} */
      const places = stretch.places ?? (await this.#engine.tool("compare.disagreements", [], args));
      stretch.places = places;
      const base = layouts[0].offsets.toPoint(from);
      for (const start of places.starts) all.starts.push(base + start);
      for (const end of places.ends) all.ends.push(base + end);
    }
    return all;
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
      if (old && isSame(old, stretch)) stretch.places = old.places;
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
  const columns = layouts.flatMap((layout) => {
    const first = from && layout.tokenAt(from - 1) + 1;
    const stop = to < text.length ? layout.tokenAt(to - 1) + 1 : undefined;
    return [layout.tokens.starts.slice(first, stop), layout.tokens.ends.slice(first, stop)];
  });
  const offsets = new Int32Array(columns.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const column of columns) {
    for (let index = 0; index < column.length; index++) {
      offsets[at++] = Math.max(0, column[index] - base);
    }
  }
  const counts = layouts.map((_, number) => columns[2 * number].length);
  return { from, text: text.slice(from, to), counts, offsets };
}

/**
 * @param {Stretch} a
 * @param {Stretch} b
 */
function isSame(a, b) {
  return (
    a.text === b.text &&
    a.counts.join() === b.counts.join() &&
    a.offsets.every((offset, at) => offset === b.offsets[at])
  );
}
