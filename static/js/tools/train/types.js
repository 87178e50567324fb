/**
 * @typedef {object} Step One merge, and the state just before it.
 * @property {[left: number, right: number, count: number][]} pairs the commonest; the first is merged
 * @property {number[]} places where the sample has that pair, counted in its first tokens
 * @property {[before: number[], after: number[]]} [example] a word with it, if the sample has none
 *
 * @typedef {object} Run What tokplay_core.page.train records. Tokens are ids.
 * @property {Record<number, string>} labels each token's readable text
 * @property {number} firstListed the lowest id to list in the vocabulary
 * @property {number} firstMerged the id that the first merge makes
 * @property {number} startSize
 * @property {Step[]} steps
 * @property {number[][]} sample the lines at the start of the text, before any merge
 * @property {boolean} isExcerpt
 * @property {number[]} training tokens per word, after each number of merges
 * @property {number[]} heldOut the same, or nothing if no text is held out
 * @property {boolean} ranOut whether it ended for lack of pairs
 * @property {string} scripts those that new entries are kept to
 * @property {number} addedCharacters
 * @property {boolean} cutsAtMarks
 * @property {string[]} notes on a start from a GGUF
 * @property {Job} job added here: what was asked
 *
 * @typedef {object} Job
 * @property {string} title
 * @property {string[]} ids the tokenizer to start from, if any
 * @property {boolean} jinja whether its chat template may be tried
 * @property {object} args
 */

export {};
