import { announce } from "../../ui/announce.js";
import { el, fill } from "../../ui/dom.js";
import { Feedback } from "../../ui/feedback.js";
import { formatCodePoint, plural } from "../../ui/format.js";
import { TokenPane } from "../../ui/tokens/token-pane.js";
import { lossLabel } from "./counts.js";
import { touches } from "./places.js";

/**
 * @import { Engine } from "../../engine/engine.js"
 * @import { PaneLook } from "../../ui/tokens/token-pane.js"
 * @import { TokenRange } from "../../ui/tokens/token-view.js"
 * @import { Row } from "./comparer.js"
 * @import { Marks, Span } from "./places.js"
 */

const LISTED_LOSSES = 8;
const UNSEEN_ALONE = /^[\p{C}\p{M}]+$/u;

/** One tokenizer's card. */
export class Lane {
  #name = el("h2");
  #figures = el("p");
  #resting = el("p");
  #feedback;
  #pane;
  #retry;

  /**
   * @param {Engine} engine
   * @param {string} id
   * @param {(span: Span | null, source: Lane) => void} onPoint
   * @param {() => unknown} again
   */
  constructor(engine, id, onPoint, again) {
    this.id = id;
    this.#feedback = new Feedback(engine);
    this.#retry = () => engine.retry().then(again);
    const inspector = el("div", { "data-not-pictured": true }, this.#resting);
    this.#pane = new TokenPane(engine, announce, { inspector });
    this.#pane.onPoint = (range) => onPoint(range && this.#spanOf(range), this);
    this.element = el(
      "div",
      { class: "card lane", "data-tokenizer": id },
      el("div", { class: "lane-head" }, this.#name, this.#figures),
      this.#feedback.element,
      this.#pane.elements,
    );
  }

  /**
   * @param {Row} row
   * @param {PaneLook} look
   * @param {Marks} [marks] none when there is nothing to compare with
   */
  draw(row, look, marks) {
    const { name, layout, error } = row;
    this.#name.textContent = name;
    this.#pane.elements[0].ariaLabel = `Tokens of ${name}`;
    fill(this.#figures, layout && plural(layout.tokens.ids.length, "token"), " ", lossLabel(row));
    fill(this.#resting, listLosses(row) ?? "Point at a token to compare pieces and ids.");
    if (error) this.#feedback.error(error, Object(error).retryable && this.#retry);
    else this.#feedback.clear();

    /** @param {TokenRange} range */
    const classify = (range) => {
      if (!marks) return "";
      const span = this.#spanOf(range);
      if (touches(marks.cuts, span)) return "disputed";
      return touches(marks.ids, span) ? "agreed renumbered" : "agreed";
    };
    this.#pane.show(this.id, layout, { ...look, classify });
  }

  /**
   * Light the tokens that cover a part of the text.
   * @param {Span | null} span
   * @param {boolean} stay do not scroll to them
   */
  light(span, stay) {
    const range = span && this.#rangeOf(span);
    if (range && !stay) this.#pane.reveal(range.first);
    this.#pane.choose(range);
  }

  /** @param {TokenRange} range */
  #spanOf({ first, count }) {
    const { starts, ends } = this.#pane.layout.tokens;
    return { start: starts[first], end: count ? ends[first + count - 1] : 0 };
  }

  /** @param {Span} span */
  #rangeOf({ start, end }) {
    const { layout } = this.#pane;
    if (!layout.tokens.ids.length || !end) return null;
    const last = layout.tokenAt(layout.offsets.toUnit(end - 1));
    let first = last + 1;
    while (layout.tokens.ends[first - 1] > start) first -= 1;
    return first <= last ? { first, count: last + 1 - first } : null;
  }
}

/**
 * The first pieces of text that are lost. The tokens cannot show those that gave none.
 * @param {Row} row
 */
function listLosses({ layout, loss }) {
  if (!layout || !loss?.spans.length) return undefined;
  const texts = loss.spans.map(([start, end]) => {
    const text = layout.tokens.text.slice(layout.offsets.toUnit(start), layout.offsets.toUnit(end));
    return UNSEEN_ALONE.test(text) ? formatCodePoint(text) : text;
  });
  const listed = [...new Set(texts)].slice(0, LISTED_LOSSES);
  return ["Lost:", ...listed.flatMap((text) => [" ", el("bdi", { class: "loss" }, text)])];
}
