import { announce } from "../announce.js";
import { copyButton } from "../clipboard.js";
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
 * A prompt's tokens in any view, over the facts on the one that is pointed at.
 * @param {Context} context
 */
export function tokenCard({ engine, field }) {
  const view = field("view", "text", Object.keys(VIEWS));
  const tokenView = new TokenView(engine, "The prompt's tokens");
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
  const copies = [
    copyButton("Copy prompt", () => layout.tokens.text),
    copyButton("Copy ids", () => `[${layout.tokens.ids.join(", ")}]`),
  ];
  const viewSwitch = segmented("View", view, VIEWS);

  return {
    elements: [
      el("div", { class: "row" }, viewSwitch, el("div", { class: "row push" }, copies)),
      el("div", { class: "card token-card" }, tokenView.element, inspector.element),
    ],
    /**
     * @param {string} id the tokenizer's
     * @param {Tokens | undefined} tokens
     * @param {Marks} [nextMarks]
     */
    show(id, tokens, nextMarks = {}) {
      for (const copy of copies) copy.disabled = !tokens;
      tokenizer = id;
      layout = new Layout(tokens ?? NOTHING, layout);
      marks = nextMarks;
      chosen = null;
      light(null);
      draw();
    },
  };
}
