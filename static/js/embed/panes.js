import { find } from "../ui/dom.js";
import { Inspector } from "../ui/tokens/inspector.js";
import { Layout } from "../ui/tokens/layout.js";
import { TokenView } from "../ui/tokens/token-view.js";

/** @import { Describer, Look, TokenRange } from "../ui/tokens/token-view.js" */

const NOTHING = new Layout({ text: "", characters: 0, ids: [], starts: [], ends: [] });

/** A figure's tokens, the ids under them, and the facts on the one that is pointed at. */
export class Panes {
  #views;
  #inspector;
  #tokenizer = "";
  #layout = NOTHING;
  /** @type {TokenRange | null} */
  #chosen = null;

  /**
   * @param {ShadowRoot} root
   * @param {Describer} describer
   * @param {(message: string) => void} announce
   */
  constructor(root, describer, announce) {
    this.#inspector = new Inspector(describer, find("#inspector", HTMLElement, root));
    this.#views = [
      new TokenView(describer, "Tokens", find("#tokens", HTMLElement, root)),
      new TokenView(describer, "Token ids", find("#token-ids", HTMLElement, root)),
    ];
    for (const view of this.#views) {
      view.onPoint = (range) => this.#light(range ?? this.#chosen);
      view.onSelect = async (range) => announce((await this.#choose(range)) || "");
      // The facts cover the figure's controls, so they go when the focus moves on.
      view.element.addEventListener("blur", () => this.#choose(null));
    }
  }

  /**
   * @param {string} tokenizer
   * @param {Layout | undefined} layout
   * @param {string} view
   * @param {boolean} whitespace
   */
  show(tokenizer, layout, view, whitespace) {
    this.#tokenizer = tokenizer;
    this.#layout = layout ?? NOTHING;
    const looks = { both: ["pieces", "ids"], hide: [] }[view] ?? [view];
    this.#views.forEach((pane, index) => {
      const look = /** @type {Look["view"]} */ (looks[index]);
      pane.element.hidden = !look;
      pane.show(tokenizer, look ? this.#layout : NOTHING, { view: look, whitespace });
    });
    this.#choose(null);
  }

  /** @param {TokenRange | null} range */
  #choose(range) {
    this.#chosen = range;
    return this.#light(range);
  }

  /** @param {TokenRange | null} range */
  async #light(range) {
    for (const view of this.#views) view.light(range);
    if (!range) return this.#inspector.clear();
    return this.#inspector.show(this.#tokenizer, this.#layout.tokens, range);
  }
}
