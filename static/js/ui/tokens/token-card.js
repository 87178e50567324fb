import { announce } from "../announce.js";
import { copyButton, copyResultButton } from "../clipboard.js";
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
 * @param {import("../result.js").Result<any>} [result] whose answer is given to `show`
 */
export function tokenCard({ engine, field }, result) {
  const view = field("view", "text", Object.keys(VIEWS));
  const pane = new TokenPane(engine, announce);
  let draw = () => {};
  view.onChange(() => draw());
  const copies = Object.entries({
    "Copy prompt": () => pane.layout.tokens.text,
    "Copy ids": () => `[${pane.layout.tokens.ids.join(", ")}]`,
  }).map(([label, text]) =>
    result ? copyResultButton(result, label, text) : copyButton(label, text),
  );
  const actions = el("div", { class: "row push" }, copies);

  return {
    pane,
    /** The row of copy buttons, which takes more. */
    actions,
    elements: [
      el("div", { class: "row" }, segmented("View", view, VIEWS), actions),
      el("div", { class: "card token-card" }, pane.elements),
    ],
    /**
     * @param {string} tokenizer its id
     * @param {Tokens | undefined} tokens
     * @param {Marks} [marks]
     */
    show(tokenizer, tokens, marks) {
      for (const copy of copies) copy.disabled = !tokens;
      const layout = tokens && new Layout(tokens, pane.layout);
      draw = () => pane.show(tokenizer, layout, { ...marks, view: view.value });
      draw();
    },
  };
}
