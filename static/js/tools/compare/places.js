/** The places where the tokenizers disagree. */

import { button } from "../../ui/controls.js";
import { el } from "../../ui/dom.js";
import { formatNumber, plural } from "../../ui/format.js";
import { firstIndex } from "../../ui/tokens/offsets.js";

/**
 * @typedef {{start: number, end: number}} Span in code points
 * @typedef {{starts: number[], ends: number[]}} Places in order, and apart
 *
 * @typedef {object} Marks
 * @property {Places} cuts where the text is cut differently
 * @property {Places} ids where it is cut alike, but the tokens have other ids
 */

/** @type {Places} */
const NO_PLACES = { starts: [], ends: [] };

/**
 * @param {Places} places
 * @param {Span} span
 */
export function touches({ starts, ends }, { start, end }) {
  // A space that was trimmed from the offsets lies before its empty span.
  const from = Math.min(start, end - 1);
  return end > 0 && starts[firstIndex(ends.length, (at) => ends[at] > from)] < end;
}

/** Says how many places there are, and goes from one to the next: of the cuts, or else of the ids. */
export class PlaceStepper {
  /** What the marks mean. */
  legend = "";
  #label = el("p", { id: "compare-places" });
  #buttons = [button("Previous", () => this.#step(-1)), button("Next", () => this.#step(1))];
  element = el("div", { class: "row places" }, this.#label, this.#buttons);
  #places = NO_PLACES;
  #at = -1;
  #onStep;
  /** @type {Marks | undefined} */
  #marks;

  /** @param {(place: Span) => void} onStep */
  constructor(onStep) {
    this.#onStep = onStep;
  }

  /** @param {Marks} [marks] */
  show(marks) {
    this.element.hidden = !marks;
    if (marks === this.#marks) return;
    this.#marks = marks;
    const { cuts = NO_PLACES, ids = NO_PLACES } = marks ?? {};
    this.#places = cuts.starts.length ? cuts : ids;
    this.#at = -1;
    for (const each of this.#buttons) each.disabled = !this.#places.starts.length;
    this.legend = marks ? describe(cuts.starts.length, ids.starts.length) : "";
    this.#label.ariaLive = "off";
    this.#label.textContent = this.legend;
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

/**
 * @param {number} cuts
 * @param {number} ids
 */
function describe(cuts, ids) {
  if (!cuts && !ids) return "The cuts and the ids agree everywhere.";
  const first = cuts
    ? `The cuts disagree in ${plural(cuts, "place")}, shown in colour.`
    : "The cuts agree everywhere.";
  const have = ids === 1 ? "has the same cut but another id" : "have the same cut but other ids";
  return ids ? `${first} ${plural(ids, "token")} ${have} (dotted).` : first;
}
