import { el } from "../dom.js";
import { VirtualList } from "../virtual-list.js";
import { Lookup } from "./lookup.js";
import { SpanMaker } from "./span-maker.js";
import { drawSpans, elementsOf, spansOf } from "./spans.js";

/**
 * @import { Description } from "../../engine/types.js"
 * @import { Layout } from "./layout.js"
 *
 * @typedef {{first: number, count: number}} TokenRange
 *
 * @typedef {object} Describer The engine is one.
 * @property {(tokenizer: string, id: number) => Description | undefined} described
 * @property {(tokenizer: string, ids: number[]) => Promise<Description[]>} describe
 *
 * @typedef {object} Look
 * @property {"text" | "pieces" | "ids"} [view]
 * @property {boolean} [whitespace] mark spaces, tabs and line ends
 * @property {(range: TokenRange) => string} [classify] further CSS classes for some tokens
 * @property {TokenRange[]} [folds] runs of tokens, in order, each to be drawn as one chip
 */

/** Draws the tokens that are in view, however many there are. It needs only css/tokens.css. */
export class TokenView {
  /** @type {Layout | undefined} */
  layout;
  /** The pointer is over these tokens, or has left. @type {(range: TokenRange | null) => void} */
  onPoint = () => {};
  /** A click or a key chose these. @type {(range: TokenRange | null) => void} */
  onSelect = (range) => this.light(range);
  /** @type {SpanMaker | undefined} */
  #spanMaker;
  #whitespace = false;
  /** @type {TokenRange | null} */
  #lit = null;
  /** The elements that have `data-lit`, so that the others are not touched. */
  #outlined = new WeakSet();
  /** @type {{index: number, scrollTop: number} | undefined} */
  #revealed;
  #describer;
  #list;

  /**
   * @param {Describer} describer
   * @param {string} label for screen readers
   * @param {HTMLElement} [element] prerendered tokens stay in it until the first `show`
   */
  constructor(describer, label, element = el("div")) {
    this.#describer = describer;
    this.element = element;
    element.classList.add("tokens");
    Object.assign(element, { role: "group", ariaLabel: label, tabIndex: 0 });
    this.#list = new VirtualList(element, (block, old) => this.#draw(block, old));
    element.addEventListener("pointerover", (event) => this.onPoint(this.#rangeOf(event.target)));
    element.addEventListener("pointerleave", () => this.onPoint(null));
    element.addEventListener("click", (event) => this.onSelect(this.#rangeOf(event.target)));
    element.addEventListener("keydown", (event) => this.#step(event));
    element.addEventListener("focus", () => {
      if (!this.#lit && element.matches(":focus-visible")) this.onSelect(this.#firstInView());
    });
  }

  /**
   * @param {string} tokenizer its id
   * @param {Layout} layout
   * @param {Look} [look]
   */
  show(tokenizer, layout, look = {}) {
    const lookup = new Lookup(this.#describer, tokenizer, () => this.#correct());
    this.layout = layout;
    this.#spanMaker = new SpanMaker(lookup, layout, look);
    this.#revealed = undefined;
    this.#whitespace = Boolean(look.whitespace);
    if (this.element.dataset.view !== (look.view ?? "text")) {
      this.element.dataset.view = look.view ?? "text";
    }
    this.element.classList.toggle("show-whitespace", this.#whitespace);
    this.#list.show(this.#spanMaker.blockCount);
  }

  /** Pieces that have just arrived are wider than their stand-ins, and move what was revealed. */
  #correct() {
    const revealed = this.#revealed;
    const stayed = revealed?.scrollTop === this.element.scrollTop;
    this.#list.show(this.#spanMaker?.blockCount ?? 0);
    if (stayed) this.reveal(revealed.index);
  }

  /**
   * Outline some tokens.
   * @param {TokenRange | null} range
   */
  light(range) {
    this.#lit = range;
    for (const [, block] of this.#list.drawn()) this.#lightBlock(block);
  }

  /**
   * Scroll a token into view.
   * @param {number} index
   */
  reveal(index) {
    if (!this.#spanMaker || index >= (this.layout?.tokens.ids.length ?? 0)) return;
    this.#list.reveal(
      this.#spanMaker.blockOf(index),
      (item) =>
        elementsOf(item)[spansOf(item).findIndex((span) => span.first + span.count > index)],
    );
    this.#revealed = { index, scrollTop: this.element.scrollTop };
  }

  /** @param {TokenRange} range */
  #isLit({ first, count }) {
    const lit = this.#lit;
    return Boolean(lit && count && first < lit.first + lit.count && lit.first < first + count);
  }

  #firstInView() {
    const { top } = this.element.getBoundingClientRect();
    const tokens = [...this.element.querySelectorAll(".token")];
    return this.#rangeOf(tokens.find((token) => token.getBoundingClientRect().top >= top));
  }

  /**
   * @param {number} block
   * @param {HTMLElement} [element]
   */
  #draw(block, element = el("div", { class: "block" })) {
    drawSpans(element, this.#spanMaker?.spans(block) ?? [], this.#whitespace);
    this.#lightBlock(element);
    return element;
  }

  /** @param {Element} block */
  #lightBlock(block) {
    const elements = elementsOf(block);
    spansOf(block).forEach((span, at) => {
      const [element, lit] = [elements[at], this.#isLit(span)];
      if (lit === this.#outlined.has(element)) return;
      element.toggleAttribute("data-lit", lit);
      if (lit) this.#outlined.add(element);
      else this.#outlined.delete(element);
    });
  }

  /** @param {EventTarget | null} [target] */
  #rangeOf(target) {
    const token = target instanceof Element ? target.closest(".token") : null;
    const block = token?.parentElement;
    return block
      ? (spansOf(block)[elementsOf(block).indexOf(/** @type {HTMLElement} */ (token))] ?? null)
      : null;
  }

  /** @param {KeyboardEvent} event */
  #step(event) {
    const last = (this.layout?.tokens.ids.length ?? 0) - 1;
    if (event.key === "Escape") this.onSelect(null);
    if (last < 0 || event.altKey || event.metaKey) return;
    const { first, count } = this.#lit ?? { first: 0, count: 0 };
    const wanted = { ArrowLeft: first - 1, ArrowRight: first + count, Home: 0, End: last }[
      event.key
    ];
    if (wanted === undefined) return;
    event.preventDefault();
    const index = Math.max(0, Math.min(last, wanted));
    this.reveal(index);
    this.onSelect({ first: index, count: 1 });
  }
}
