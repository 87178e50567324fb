/** The places where the tokenizers' cuts disagree. */

import { button } from "../../ui/controls.js";
import { el } from "../../ui/dom.js";
import { formatNumber, plural } from "../../ui/format.js";
import { firstIndex } from "../../ui/tokens/offsets.js";

/**
 * @typedef {{start: number, end: number}} Span in code points
 * @typedef {{starts: number[], ends: number[]}} Places in order, and apart
 */

/** @type {Places} */
const NO_PLACES = { starts: [], ends: [] };

/**
 * @param {Places} places
 * @param {Span} span
 */
export function isDisputed({ starts, ends }, { start, end }) {
  // A space that was trimmed from the offsets lies before its empty span.
  const from = Math.min(start, end - 1);
  return end > 0 && starts[firstIndex(ends.length, (at) => ends[at] > from)] < end;
}

/** Says how many places there are, and goes from one to the next. */
export class PlaceStepper {
  #label = el("p", { id: "compare-places" });
  #buttons = [button("Previous", () => this.#step(-1)), button("Next", () => this.#step(1))];
  element = el("div", { class: "row places" }, this.#label, this.#buttons);
  #places = NO_PLACES;
  #at = -1;
  #onStep;

  /** @param {(place: Span) => void} onStep */
  constructor(onStep) {
    this.#onStep = onStep;
    this.show(null);
  }

  /** @param {Places | null} places */
  show(places) {
    this.element.hidden = !places;
    this.#places = places ?? NO_PLACES;
    this.#at = -1;
    const count = this.#places.starts.length;
    for (const each of this.#buttons) each.disabled = !count;
    this.#label.ariaLive = "off";
    this.#label.textContent = count
      ? `The cuts disagree in ${plural(count, "place")}, shown in colour.`
      : "The cuts agree everywhere.";
  }

  /** @param {number} by */
  #step(by) {
    const { starts, ends } = this.#places;
    const at = (Math.max(this.#at + by, -1) + starts.length) % starts.length;
    this.#at = at;
    this.#label.ariaLive = "polite";
    this.#label.textContent =
      `Place ${formatNumber(at + 1)} of ${formatNumber(starts.length)}, ` +
      `at offsets ${starts[at]}–${ends[at]}.`;
    this.#onStep({ start: starts[at], end: ends[at] });
  }
}
