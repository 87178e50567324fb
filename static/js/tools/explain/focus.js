/** Which character is explained. */

/** @import { Context } from "../../shell/tools.js" */

const SURROGATE_PAIRS = /[\uD800-\uDBFF][\uDC00-\uDFFF]/g;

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
