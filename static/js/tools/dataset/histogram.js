/** Rows by their length, with the limit as a line that can be dragged. */

import { el, fill } from "../../ui/dom.js";
import { formatNumber, plural } from "../../ui/format.js";

/** @import { Bar } from "./types.js" */

const MOST_TICKS = 5;

export class Histogram {
  /** @type {Bar[]} */
  #bars = [];
  #limit = 0;
  #columns = el("div", { class: "bars", role: "group", "aria-label": "Rows by tokens" });
  #axis = el("div", { class: "axis", "aria-hidden": "true" });
  #peak = el("span", { class: "peak", "aria-hidden": "true" });
  #flag = el("span", { class: "flag" });
  #beyond = el("div", { class: "beyond" });
  /** @type {HTMLElement} */
  #line;
  #onLimit;
  #onChoose;

  /**
   * @param {(limit: number) => void} onLimit
   * @param {(bar: Bar) => void} onChoose
   */
  constructor(onLimit, onChoose) {
    this.#onLimit = onLimit;
    this.#onChoose = onChoose;
    this.#line = el(
      "div",
      {
        class: "limit",
        role: "slider",
        tabindex: 0,
        "aria-label": "Token limit",
        "aria-valuemin": 0,
        onpointerdown: (event) => this.#line.setPointerCapture(event.pointerId),
        onpointermove: (event) => this.#drag(event),
        onkeydown: (event) => this.#step(event),
      },
      this.#flag,
    );
    const plot = el("div", { class: "plot" }, this.#beyond, this.#columns, this.#line);
    this.element = el("div", { class: "card histogram" }, this.#peak, plot, this.#axis);
  }

  /** @param {Bar[]} bars */
  show(bars) {
    this.#bars = bars;
    const most = Math.max(...bars.map(({ rows }) => rows), 1);
    const columns = bars.map((bar) => {
      const label = `${describeBar(bar)}: ${plural(bar.rows, "row")}`;
      const filled = el("span");
      filled.style.height = bar.rows ? `max(2px, ${(100 * bar.rows) / most}%)` : "0";
      const onclick = () => this.#onChoose(bar);
      const attributes = { title: label, "aria-label": label, disabled: !bar.rows, onclick };
      return el("button", { type: "button", class: "column", ...attributes }, filled);
    });
    fill(this.#columns, columns);
    fill(this.#peak, `Rows by their length in tokens. The tallest bar has ${formatNumber(most)}.`);
    fill(this.#axis, this.#ticks());
    this.showLimit(this.#limit);
  }

  /** @param {Bar | null} chosen */
  mark(chosen) {
    for (const [at, column] of [...this.#columns.children].entries()) {
      column.ariaPressed = String(this.#bars[at] === chosen);
    }
  }

  /** @param {number} limit 0 for none */
  showLimit(limit) {
    this.#limit = limit;
    const end = this.#end();
    const place = limit ? this.#placeOf(limit) : 1;
    const label = limit ? `Limit ${formatNumber(limit)}` : "No limit";
    this.#line.style.left = this.#beyond.style.left = `${100 * place}%`;
    this.#line.classList.toggle("flipped", place > 0.5);
    this.#flag.textContent = limit > end ? `${label} →` : label;
    this.#line.ariaValueMax = String(Math.max(end, limit));
    this.#line.ariaValueNow = String(limit || end);
    this.#line.ariaValueText = label;
    for (const [at, column] of [...this.#columns.children].entries()) {
      column.classList.toggle("over", limit > 0 && this.#bars[at].least > limit);
    }
  }

  #end() {
    return this.#bars.at(-1)?.most ?? 0;
  }

  /** @param {number} at a bar's index, or one past the last */
  #edge(at) {
    return at ? this.#bars[at - 1].most : 0;
  }

  /**
   * From 0 to 1. Bars are drawn equally wide, though the last may hold a long tail.
   * @param {number} tokens
   */
  #placeOf(tokens) {
    const at = this.#bars.findIndex(({ most }) => tokens <= most);
    if (at < 0) return 1;
    const within = (tokens - this.#edge(at)) / (this.#edge(at + 1) - this.#edge(at));
    return (at + within) / this.#bars.length;
  }

  /** @param {PointerEvent} event */
  #drag({ pointerId, clientX }) {
    if (!this.#line.hasPointerCapture(pointerId)) return;
    const { left, width } = this.#columns.getBoundingClientRect();
    const count = this.#bars.length;
    const place = count * Math.min(Math.max((clientX - left) / width, 0), 1);
    const at = Math.min(Math.floor(place), count - 1);
    const span = this.#edge(at + 1) - this.#edge(at);
    // In quarters of a bar, so that the line comes to rest on round numbers.
    this.#move(this.#edge(at) + (span * Math.round(4 * (place - at))) / 4);
  }

  /** @param {KeyboardEvent} event */
  #step(event) {
    const now = this.#limit || this.#end();
    const edges = this.#bars.map(({ most }) => most);
    const lower = edges.findLast((edge) => edge < now) ?? 1;
    const higher = edges.find((edge) => edge > now) ?? now;
    const arrows = { ArrowLeft: lower, ArrowDown: lower, ArrowRight: higher, ArrowUp: higher };
    const wanted = { ...arrows, Home: 1, End: this.#end() }[event.key];
    if (wanted === undefined) return;
    event.preventDefault();
    this.#move(wanted);
  }

  /** @param {number} tokens */
  #move(tokens) {
    this.#onLimit(Math.max(1, Math.round(tokens)));
  }

  #ticks() {
    const count = this.#bars.length;
    const every = 2 ** Math.ceil(Math.log2(Math.max(count / MOST_TICKS, 1)));
    const places = [...this.#bars.keys()].filter((at) => at % every === 0 && at < 0.8 * count);
    const ticks = places.map((at) => {
      const tick = el("span", {}, formatNumber(this.#edge(at)));
      tick.style.left = `${(100 * at) / count}%`;
      return tick;
    });
    const tailStart = count > 1 ? this.#edge(count - 1) : 0;
    const hasTail = count > 1 && this.#end() - tailStart > this.#edge(1);
    const last = hasTail ? `over ${formatNumber(tailStart)}` : formatNumber(this.#end());
    return [...ticks, el("span", { class: "last" }, last)];
  }
}

/** @param {Bar} bar */
export const describeBar = ({ least, most }) =>
  least === most ? plural(most, "token") : `${formatNumber(least)} to ${plural(most, "token")}`;
