import { announce } from "../../ui/announce.js";
import { find } from "../../ui/dom.js";
import { TokenPane } from "../../ui/tokens/token-pane.js";
import { detailFacts, segmentsOf } from "./details.js";
import { limitMarker } from "./limit.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @import { Field } from "../../ui/field.js"
 * @import { Result } from "../../ui/result.js"
 * @import { Marks } from "../../ui/tokens/token-pane.js"
 * @import { Describer } from "../../ui/tokens/token-view.js"
 * @import { Answer } from "./answer.js"
 */

/**
 * The token pane, tied to the text box: the caret chooses a token, and a token marks its text.
 * @param {Context} context
 * @param {Describer} describer
 * @param {Result<Answer>} answer
 * @param {Field<number>} limit
 */
export function mountPane(context, describer, answer, limit) {
  const { input, selected, view, whitespace } = context;
  const card = find("#panes");
  const parts = { tokens: find("#tokens"), ids: find("#token-ids"), inspector: find("#inspector") };
  const pane = new TokenPane(describer, announce, parts);
  /** @type {Answer | null} */
  let shown = null;
  const showsBox = () => answer.value?.layout.tokens.text.startsWith(context.text.value);

  /** @param {number} [index] of the token to choose */
  const draw = (index) => {
    card.toggleAttribute("hidden", view.value === "hide");
    card.classList.toggle("both", view.value === "both");
    card.classList.toggle("detailed", Boolean(shown?.details));
    const look = { view: view.value, whitespace: whitespace.value };
    const marks = shown && marksFor(shown, limit.value);
    pane.show(shown?.tokenizer ?? "", shown?.layout, { ...look, ...marks }, index);
  };

  /** The character before the caret is the one that was just typed. */
  const tokenAtCaret = () => {
    const caret = input.caret.value;
    return caret >= 0 && shown && showsBox() ? shown.layout.tokenAt(Math.max(0, caret - 1)) : -1;
  };

  pane.onChoose = (range) => {
    // Explain tokenizes the main text alone, so these indexes would not be its own.
    const differs = shown?.input.textPair || shown?.input.words;
    selected.set(range && !differs ? range.first : -1);
  };
  pane.onPoint = (range) => {
    if (!range || !showsBox()) return input.mark();
    const { tokens, offsets } = pane.layout;
    const span = [tokens.starts[range.first], tokens.ends[range.first + range.count - 1]];
    input.mark(...span.map((point) => offsets.toUnit(point)));
  };
  input.caret.onChange(() => {
    const index = tokenAtCaret();
    if (index >= 0) pane.reveal(index);
  });
  answer.watch((next) => {
    const isNewText = next?.input.text !== shown?.input.text;
    shown = next;
    const index = tokenAtCaret();
    draw(index);
    // A text that was not typed is read from its start.
    if (index < 0 && isNewText) pane.scrollToStart();
  });
  for (const field of [view, whitespace, limit]) field.onChange(() => draw());
  return pane;
}

/**
 * @param {Answer} answer
 * @param {number} limit
 * @returns {Marks}
 */
function marksFor(answer, limit) {
  const { details } = answer;
  const overLimit = limitMarker(answer, limit);
  const segments = segmentsOf(answer);
  const later = segments.length > 1 ? Math.max(...segments.map(({ from }) => from)) : 0;
  return {
    classify: (range) =>
      later && range.first === later ? `${overLimit(range)} divided`.trim() : overLimit(range),
    facts: details && ((range) => detailFacts(details, range)),
  };
}
