import { counters } from "../../ui/counters.js";
import { el } from "../../ui/dom.js";
import { noticeList } from "../../ui/notices.js";
import { plainTextCard } from "../../ui/plain-text.js";
import { tokenCard } from "../../ui/tokens/token-card.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @import { Tokens } from "../../ui/tokens/layout.js"
 * @import { Marks } from "../../ui/tokens/token-pane.js"
 */

/**
 * A prompt's counts, tokens and decoded text.
 * @param {Context} context
 * @param {string} counted what the middle figure counts
 * @param {HTMLElement} decodingSwitch
 */
export function promptResult(context, counted, decodingSwitch) {
  const counts = counters("Tokens", counted, "Characters");
  const card = tokenCard(context);
  const notices = noticeList();
  const decoded = plainTextCard("Decoded");
  decodingSwitch.classList.add("push");
  return {
    showDecoded: decoded.show,
    showNotices: notices.show,
    /** @param {HTMLElement} feedback */
    column: (feedback) =>
      el(
        "div",
        { class: "stack answer" },
        counts.element,
        feedback,
        card.elements,
        notices.element,
        el("div", { class: "row" }, el("h2", { class: "heading" }, "Decoded"), decodingSwitch),
        decoded.element,
      ),
    /**
     * @param {string} tokenizer
     * @param {Tokens | undefined} tokens
     * @param {number} count of what is `counted`
     * @param {Marks} [marks]
     */
    show(tokenizer, tokens, count, marks) {
      counts.show(tokens ? [tokens.ids.length, count, tokens.characters] : null);
      card.show(tokenizer, tokens, marks);
    },
  };
}
