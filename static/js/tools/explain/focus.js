/** Which token is explained. */

/**
 * @import { Context } from "../../shell/tools.js"
 * @import { Trace } from "./types.js"
 */

const SURROGATE_PAIRS = /[\uD800-\uDBFF][\uDC00-\uDFFF]/g;
// The word that is shown at first should fit on the screen.
const LONGEST_FIRST_WORD = 24;

/**
 * The character to explain, or -1 for none. It follows the caret, and the token chosen in Tokenize.
 * @param {Context} context
 */
export function followFocus(context) {
  const { engine, tokenizer, tool, text, input, selected, field, watch, encodeOptions } = context;
  const at = field("at", -1);
  const followCaret = () => {
    const before = text.value.slice(0, input.caret.value).replace(SURROGATE_PAIRS, " ");
    at.set(Math.max(0, before.length - 1));
  };
  const isTyping = () => input.caret.value >= 0 && tool.value === "explain";
  input.caret.onChange(() => isTyping() && followCaret());
  text.onChange(() => (isTyping() ? followCaret() : at.set(-1)));

  const now = () => ({ text: text.value, tokenizer: tokenizer.value });
  /** @type {{text: string, tokenizer: string} | undefined} */
  let chosenIn = now();
  selected.onChange(() => {
    chosenIn = tool.value === "tokenize" ? now() : undefined;
  });
  watch([selected], async () => {
    const [index, chosen] = [selected.value, chosenIn];
    if (index < 0 || chosen?.text !== text.value) return;
    const live = engine.live();
    // A failure shows in the trace, which meets it too.
    const tokens = await live
      .encode(chosen.tokenizer, chosen.text, encodeOptions())
      .catch(() => null);
    live.close();
    if (tokens?.ends[index] && tokens.text === text.value) at.set(tokens.starts[index]);
  });
  return at;
}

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
