import { announce } from "../../ui/announce.js";
import { find } from "../../ui/dom.js";
import { Inspector } from "../../ui/tokens/inspector.js";
import { Layout } from "../../ui/tokens/layout.js";
import { TokenView } from "../../ui/tokens/token-view.js";
import { cutAt } from "./limit.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @import { Field } from "../../ui/field.js"
 * @import { Describer, Look, TokenRange } from "../../ui/tokens/token-view.js"
 * @import { Answer } from "./index.js"
 */

const RIGHT_TO_LEFT = /^[^\p{L}\p{N}]*[\p{sc=Arab}\p{sc=Hebr}\p{sc=Syrc}\p{sc=Thaa}\p{sc=Nkoo}]/u;
const NOTHING = new Layout({ text: "", characters: 0, ids: [], starts: [], ends: [] });

/**
 * The tokens, the ids beside them, and the one token that is lit in both and in the text box.
 * @param {Context} context
 * @param {Describer} describer
 * @param {Field<Answer | null>} answer
 * @param {Field<number>} limit
 */
export function mountPanes(context, describer, answer, limit) {
  const { input, selected, view, whitespace } = context;
  const main = new TokenView(describer, "Tokens", find("#tokens"));
  const beside = new TokenView(describer, "Token ids", find("#token-ids"));
  const inspector = new Inspector(describer, find("#inspector"));
  const panes = [main, beside];
  /** @type {TokenRange | null} */
  let chosen = null;

  const draw = () => {
    const { tokenizer = "", layout = NOTHING } = answer.value ?? {};
    const cut = cutAt(layout, limit.value);
    /** @type {Look["classify"]} */
    const classify = ({ first, count }) => {
      if (!cut || first + count <= cut.from || first >= cut.to) return "";
      if (first > cut.from) return "over-limit";
      const start = layout.offsets.toUnit(layout.tokens.starts[first]);
      const leftwards = RIGHT_TO_LEFT.test(layout.tokens.text.slice(start, start + 20));
      return `over-limit first-over-limit${leftwards ? " right-to-left" : ""}`;
    };
    const mainView = /** @type {Look["view"] | "hide"} */ (view.value.replace("both", "pieces"));
    find("#panes").hidden = mainView === "hide";
    beside.element.hidden = view.value !== "both";
    if (mainView === "hide") main.show(tokenizer, NOTHING);
    else main.show(tokenizer, layout, { view: mainView, whitespace: whitespace.value, classify });
    beside.show(tokenizer, beside.element.hidden ? NOTHING : layout, { view: "ids", classify });
  };

  /** @param {TokenRange | null} range */
  const light = async (range) => {
    for (const pane of panes) pane.light(range);
    if (!answer.value || !range) return inspector.clear();
    return inspector.show(answer.value.tokenizer, answer.value.layout.tokens, range);
  };

  /** @param {TokenRange | null} range */
  const markSource = (range) => {
    const layout = answer.value?.layout;
    if (!range || layout?.tokens.text !== context.text.value) return input.mark();
    const { starts, ends } = layout.tokens;
    const span = [starts[range.first], ends[range.first + range.count - 1]];
    input.mark(...span.map((point) => layout.offsets.toUnit(point)));
  };

  /** @param {TokenRange | null} range */
  const choose = (range) => {
    chosen = range;
    selected.set(range?.first ?? -1);
    return light(range);
  };

  /** @param {number} index */
  const reveal = (index) => {
    for (const pane of panes) pane.reveal(index);
    choose({ first: index, count: 1 });
  };

  const followCaret = () => {
    const layout = answer.value?.layout;
    if (input.caret.value < 0 || layout?.tokens.text !== context.text.value) return false;
    // The character before the caret is the one that was just typed.
    const index = layout.tokenAt(Math.max(0, input.caret.value - 1));
    if (index >= 0) reveal(index);
    return index >= 0;
  };

  for (const pane of panes) {
    const other = pane === main ? beside : main;
    pane.onPoint = (range) => {
      if (range) other.reveal(range.first);
      light(range ?? chosen);
      markSource(range);
    };
    pane.onSelect = async (range) => {
      if (range) other.reveal(range.first);
      markSource(range);
      announce((await choose(range)) || "");
    };
    pane.element.addEventListener("blur", () => input.mark());
  }
  input.caret.onChange(followCaret);
  let drawnText = "";
  answer.watch((shown) => {
    draw();
    const text = shown?.layout.tokens.text ?? "";
    if (!followCaret()) {
      choose(null);
      // A text that was not typed is a new one, and is read from its start.
      if (text !== drawnText) for (const pane of panes) pane.element.scrollTop = 0;
    }
    drawnText = text;
  });
  for (const field of [view, whitespace, limit]) field.onChange(draw);
  view.onChange(() => chosen && reveal(chosen.first));
  return { reveal };
}
