import { Inspector } from "./inspector.js";
import { NO_TOKENS } from "./layout.js";
import { runAt } from "./runs.js";
import { TokenView } from "./token-view.js";

/**
 * @import { Fact } from "./inspector.js"
 * @import { Layout } from "./layout.js"
 * @import { Describer, Look, TokenRange } from "./token-view.js"
 *
 * @typedef {object} Marks What a tool adds to its tokens.
 * @property {Look["classify"]} [classify]
 * @property {Look["folds"]} [folds]
 * @property {(range: TokenRange) => Fact[]} [facts] more for the inspector; one of the same name
 *   replaces the inspector's own
 *
 * @typedef {Marks & {view?: string, whitespace?: boolean}} PaneLook
 */

/** What the upper and the lower list draw in each view. @type {Record<string, Look["view"][]>} */
const LISTS = {
  text: ["text"],
  pieces: ["pieces"],
  ids: ["ids"],
  both: ["pieces", "ids"],
  hide: [],
};

/** Tokens in any view, with an inspector for the one that is pointed at or chosen. */
export class TokenPane {
  /** The pointer or a key is on these tokens, or on none. @type {(range: TokenRange | null) => void} */
  onPoint = () => {};
  /** The choice has changed. @type {(range: TokenRange | null) => void} */
  onChoose = () => {};
  /** Stays lit after the pointer has left. @type {TokenRange | null} */
  chosen = null;
  layout = NO_TOKENS;
  #tokenizer = "";
  /** @type {PaneLook} */
  #look = {};
  #lists;
  #inspector;

  /**
   * @param {Describer} describer
   * @param {(message: string) => void} announce tells a screen reader
   * @param {{tokens?: HTMLElement, ids?: HTMLElement, inspector?: HTMLElement}} [parts] elements
   *   of a template to take over; those that are not given are made
   */
  constructor(describer, announce, { tokens, ids, inspector } = {}) {
    this.#lists = [
      new TokenView(describer, "Tokens", tokens),
      new TokenView(describer, "Token ids", ids),
    ];
    this.#inspector = new Inspector(describer, inspector);
    this.#lists[1].element.hidden = !ids || ids.hidden;
    /** The tokens, the ids that the view "both" puts under them, and the inspector. */
    this.elements = [...this.#lists, this.#inspector].map(({ element }) => element);

    this.#lists.forEach((list, at) => {
      /** @param {TokenRange | null} range */
      const follow = (range) => {
        if (range) this.#lists[1 - at].reveal(range.first);
        this.onPoint(range);
      };
      list.onPoint = (range) => {
        follow(range);
        this.#light(range ?? this.chosen);
      };
      list.onSelect = async (range) => {
        follow(range);
        announce(await this.choose(range));
      };
      list.element.addEventListener("blur", () => this.onPoint(null));
    });
  }

  /**
   * The chosen token stays chosen while the layout is the same, as when only the view changes.
   * @param {string} tokenizer its id
   * @param {Layout | undefined} layout
   * @param {PaneLook} [look] the view is "text", "pieces", "ids", "both" or "hide"
   * @param {number} [index] a token to choose and scroll to
   */
  show(tokenizer, layout = NO_TOKENS, look = {}, index = -1) {
    const { view = "text", whitespace, classify, folds } = look;
    const kept = layout === this.layout ? this.chosen : null;
    const chosen = index < 0 ? kept : { first: index, count: 1 };
    const scrolls = index >= 0 || view !== (this.#look.view ?? "text");
    this.#tokenizer = tokenizer;
    this.layout = layout;
    this.#look = look;
    // Drawing a list measures it. With all else written first, a keystroke needs one layout.
    this.choose(chosen);
    this.#lists.forEach((list, at) => {
      const drawn = LISTS[view][at];
      if (!drawn && list.element.hidden && list.layout === NO_TOKENS) return;
      list.element.hidden = !drawn;
      const own = { view: drawn, whitespace, classify, folds: drawn && folds };
      list.show(tokenizer, drawn ? layout : NO_TOKENS, own);
    });
    if (chosen && scrolls) for (const list of this.#lists) list.reveal(chosen.first);
  }

  /**
   * @param {TokenRange | null} range
   * @returns {Promise<string>} the inspector's facts as a sentence
   */
  choose(range) {
    this.chosen = range;
    this.onChoose(range);
    return this.#light(range);
  }

  /**
   * Scroll to a token and choose it.
   * @param {number} index
   */
  reveal(index) {
    for (const list of this.#lists) list.reveal(index);
    this.choose({ first: index, count: 1 });
  }

  scrollToStart() {
    for (const { element } of this.#lists) element.scrollTop = 0;
  }

  /** @param {TokenRange | null} range */
  async #light(range) {
    const { folds = [], facts } = this.#look;
    const { tokens } = this.layout;
    const whole = range && (runAt(folds, range.first) ?? range);
    for (const list of this.#lists) list.light(whole);
    if (whole)
      return this.#inspector.show(this.#tokenizer, tokens.original ?? tokens, whole, facts);
    this.#inspector.clear();
    return "";
  }
}
