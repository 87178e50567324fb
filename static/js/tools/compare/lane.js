import { announce } from "../../ui/announce.js";
import { el, fill } from "../../ui/dom.js";
import { Feedback } from "../../ui/feedback.js";
import { chip } from "../../ui/tokens/chip.js";
import { Layout } from "../../ui/tokens/layout.js";
import { TokenView } from "../../ui/tokens/token-view.js";
import { isDisputed } from "./places.js";

/**
 * @import { Engine } from "../../engine/engine.js"
 * @import { EncodeOptions, Entry, Result } from "../../engine/types.js"
 * @import { Look, TokenRange } from "../../ui/tokens/token-view.js"
 * @import { Places, Span } from "./places.js"
 */

const MOST_CHIPS = 16;

/** One tokenizer's card: its tokens, and the pieces of those that are lit. */
export class Lane {
  /** @type {Layout | undefined} */
  layout;
  unknowns = 0;
  #pieces = el("div", { class: "pieces" });
  #lightings = 0;
  #engine;
  #unknownId;
  #live;
  #feedback;
  #view;

  /**
   * @param {Engine} engine
   * @param {Entry} entry
   * @param {(span: Span | null, source: Lane) => void} onPoint
   */
  constructor(engine, { id, name, info }, onPoint) {
    this.id = id;
    this.name = name;
    this.#engine = engine;
    // Where the end token doubles as the unknown one, as in GPT-2, no text is ever unknown.
    const { unk, eos } = info.roles;
    this.#unknownId = unk?.id === eos?.id ? undefined : unk?.id;
    this.#live = engine.live();
    this.#feedback = new Feedback(engine);
    this.#view = new TokenView(engine, `Tokens of ${name}`);
    this.#view.onPoint = (range) => onPoint(range && this.#spanOf(range), this);
    this.#view.onSelect = async (range) => {
      onPoint(range && this.#spanOf(range), this);
      announce(await this.#lightTokens(range));
    };
    this.element = el(
      "div",
      { class: "card lane", "data-tokenizer": id },
      el("div", { class: "lane-head" }, el("h2", {}, name), this.#pieces, this.#feedback.element),
      this.#view.element,
    );
  }

  /**
   * @param {string} text
   * @param {EncodeOptions} options
   * @param {() => unknown} again
   */
  encode(text, options, again) {
    return this.#feedback.run("Tokenizing", () => this.#live.encode(this.id, text, options), again);
  }

  /** @param {Result | null} result */
  take(result) {
    if (result === this.layout?.tokens) return;
    this.layout = result ? new Layout(result, this.layout) : undefined;
    this.unknowns = result?.ids.filter((id) => id === this.#unknownId).length ?? 0;
    this.#lightTokens(null);
  }

  /**
   * @param {Look} look
   * @param {Places | null} places null when there is nothing to compare with
   */
  draw(look, places) {
    this.#view.element.hidden = !this.layout;
    /** @param {TokenRange} range */
    const classify = (range) => {
      if (!places) return "";
      return isDisputed(places, this.#spanOf(range)) ? "disputed" : "agreed";
    };
    if (this.layout) this.#view.show(this.id, this.layout, { ...look, classify });
  }

  /**
   * Light the tokens that cover a part of the text.
   * @param {Span | null} span
   * @param {boolean} stay do not scroll to them
   */
  light(span, stay) {
    const range = span && this.#rangeOf(span);
    if (range && !stay) this.#view.reveal(range.first);
    this.#lightTokens(range);
  }

  close() {
    this.#live.close();
  }

  /** @param {TokenRange} range */
  #spanOf({ first, count }) {
    const { starts = [], ends = [] } = this.layout?.tokens ?? {};
    return { start: starts[first], end: count ? ends[first + count - 1] : 0 };
  }

  /** @param {Span} span */
  #rangeOf({ start, end }) {
    if (!this.layout || !end) return null;
    const last = this.layout.tokenAt(this.layout.offsets.toUnit(end - 1));
    let first = last + 1;
    while (this.layout.tokens.ends[first - 1] > start) first -= 1;
    return first <= last ? { first, count: last + 1 - first } : null;
  }

  /**
   * @param {TokenRange | null} range
   * @returns {Promise<string>} their pieces, for screen readers
   */
  async #lightTokens(range) {
    const lighting = ++this.#lightings;
    this.#view.light(range);
    const { first, count } = range ?? { first: 0, count: 0 };
    const ids = this.layout?.tokens.ids.slice(first, first + Math.min(count, MOST_CHIPS)) ?? [];
    const found = await this.#engine.describe(this.id, ids).catch(() => []);
    if (lighting !== this.#lightings) return "";
    const chips = found.map(({ piece, kind }, at) =>
      chip(piece, this.layout?.tints[first + at] ?? 0, kind),
    );
    fill(this.#pieces, chips, count > MOST_CHIPS && "…");
    return found.map(({ piece }) => piece).join(" ");
  }
}
