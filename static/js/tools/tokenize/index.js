/** The Tokenize tab. Its markup is templates/tokenize.html, so that it shows before any script. */

import { announceAtPause } from "../../ui/announce.js";
import { bind } from "../../ui/controls.js";
import { embeddedJson, find } from "../../ui/dom.js";
import { Feedback } from "../../ui/feedback.js";
import { Field } from "../../ui/field.js";
import { formatCompression, plural } from "../../ui/format.js";
import { Layout } from "../../ui/tokens/layout.js";
import { withPrerendered } from "../../ui/tokens/prerendered.js";
import { mountExports } from "./exports.js";
import { mountLimit } from "./limit.js";
import { mountPane } from "./pane.js";
import { mountReview } from "./review.js";

/**
 * @import { EncodeOptions } from "../../engine/types.js"
 * @import { Context } from "../../shell/tools.js"
 * @import { Prerendered } from "../../ui/tokens/prerendered.js"
 *
 * @typedef {object} Answer The tokens on screen, and what they answer.
 * @property {string} tokenizer
 * @property {EncodeOptions} options
 * @property {Layout} layout
 */

export const usesText = true;

/**
 * @param {HTMLElement} panel
 * @param {Context} context
 */
export function mount(panel, context) {
  const { engine, tokenizer, text, addSpecialTokens, specialTokens } = context;
  /** @type {Prerendered} */
  const first = embeddedJson("#first-tokens");
  const answer = new Field(/** @type {Answer | null} */ (null));
  const isFirst = () =>
    tokenizer.value === first.tokenizer &&
    text.value === first.tokens.text &&
    addSpecialTokens.value &&
    !specialTokens.value;
  if (isFirst())
    answer.set({ tokenizer: first.tokenizer, options: {}, layout: new Layout(first.tokens) });

  const chosenEarly = find("[name=view]:checked", HTMLInputElement, panel);
  if (!chosenEarly.defaultChecked) context.view.set(chosenEarly.value);
  for (const radio of panel.querySelectorAll("input[name=view]")) {
    bind(/** @type {HTMLInputElement} */ (radio), context.view);
  }
  bind(find("#whitespace", HTMLInputElement), context.whitespace);
  answer.watch(showCounts);
  const limit = context.field("limit", 0);
  const pane = mountPane(context, withPrerendered(engine, first), answer, limit);
  mountLimit(answer, limit, (index) => pane.reveal(index));
  mountReview(context, answer);
  mountExports(engine, answer);

  const feedback = new Feedback(engine, find("#tokenize-feedback"));
  const live = engine.live();
  let requests = 0;
  const update = async () => {
    const request = ++requests;
    const asked = { tokenizer: tokenizer.value, options: context.encodeOptions() };
    const encode = () => live.encode(asked.tokenizer, text.value, asked.options);
    // While the prerendered tokens are the answer, there is no wait to show and nothing to lose.
    const answered = request === 1 && isFirst();
    panel.ariaBusy = String(!answered);
    const tokens = await (answered
      ? encode().catch(() => null)
      : feedback.run("Tokenizing", encode, update));
    if (request !== requests || (answered && !tokens)) return;
    panel.ariaBusy = "false";
    answer.set(tokens && { ...asked, layout: new Layout(tokens, answer.value?.layout) });
    if (tokens && request > 1) {
      announceAtPause(plural(tokens.ids.length, "token"));
    }
  };
  context.watch([tokenizer, text, addSpecialTokens, specialTokens], update);
}

/** @param {Answer | null} answer */
function showCounts(answer) {
  const tokens = answer?.layout.tokens;
  const counts = {
    tokens: tokens?.ids.length,
    characters: tokens?.characters,
    compression: tokens && formatCompression(tokens.characters, tokens.ids.length),
  };
  for (const [name, count] of Object.entries(counts)) {
    find(`[data-stat=${name}]`).textContent = String(count ?? "–");
  }
}
