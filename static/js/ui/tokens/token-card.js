import { announce } from "../announce.js";
import { copyResultButton } from "../clipboard.js";
import { segmented } from "../controls.js";
import { el } from "../dom.js";
import { Layout } from "./layout.js";
import { TokenPane } from "./token-pane.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @import { Tokens } from "./layout.js"
 * @import { Marks } from "./token-pane.js"
 */

const VIEWS = { text: "Text", pieces: "Pieces", ids: "Token IDs" };

/**
 * A prompt's token pane, with a view switch and copy buttons.
 * @param {Context} context
 * @param {import("../result.js").Result<any>} result whose answer is given to `show`
 */
export function tokenCard({ engine, field }, result) {
  const view = field("view", "text", Object.keys(VIEWS));
  const pane = new TokenPane(engine, announce);
  let draw = () => {};
  view.onChange(() => draw());
  const copies = [
    copyResultButton(result, "Copy prompt", () => {
      const { tokens } = pane.layout;
      return (tokens.original ?? tokens).text;
    }),
    copyResultButton(result, "Copy ids", () => `[${pane.layout.tokens.ids.join(", ")}]`),
  ];
  const actions = el("div", { class: "row push" }, copies);

  return {
    pane,
    elements: [
      el(
        "div",
        { class: "stack" },
        el("div", { class: "row token-bar" }, segmented("View", view, VIEWS), actions),
        el("div", { class: "card token-card" }, pane.elements),
      ),
    ],
    /**
     * @param {string} tokenizer its id
     * @param {Tokens | undefined} tokens
     * @param {Marks} [marks]
     */
    show(tokenizer, tokens, marks) {
      const layout = tokens && new Layout(tokens, pane.layout);
      draw = () => pane.show(tokenizer, layout, { ...marks, view: view.value });
      draw();
    },
  };
}
