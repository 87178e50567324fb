/** Steps, plays or scrubs through the merges. */

import { button } from "../../ui/controls.js";
import { el } from "../../ui/dom.js";

/** @import { Field } from "../../ui/field.js" */

const TICK_MILLISECONDS = 500;
// A long training moves several merges at a tick, so that it too plays in about a minute.
const MOST_TICKS = 120;

/** @param {Field<number>} step how many merges are made. A link's may be past the end. */
export function player(step) {
  const slider = el("input", { type: "range", min: 0, max: 0, "aria-label": "Merges made" });
  let last = 0;
  let timer = 0;
  const now = () => Math.max(0, Math.min(step.value, last));

  const pause = () => {
    clearInterval(timer);
    timer = 0;
    play.textContent = "Play";
  };
  /** @param {number} wanted */
  const go = (wanted) => {
    pause();
    step.set(Math.max(0, Math.min(wanted, last)));
  };
  const tick = () => {
    if (!slider.getClientRects().length) return pause();
    step.set(Math.min(now() + Math.ceil(last / MOST_TICKS), last));
    if (now() === last) pause();
  };
  const play = button("Play", () => {
    if (timer) return pause();
    timer = setInterval(tick, TICK_MILLISECONDS);
    play.textContent = "Pause";
    if (now() === last) step.set(0);
    else tick();
  });
  play.classList.add("play");
  slider.addEventListener("input", () => go(slider.valueAsNumber));
  step.onChange(() => {
    slider.valueAsNumber = now();
  });

  const back = button("Back", () => go(now() - 1));
  const next = button("Next", () => go(now() + 1));
  return {
    element: el(
      "div",
      { class: "row player", "data-not-pictured": true },
      play,
      back,
      slider,
      next,
    ),
    now,
    isQuiet: () => timer !== 0 || document.activeElement === slider,
    /** @param {number} count of the merges */
    setLength(count) {
      pause();
      last = count;
      slider.max = String(count);
      slider.valueAsNumber = now();
    },
  };
}
