/** The boxes and outlines that a prompt or a model's output names, drawn on the picture. */

import { el, fill } from "../../ui/dom.js";
import { workHistory } from "../../ui/history.js";
import { markInput } from "../../ui/input-column.js";
import { noticeList } from "../../ui/notices.js";
import { textBox } from "../../ui/text-box.js";
import { BINS } from "./locations.js";
import { cornersOf } from "./stage.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @import { Field } from "../../ui/field.js"
 * @import { Result } from "../../ui/result.js"
 * @import { Size } from "../../ui/image-files.js"
 * @import { InPixels } from "./locations.js"
 * @import { Prompt } from "./result.js"
 * @import { Point, Stage } from "./stage.js"
 *
 * @typedef {{label: string, kind: "box" | "outline", numbers: number[]}} Shape
 * @typedef {{shapes: Shape[], notes: string[]}} Found What tokplay_core.page.vision.shapes gives.
 */

/**
 * A box for the model's output, and a list of the shapes in it and in the prompt.
 * @param {Context} context
 * @param {Result<Prompt>} prompt
 * @param {{stage: Stage, size: Field<Size>, pixels: InPixels, placeholder: string}} view
 */
export function shapeList(context, prompt, { stage, size, pixels, placeholder }) {
  const { engine, field, tokenizer } = context;
  const output = workHistory.track(field("output", ""));
  /** @type {Result<Found>} */
  const result = context.result({
    label: "Finding the boxes",
    inputs: [prompt, output, size],
    ask: (task) => {
      const args = { prompt: prompt.value?.tokens.text, output: output.value };
      return engine.tool("vision.shapes", [tokenizer.value], args, task);
    },
  });
  const draw = stage.layer("shapes");
  const labels = stage.element.appendChild(el("div", { class: "labels" }));
  const list = el("dl", { class: "shape-list hint", "aria-label": "Shapes, in pixels" });
  const notices = noticeList();
  result.watch((found) => {
    const shapes = found?.shapes ?? [];
    draw(shapes.map(pointsOf));
    fill(labels, shapes.filter(({ label }) => label).map(labelOf));
    const rows = shapes.flatMap(({ label, kind, numbers }) => [
      el("dt", {}, label || kind),
      el("dd", {}, `${pixels(numbers)} px`),
    ]);
    fill(list, rows);
    notices.show(found?.notes ?? []);
  });
  const { element: box } = textBox(output, { "aria-label": "The model's output", placeholder });
  markInput(output, box);
  return el(
    "div",
    { class: "stack" },
    el("h2", { class: "heading" }, "The model's output"),
    box,
    result.feedback.element,
    notices.element,
    list,
  );
}

/**
 * @param {Shape} shape
 * @returns {Point[]}
 */
function pointsOf({ kind, numbers }) {
  const fractions = numbers.map((value) => value / BINS);
  if (kind === "box") return cornersOf(fractions);
  return Array.from({ length: numbers.length / 2 }, (_, at) => [
    fractions[2 * at],
    fractions[2 * at + 1],
  ]);
}

/** @param {Shape} shape */
function labelOf({ label, numbers: [x, y] }) {
  const element = el("span", {}, label);
  Object.assign(element.style, { left: `${(100 * x) / BINS}%`, top: `${(100 * y) / BINS}%` });
  return element;
}
