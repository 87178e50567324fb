import { announce } from "../../ui/announce.js";
import { find } from "../../ui/dom.js";
import { TokenPane } from "../../ui/tokens/token-pane.js";
import { limitMarker } from "./limit.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @import { Field } from "../../ui/field.js"
 * @import { Describer } from "../../ui/tokens/token-view.js"
 * @import { Answer } from "./index.js"
 */

/**
 * The token pane, tied to the text box: the caret chooses a token, and a token marks its text.
 * @param {Context} context
 * @param {Describer} describer
 * @param {Field<Answer | null>} answer
 * @param {Field<number>} limit
 */
export function mountPane(context, describer, answer, limit) {
  const { input, selected, view, whitespace } = context;
  const parts = { tokens: find("#tokens"), ids: find("#token-ids"), inspector: find("#inspector") };
  const pane = new TokenPane(describer, announce, parts);
  const showsBox = () => answer.value?.layout.tokens.text === context.text.value;

  const draw = () => {
    const { tokenizer = "", layout } = answer.value ?? {};
    const classify = layout && limitMarker(layout, limit.value);
    find("#panes").hidden = view.value === "hide";
    pane.show(tokenizer, layout, { view: view.value, whitespace: whitespace.value, classify });
  };

  const followCaret = () => {
    if (input.caret.value < 0 || !showsBox()) return false;
    // The character before the caret is the one that was just typed.
    const index = pane.layout.tokenAt(Math.max(0, input.caret.value - 1));
    if (index >= 0) pane.reveal(index);
    return index >= 0;
  };

  pane.onChoose = (range) => selected.set(range?.first ?? -1);
  pane.onPoint = (range) => {
    if (!range || !showsBox()) return input.mark();
    const { tokens, offsets } = pane.layout;
    const span = [tokens.starts[range.first], tokens.ends[range.first + range.count - 1]];
    input.mark(...span.map((point) => offsets.toUnit(point)));
  };
  input.caret.onChange(followCaret);
  answer.watch(() => {
    const before = pane.layout.tokens.text;
    draw();
    // A text that was not typed is a new one, and is read from its start.
    if (!followCaret() && pane.layout.tokens.text !== before) pane.scrollToStart();
  });
  for (const field of [view, whitespace, limit]) field.onChange(draw);
  return pane;
}
