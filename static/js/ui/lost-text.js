/**
 * Text that never reaches the model, as `engine.tool("quality.lost", [id], {text})` measures it.
 *
 * @typedef {object} Loss
 * @property {number} unknown characters that became the unknown token
 * @property {number} dropped characters that gave no token
 * @property {number} share both, of the characters that are not white space
 * @property {boolean} formatting invisible formatting is dropped too, which counts as no loss
 * @property {[number, number][]} spans the first places, in code points
 */

/**
 * Whether so much is lost that a token count only looks low, and must not be ranked as best.
 * @param {number} share
 */
export const isLossy = (share) => share >= 0.01;

/**
 * "37%", "<1%", or nothing if nothing is lost.
 * @param {number} share
 */
export const formatLoss = (share) =>
  isLossy(share) ? `${Math.floor(100 * share)}%` : share ? "<1%" : "";
