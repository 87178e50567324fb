import { button, numberInput } from "../../ui/controls.js";
import { el } from "../../ui/dom.js";
import { Field } from "../../ui/field.js";

const BINS = 1000;
const CORNERS = { x1: 120, y1: 200, x2: 640, y2: 800 };

/** @param {number} value */
const toBin = (value) => Math.max(0, Math.min(BINS - 1, Math.floor(value)));

/**
 * A box on a stand-in for the image, drawn by dragging or typed as four numbers.
 * @param {(tags: string) => void} insert
 */
export function locationPicker(insert) {
  const fields = Object.values(CORNERS).map((value) => new Field(value));
  const [x1, y1, x2, y2] = fields;
  const inputs = Object.keys(CORNERS).map((name, at) => {
    const control = numberInput(name, fields[at]);
    control.querySelector("input")?.setAttribute("max", String(BINS - 1));
    control.addEventListener("change", () => fields[at].set(toBin(fields[at].value)));
    return control;
  });
  /** The top left corner, then the bottom right, whichever way the box was drawn. */
  const box = () =>
    [Math.min, Math.max].flatMap((pick) => [pick(x1.value, x2.value), pick(y1.value, y2.value)]);
  /** @param {number[]} values */
  const insertAll = (values) => insert(values.map((value) => `<loc_${toBin(value)}>`).join(""));

  const outline = el("div");
  // The four numbers do the same by keyboard.
  const image = el("div", { class: "card image", "aria-hidden": "true" }, outline);
  for (const field of fields) {
    field.watch(() => {
      const [left, top, right, bottom] = box().map((value) => (100 * toBin(value)) / BINS);
      outline.style.inset = `${top}% ${100 - right}% ${100 - bottom}% ${left}%`;
    });
  }
  /**
   * @param {PointerEvent} event
   * @param {Field<number>} x
   * @param {Field<number>} y
   */
  const place = ({ clientX, clientY }, x, y) => {
    const { left, top, width, height } = image.getBoundingClientRect();
    x.set(toBin((BINS * (clientX - left)) / width));
    y.set(toBin((BINS * (clientY - top)) / height));
  };
  image.addEventListener("pointerdown", (event) => {
    image.setPointerCapture(event.pointerId);
    place(event, x1, y1);
    place(event, x2, y2);
  });
  image.addEventListener("pointermove", (event) => {
    if (image.hasPointerCapture(event.pointerId)) place(event, x2, y2);
  });

  const actions = [
    button("Insert box", () => insertAll(box())),
    button("Insert point", () => insertAll([x1.value, y1.value])),
  ];
  const hint = "Drag a box, or type its corners in thousandths of the image. The point is x1, y1.";
  return el(
    "div",
    { class: "locations" },
    image,
    el(
      "div",
      { class: "stack" },
      el("div", { class: "corners" }, inputs),
      el("div", { class: "row" }, actions),
      el("p", { class: "muted hint" }, hint),
    ),
  );
}
