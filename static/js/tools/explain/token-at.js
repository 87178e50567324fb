/** @import { Trace } from "./types.js" */

// The word that is shown at first should fit on the screen.
const LONGEST_FIRST_WORD = 24;

/**
 * The index of the token to explain; -1 if there are no tokens.
 * @param {Trace} trace
 * @param {number} at a character of the whole text, or -1 for a word that is worth explaining
 * @param {number} picked the token that was last clicked
 */
export function tokenAt({ tokens, words, start }, at, picked) {
  if (at < 0) {
    // The longest word that is cut, or else the longest.
    const counts = words.map(() => 0);
    for (const { word } of tokens) counts[word] += 1;
    const worth = words.map(({ text }, word) => {
      const fits = text.length <= LONGEST_FIRST_WORD ? text.length : 0;
      return counts[word] > 1 ? fits + LONGEST_FIRST_WORD : counts[word] * (fits + 1);
    });
    const best = worth.indexOf(Math.max(...worth));
    return tokens.findIndex(({ word }) => word === best);
  }
  if (tokens[picked]?.start === at - start) return picked;
  const index = tokens.findIndex(({ end }) => end > at - start);
  return index < 0 ? tokens.length - 1 : index;
}
