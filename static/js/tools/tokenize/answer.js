import { find } from "../../ui/dom.js";
import { plural } from "../../ui/format.js";
import { Layout } from "../../ui/tokens/layout.js";

/**
 * @import { EncodeOptions } from "../../engine/types.js"
 * @import { Context } from "../../shell/tools.js"
 * @import { Result } from "../../ui/result.js"
 * @import { Tokens } from "../../ui/tokens/layout.js"
 * @import { Prerendered } from "../../ui/tokens/prerendered.js"
 * @import { Review } from "./notices.js"
 *
 * @typedef {Prerendered & {review: Review}} FirstExample
 * @typedef {EncodeOptions & {text: string, textPair: string, words: boolean}} Input
 *
 * @typedef {Record<"starts" | "ends" | "types" | "words" | "sequences" | "special", number[]>} Details
 *   A number for each token, or -1 for none. Offsets count within the token's own text or word.
 *
 * @typedef {object} Answer The tokens on screen, and what they answer.
 * @property {string} tokenizer
 * @property {Input} input
 * @property {Layout} layout of both texts, where there are two
 * @property {number} characters
 * @property {Details} [details]
 * @property {Review} [review] the build's, for the first example
 */

/**
 * @param {Context} context
 * @param {ReturnType<typeof import("./options.js").mountOptions>} options
 * @param {FirstExample} first needs no Python
 * @returns {Result<Answer>}
 */
export function tokensResult(context, { textPair, words, details }, first) {
  const { engine, tokenizer, text, addSpecialTokens, specialTokens } = context;
  const live = engine.live();
  /** The last one, whose tints the next keeps. @type {Layout | undefined} */
  let layout;
  const isFirst = () =>
    tokenizer.value === first.tokenizer &&
    text.value === first.tokens.text &&
    addSpecialTokens.value &&
    !specialTokens.value;

  return context.result({
    label: "Tokenizing",
    inputs: [tokenizer, text, textPair, words, details, addSpecialTokens, specialTokens],
    feedback: find("#tokenize-feedback"),
    summary: (answer) => plural(answer.layout.tokens.ids.length, "token"),
    ask: async (task) => {
      const id = tokenizer.value;
      const options = context.encodeOptions();
      const input = { text: text.value, textPair: textPair.value, words: words.value, ...options };
      /** @type {{tokens: Tokens | null} & Partial<Answer>} */
      let found;
      if (input.textPair || input.words || details.value) {
        found = await engine.tool("tokenize.detailed", [id], input, task);
      } else if (isFirst()) found = { tokens: first.tokens, review: first.review };
      else found = { tokens: await live.encode(id, input.text, options, task) };

      const { tokens, ...more } = found;
      if (!tokens) return null;
      layout = new Layout(tokens, layout);
      return { tokenizer: id, input, layout, characters: tokens.characters, ...more };
    },
  });
}
