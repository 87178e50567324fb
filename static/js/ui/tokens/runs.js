/** Runs of tokens that stand for a picture, whose own spelling would bury the rest of a prompt. */

import { firstIndex, Offsets } from "./offsets.js";

/**
 * @import { Tokens } from "./layout.js"
 * @import { TokenRange } from "./token-view.js"
 */

/** @param {number[]} positions in rising order */
export function runsOf(positions) {
  /** @type {TokenRange[]} */
  const runs = [];
  for (const position of positions) {
    const last = runs.at(-1);
    if (last && last.first + last.count === position) last.count += 1;
    else runs.push({ first: position, count: 1 });
  }
  return runs;
}

/**
 * @param {TokenRange[]} runs
 * @param {number} index a token's
 */
export function runAt(runs, index) {
  const run = runs[firstIndex(runs.length, (at) => runs[at].first > index) - 1];
  return run && index < run.first + run.count ? run : undefined;
}

/**
 * The same tokens over a shorter text, in which each token of a run is spelt as `standIn`.
 * @param {Tokens} tokens
 * @param {TokenRange[]} runs
 * @param {string} standIn one character; or none, to draw a run as one chip with its count
 * @returns {Tokens}
 */
export function condense(tokens, runs, standIn) {
  if (!runs.length) return tokens;
  const offsets = new Offsets(tokens.text, tokens.characters);
  const starts = new Int32Array(tokens.ids.length);
  const ends = new Int32Array(tokens.ids.length);
  let text = "";
  let copied = 0;
  let removed = 0;
  for (let index = 0; index < starts.length; index++) {
    const [start, end] = [tokens.starts[index], tokens.ends[index]];
    const inRun = runAt(runs, index);
    // A token from no text has the offsets (0, 0), which these arrays start with.
    if (end > 0 && (standIn || !inRun)) {
      starts[index] = start - removed;
      ends[index] = inRun ? starts[index] + 1 : end - removed;
    }
    if (!inRun) continue;
    text += tokens.text.slice(copied, offsets.toUnit(start)) + standIn;
    copied = offsets.toUnit(end);
    removed += end - start - standIn.length;
  }
  text += tokens.text.slice(copied);
  const characters = tokens.characters - removed;
  return { ids: tokens.ids, text, characters, starts, ends, original: tokens };
}
