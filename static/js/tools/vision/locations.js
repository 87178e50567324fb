/** Places in the picture, in the thousandths that Florence-2 and Qwen-VL speak of. */

import { button, numberInput } from "../../ui/controls.js";
import { el, find } from "../../ui/dom.js";
import { Field } from "../../ui/field.js";
import { cornersOf } from "./stage.js";

/**
 * @import { Size } from "../../ui/image-files.js"
 * @import { Stage } from "./stage.js"
 * @typedef {(numbers: number[]) => string} InPixels takes x, y, x, y and so on
 */

export const BINS = 1000;
const CORNERS = { x1: 120, y1: 200, x2: 640, y2: 800 };

/**
 * @param {Field<Size>} size
 * @param {number} within where in its thousandth a number lies: 0 at the start, 0.5 in the middle
 * @returns {InPixels}
 */
export function inPixels(size, within) {
  return (numbers) => {
    const sides = [size.value.width, size.value.height];
    const pixels = numbers.map((it, at) => Math.floor(((it + within) * sides[at % 2]) / BINS));
    return pixels.join(", ");
  };
}

/**
 * A box that is dragged on the picture, or typed as four numbers.
 * @param {Stage} stage
 * @param {Field<Size>} size
 * @param {InPixels} pixels
 * @param {Record<string, (box: number[], point: number[]) => void>} actions by their buttons' labels
 */
export function locationPicker(stage, size, pixels, actions) {
  const fields = Object.values(CORNERS).map((value) => new Field(value));
  const [x1, y1, x2, y2] = fields;
  const controls = Object.keys(CORNERS).map((name, at) => numberInput(name, fields[at]));
  const inputs = controls.map((control) => find("input", HTMLInputElement, control));
  /** The top left corner, then the bottom right, whichever way the box was drawn. */
  const box = () =>
    [Math.min, Math.max].flatMap((pick) => [pick(x1.value, x2.value), pick(y1.value, y2.value)]);
  const buttons = Object.entries(actions).map(([label, act]) =>
    button(label, () => act(box(), [x1.value, y1.value])),
  );

  const draw = stage.layer("picked");
  const readout = el("p", { class: "hint", role: "status" });
  const update = () => {
    const wrong = Object.keys(CORNERS).find((_, at) => !inputs[at].validity.valid);
    for (const control of buttons) control.disabled = Boolean(wrong);
    readout.classList.toggle("wrong", Boolean(wrong));
    readout.textContent = wrong
      ? `${wrong} must be a whole number from 0 to ${BINS - 1}: it is in thousandths, not pixels.`
      : `In pixels: ${pixels(box())}`;
    draw(wrong ? [] : [cornersOf(box().map((value) => value / BINS))]);
  };
  for (const input of inputs) {
    input.max = String(BINS - 1);
    input.addEventListener("input", update);
  }
  size.watch(update);

  /**
   * @param {PointerEvent} event
   * @param {...Field<number>} corner
   */
  const place = (event, ...corner) => {
    for (const [at, fraction] of stage.pointOf(event).entries()) {
      corner[at].set(Math.max(0, Math.min(BINS - 1, Math.floor(BINS * fraction))));
    }
    update();
  };
  stage.element.classList.add("draggable");
  stage.element.addEventListener("pointerdown", (event) => {
    stage.element.setPointerCapture(event.pointerId);
    place(event, x1, y1);
    place(event, x2, y2);
  });
  stage.element.addEventListener("pointermove", (event) => {
    if (stage.element.hasPointerCapture(event.pointerId)) place(event, x2, y2);
  });

  const hint = "Drag a box on the picture, or type its corners in thousandths.";
  return el(
    "div",
    { class: "stack locations" },
    el("p", { class: "muted hint" }, hint),
    el("div", { class: "row corners" }, controls),
    el("div", { class: "row" }, buttons, readout),
  );
}
