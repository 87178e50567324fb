import { counters } from "../../ui/counters.js";
import { el } from "../../ui/dom.js";
import { noticeList } from "../../ui/notices.js";
import { plainTextCard } from "../../ui/plain-text.js";
import { tokenCard } from "../../ui/tokens/token-card.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @import { Result } from "../../ui/result.js"
 * @import { Tokens } from "../../ui/tokens/layout.js"
 * @import { Marks } from "../../ui/tokens/token-pane.js"
 *
 * @typedef {object} Prompt
 * @property {string} tokenizer
 * @property {Tokens} tokens
 * @property {Marks} [marks]
 * @property {number} count the middle figure
 * @property {string} decoded
 * @property {string | false} notice
 */

/**
 * A prompt's counts, tokens and decoded text.
 * @param {Context} context
 * @param {Result<Prompt>} result
 * @param {string} counted what the middle figure counts
 * @param {HTMLElement} decodingSwitch
 */
export function promptColumn(context, result, counted, decodingSwitch) {
  const counts = counters("Tokens", counted, "Characters");
  const card = tokenCard(context, result);
  const notices = noticeList();
  const decoded = plainTextCard("Decoded");
  result.watch((prompt) => {
    counts.show(prompt && [prompt.tokens.ids.length, prompt.count, prompt.tokens.characters]);
    card.show(prompt?.tokenizer ?? "", prompt?.tokens, prompt?.marks);
    notices.show([prompt?.notice]);
    decoded.show(prompt?.decoded ?? "");
  });
  decodingSwitch.classList.add("push");
  result.feedback.element.classList.add("answer-feedback");
  return el(
    "div",
    { class: "stack answer" },
    counts.element,
    result.feedback.element,
    card.elements,
    notices.element,
    el("div", { class: "row" }, el("h2", { class: "heading" }, "Decoded"), decodingSwitch),
    decoded.element,
  );
}
