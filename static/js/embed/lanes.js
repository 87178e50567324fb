import { el, fill, find } from "../ui/dom.js";
import { plural } from "../ui/format.js";
import { TokenPane } from "../ui/tokens/token-pane.js";

/**
 * @import { Layout } from "../ui/tokens/layout.js"
 * @import { PaneLook } from "../ui/tokens/token-pane.js"
 * @import { Describer, TokenRange } from "../ui/tokens/token-view.js"
 * @import { Named } from "./settings.js"
 */

/** A figure's tokens: a lane for each tokenizer, as templates/figure.html draws them. */
export class Lanes {
  /** A click or a key chose these tokens. @type {(range: TokenRange) => void} */
  onChoose = () => {};
  /** @type {{head: HTMLElement, pane: TokenPane, element: HTMLElement}[]} */
  #lanes = [];
  #element;
  #inspectors;
  #describer;
  #announce;

  /**
   * @param {ShadowRoot} root
   * @param {Describer} describer
   * @param {(message: string) => void} announce
   */
  constructor(root, describer, announce) {
    this.#element = find("#lanes", HTMLElement, root);
    this.#inspectors = find("#inspector", HTMLElement, root);
    this.#describer = describer;
    this.#announce = announce;
  }

  /**
   * @param {Named[]} tokenizers
   * @param {Layout[] | null} layouts theirs, if known
   * @param {PaneLook} look
   */
  show(tokenizers, layouts, look) {
    const compared = tokenizers.length > 1;
    if (tokenizers.length !== this.#lanes.length) {
      fill(this.#inspectors);
      this.#lanes = tokenizers.map((_, at) => this.#lane(at === 0));
      fill(this.#element, ...this.#lanes.map(({ element }) => element));
    }
    this.#element.hidden = look.view === "hide" && !compared;
    tokenizers.forEach(({ id, name }, at) => {
      const { head, pane, element } = this.#lanes[at];
      const layout = layouts?.[at];
      head.hidden = !compared;
      const count = layout && el("span", {}, plural(layout.tokens.ids.length, "token"));
      fill(head, el("strong", {}, name), count);
      element.dataset.tokenizer = id;
      pane.elements[0].ariaLabel = compared ? `Tokens of ${name}` : "Tokens";
      pane.show(id, layout, look);
    });
  }

  /** @param {boolean} isFirst */
  #lane(isFirst) {
    const tokens = el("div", { id: isFirst && "tokens" });
    const ids = el("div", { id: isFirst && "token-ids", hidden: true });
    const inspector = this.#inspectors.appendChild(el("div", {}, el("span")));
    const pane = new TokenPane(this.#describer, this.#announce, { tokens, ids, inspector });
    pane.onChoose = (range) => range?.count && this.onChoose(range);
    // The inspector covers the figure's controls, so it goes when the focus moves on.
    for (const list of [tokens, ids]) list.addEventListener("blur", () => pane.choose(null));
    const head = el("p", { class: "lane-head" });
    return { head, pane, element: el("div", { class: "lane" }, head, tokens, ids) };
  }
}
