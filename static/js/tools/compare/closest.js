/** @import { Entry } from "../../engine/types.js" */

// Another of the visitor's tokenizers must be clearly closer than any of the site's.
const OWN_HANDICAP = 0.5;

/**
 * The tokenizer that `entry` most likely comes from, judged without loading any.
 * @param {Entry} entry
 * @param {Entry[]} candidates
 * @returns {Entry | undefined}
 */
export function closestTo(entry, candidates) {
  /** @param {Entry} other */
  const score = (other) => likeness(entry, other) - (other.own ? OWN_HANDICAP : 0);
  return candidates.filter(({ id }) => id !== entry.id).sort((a, b) => score(b) - score(a))[0];
}

/**
 * Up to 1 for the same start, end and other such tokens, and up to 1 for the same size.
 * @param {Entry[]} pair
 */
function likeness(...pair) {
  const [one, other] = pair.map(
    ({ info }) => new Set(Object.values(info.roles).map(({ id, token }) => `${id} ${token}`)),
  );
  const shared = [...one].filter((token) => other.has(token)).length;
  const sizes = pair.map(({ info }) => info.vocabSize);
  return shared / (Math.min(one.size, other.size) || 1) + Math.min(...sizes) / Math.max(...sizes);
}
