import { el } from "../dom.js";
import { formatPiece } from "../format.js";
import { VirtualList } from "../virtual-list.js";
import { drawSpans, elementsOf, spansOf } from "./spans.js";

/**
 * @import { Description } from "../../engine/types.js"
 * @import { Layout } from "./layout.js"
 * @import { Span } from "./spans.js"
 *
 * @typedef {{first: number, count: number}} TokenRange
 *
 * @typedef {object} Describer The engine is one.
 * @property {(tokenizer: string, id: number) => Description | undefined} described
 * @property {(tokenizer: string, ids: number[]) => Promise<unknown>} describe
 *
 * @typedef {object} Look
 * @property {"text" | "pieces" | "ids"} [view]
 * @property {boolean} [whitespace] mark spaces, tabs and line ends
 * @property {(range: TokenRange) => string} [classify] further CSS classes for some tokens
 */

const TINTS = 6;
const CHIPS_PER_BLOCK = 300;
const SPACED = /^ [^ \n]{1,24}$/u;
const INVISIBLE = /^(?:(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}])+$/u;

/** Draws the tokens that are in view, however many there are. It needs only css/tokens.css. */
export class TokenView {
  /** @type {Layout | undefined} */
  layout;
  /** The pointer is over these tokens, or has left. @type {(range: TokenRange | null) => void} */
  onPoint = () => {};
  /** A click or a key chose these. @type {(range: TokenRange | null) => void} */
  onSelect = (range) => this.light(range);
  #tokenizer = "";
  /** @type {Look} */
  #look = {};
  /** @type {TokenRange | null} */
  #lit = null;
  /** @type {Set<number>} */
  #undescribed = new Set();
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
    this.#tokenizer = tokenizer;
    this.layout = layout;
    this.#look = look;
    this.element.dataset.view = look.view ?? "text";
    this.element.classList.toggle("show-whitespace", Boolean(look.whitespace));
    this.#redraw();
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
    if (!this.layout || index >= this.layout.tokens.ids.length) return;
    const block = this.#isText() ? this.layout.blockOf(index) : Math.floor(index / CHIPS_PER_BLOCK);
    this.#list.reveal(
      block,
      (item) =>
        elementsOf(item)[spansOf(item).findIndex((span) => span.first + span.count > index)],
    );
  }

  #isText() {
    return (this.#look.view ?? "text") === "text";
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

  #redraw() {
    const { layout } = this;
    if (!layout) return;
    this.#list.show(
      this.#isText()
        ? layout.cuts.length - 1
        : Math.ceil(layout.tokens.ids.length / CHIPS_PER_BLOCK),
    );
  }

  /**
   * @param {number} block
   * @param {HTMLElement} [element]
   */
  #draw(block, element = el("div", { class: "block" })) {
    const layout = /** @type {Layout} */ (this.layout);
    const spans = this.#isText() ? this.#textSpans(layout, block) : this.#chips(layout, block);
    drawSpans(element, spans, Boolean(this.#look.whitespace));
    this.#lightBlock(element);
    return element;
  }

  /** @param {Element} block */
  #lightBlock(block) {
    const spans = spansOf(block);
    elementsOf(block).forEach((element, at) => {
      element.toggleAttribute("data-lit", this.#isLit(spans[at]));
    });
  }

  /**
   * @param {Layout} layout
   * @param {number} block
   * @returns {Span[]}
   */
  #textSpans(layout, block) {
    let previousTint = -1;
    return layout.runs(block).map(({ first, count, from, to, continued }) => {
      const text = layout.tokens.text.slice(from, to);
      if (!count) return { first, count, ids: [], text, label: "", classes: "gap" };
      const ids = layout.tokens.ids.slice(first, first + count);
      // Tokens that share a character can bring the same tint round again: there is one to spare.
      previousTint = first % TINTS === previousTint ? TINTS : first % TINTS;
      let classes = this.#classes({ first, count }, ids[0], previousTint);
      let label = "";
      if (text ? INVISIBLE.test(text) : layout.tokens.ends[first] > 0) classes += " invisible";
      else if (!text) label = this.#piece(ids[0]) + (count > 1 ? ` ×${count}` : "");
      if (text && count > 1) classes += " shared";
      if (SPACED.test(text)) classes += " spaced";
      return { first, count, ids: continued ? [] : ids, text, label, classes };
    });
  }

  /**
   * @param {Layout} layout
   * @param {number} block
   * @returns {Span[]}
   */
  #chips(layout, block) {
    const start = block * CHIPS_PER_BLOCK;
    return Array.from(layout.tokens.ids.slice(start, start + CHIPS_PER_BLOCK), (id, offset) => {
      const first = start + offset;
      const text = this.#look.view === "ids" ? String(id) : this.#piece(id);
      const classes = this.#classes({ first, count: 1 }, id, first % TINTS);
      return { first, count: 1, ids: [id], text, label: "", classes };
    });
  }

  /**
   * @param {TokenRange} range
   * @param {number} id
   * @param {number} tint
   */
  #classes(range, id, tint) {
    const kind = this.#describe(id)?.kind ?? "normal";
    const further = this.#look.classify?.(range);
    return `token tint-${tint}${kind === "normal" ? "" : ` ${kind}`}${further ? ` ${further}` : ""}`;
  }

  /** @param {number} id */
  #piece(id) {
    return formatPiece(this.#describe(id)?.piece ?? "…");
  }

  /**
   * What is known of a token. The rest is fetched in one request, and drawn when it comes.
   * @param {number} id
   */
  #describe(id) {
    const description = this.#describer.described(this.#tokenizer, id);
    if (description) return description;
    if (!this.#undescribed.size) {
      const tokenizer = this.#tokenizer;
      queueMicrotask(() => {
        const ids = [...this.#undescribed];
        this.#undescribed.clear();
        // A failure is the engine's to report; the tokens are drawn already.
        this.#describer.describe(tokenizer, ids).then(
          () => this.#redraw(),
          () => {},
        );
      });
    }
    this.#undescribed.add(id);
    return undefined;
  }

  /** @param {EventTarget | null} [target] */
  #rangeOf(target) {
    const token = target instanceof Element ? target.closest(".token") : null;
    const block = token?.parentElement;
    return block ? (spansOf(block)[elementsOf(block).indexOf(token)] ?? null) : null;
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
