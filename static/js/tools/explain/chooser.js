/** The excerpt's tokens to choose from, and what made the cuts around the chosen one. */

import { announce } from "../../ui/announce.js";
import { button } from "../../ui/controls.js";
import { el, fill } from "../../ui/dom.js";
import { Field } from "../../ui/field.js";
import { formatNumber } from "../../ui/format.js";
import { Layout } from "../../ui/tokens/layout.js";
import { TokenView } from "../../ui/tokens/token-view.js";
import { describeCuts } from "./stages.js";

/**
 * @import { Engine } from "../../engine/engine.js"
 * @import { Answer } from "./index.js"
 */

const NO_SAFE_CUT = " No safe cut is near, so this part is explained as if it stood alone.";

/**
 * @param {Engine} engine
 * @param {Field<number>} at the chosen character
 * @param {() => void} onNewWord the visitor has chosen a token of another word
 */
export function tokenChooser(engine, at, onNewWord) {
  // Several tokens can start at one character, so `at` alone does not tell them apart.
  const picked = new Field(-1);
  /** @type {Answer | null} */
  let trace = null;
  let index = -1;

  const view = new TokenView(engine, "Tokens: choose one to explain");
  view.onSelect = (chosen) => {
    if (!trace || !chosen?.count) return;
    // Where several tokens are drawn as one shape, each click goes on to the next of them.
    const goesOn = index >= chosen.first && index + 1 < chosen.first + chosen.count;
    const next = goesOn ? index + 1 : chosen.first;
    if (trace.tokens[next].word !== trace.tokens[index].word) onNewWord();
    picked.set(next);
    at.set(trace.start + trace.tokens[next].start);
    announce(el("p", {}, describeCuts(trace, next)).textContent);
  };

  const excerpt = excerptBar(at);
  const card = el("div", { class: "card" }, view.element);
  const cuts = el("p", { id: "explain-cuts" });
  return {
    element: el("div", { class: "stack" }, card, excerpt.element, cuts),
    picked,
    /**
     * @param {Answer | null} answer
     * @param {number} chosen the token's index, or -1
     */
    show(answer, chosen) {
      card.hidden = !answer?.text;
      if (answer && answer !== trace) view.show(answer.tokenizer, layoutOf(answer));
      [trace, index] = [answer, chosen];
      excerpt.show(trace);
      view.light(index < 0 ? null : { first: index, count: 1 });
      if (index >= 0) view.reveal(index);
      const none = trace?.text
        ? "This text gives no tokens."
        : "Type some text, or pick an example.";
      fill(cuts, trace && (index < 0 ? none : describeCuts(trace, index)));
    },
  };
}

/**
 * Which part of a long text is shown, with buttons to the parts beside it.
 * @param {Field<number>} at
 */
function excerptBar(at) {
  let [start, end] = [0, 0];
  const earlier = button("Earlier", () => at.set(start - 1));
  const later = button("Later", () => at.set(end));
  const range = el("p", { class: "muted" });
  const element = el("div", { class: "row excerpt" }, range, earlier, later);
  return {
    element,
    /** @param {Answer | null} trace */
    show(trace) {
      element.hidden = !trace || trace.end - trace.start === trace.length;
      if (!trace) return;
      ({ start, end } = trace);
      earlier.disabled = start === 0;
      later.disabled = end === trace.length;
      const [from, to, all] = [start + 1, end, trace.length].map(formatNumber);
      range.textContent = `Characters ${from}–${to} of ${all}.${trace.exact ? "" : NO_SAFE_CUT}`;
    },
  };
}

/** @param {Answer} trace */
function layoutOf({ text, start, end, tokens }) {
  const [ids, starts, ends] = /** @type {const} */ (["id", "start", "end"]).map((key) =>
    tokens.map((token) => token[key]),
  );
  return new Layout({ text, characters: end - start, ids, starts, ends });
}
