import { announce } from "../announce.js";
import { segmented } from "../controls.js";
import { el } from "../dom.js";
import { Inspector } from "./inspector.js";
import { Layout } from "./layout.js";
import { TokenView } from "./token-view.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @import { Tokens } from "./layout.js"
 * @import { Look, TokenRange } from "./token-view.js"
 *
 * @typedef {object} Marks
 * @property {Look["classify"]} [classify]
 * @property {(range: TokenRange) => TokenRange} [widen] to the tokens that are drawn as one
 */

const VIEWS = { text: "Text", pieces: "Pieces", ids: "Token IDs" };
/** @type {Tokens} */
const NOTHING = { text: "", characters: 0, ids: [], starts: [], ends: [] };

/**
 * A tool's tokens in any view, over the facts on the one that is pointed at.
 * @param {Context} context
 * @param {string} label for screen readers
 */
export function tokenCard({ engine, field }, label) {
  const view = field("view", "text", Object.keys(VIEWS));
  const tokenView = new TokenView(engine, label);
  const inspector = new Inspector(engine);
  let tokenizer = "";
  let layout = new Layout(NOTHING);
  /** @type {Marks} */
  let marks = {};
  /** @type {TokenRange | null} */
  let chosen = null;

  const draw = () => {
    const look = { view: /** @type {Look["view"]} */ (view.value), classify: marks.classify };
    tokenView.show(tokenizer, layout, look);
  };
  /** @param {TokenRange | null} range */
  const light = async (range) => {
    const whole = range && (marks.widen?.(range) ?? range);
    tokenView.light(whole);
    return whole ? inspector.show(tokenizer, layout.tokens, whole) : inspector.clear();
  };
  tokenView.onPoint = (range) => light(range ?? chosen);
  tokenView.onSelect = async (range) => {
    chosen = range;
    announce((await light(range)) || "");
  };
  view.onChange(draw);

  return {
    element: el("div", { class: "card token-card" }, tokenView.element, inspector.element),
    viewSwitch: segmented("View", view, VIEWS),
    idsAsJson: () => `[${layout.tokens.ids.join(", ")}]`,
    /**
     * @param {string} id the tokenizer's
     * @param {Tokens | undefined} tokens
     * @param {Marks} [nextMarks]
     */
    show(id, tokens, nextMarks = {}) {
      tokenizer = id;
      layout = new Layout(tokens ?? NOTHING, layout);
      marks = nextMarks;
      chosen = null;
      light(null);
      draw();
    },
  };
}
