/** The Compare tab: several tokenizers on one text. */

import { saveImageButton } from "../../pictures/button.js";
import { fillAroundInput } from "../../ui/around-input.js";
import { checkbox, segmented } from "../../ui/controls.js";
import { el, fill } from "../../ui/dom.js";
import { plural } from "../../ui/format.js";
import { optionsInEffect, sharedEffects } from "../../ui/in-effect.js";
import { mountChoice } from "./choice.js";
import { Comparer } from "./comparer.js";
import { countTable } from "./counts.js";
import { mountDifferences } from "./differences.js";
import { Lane } from "./lane.js";
import { PlaceStepper } from "./places.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @import { Comparison, Row } from "./comparer.js"
 * @import { Span } from "./places.js"
 */

const VIEWS = { text: "Text", pieces: "Pieces", ids: "Token IDs", differences: "Differences" };

/**
 * @param {HTMLElement} panel
 * @param {Context} context
 */
export function mount(panel, context) {
  const { engine, text, input, whitespace, addSpecialTokens, specialTokens } = context;
  const view = context.field("view", "text", Object.keys(VIEWS));
  const choice = mountChoice(context);
  const comparer = new Comparer(engine);
  const result = context.result({
    label: "Comparing",
    inputs: [choice.chosen, text, addSpecialTokens, specialTokens],
    ask: (task) => comparer.compare(choice.chosen.value, text.value, context.encodeOptions(), task),
    summary: (/** @type {Comparison} */ { rows }) => rows.map(describeRow).join(", "),
  });
  const differences = mountDifferences(context, choice.chosen, view);
  const counts = countTable(addSpecialTokens);
  const cards = el("div", { class: "lanes" });
  /** @type {Lane[]} */
  let lanes = [];
  /** @type {Comparison | null} */
  let shown = null;

  /**
   * @param {Span | null} span
   * @param {Lane} [source] where it was pointed at
   */
  const light = (span, source) => {
    for (const lane of lanes) lane.light(span, lane === source);
    const layout = shown?.rows.find((row) => row.layout)?.layout;
    if (!span || layout?.tokens.text !== text.value) input.mark();
    else input.mark(layout.offsets.toUnit(span.start), layout.offsets.toUnit(span.end));
  };
  const stepper = new PlaceStepper(light);
  context.tool.onChange(() => light(null));

  const save = saveImageButton(context, () => ({
    element: cards,
    name: "comparison",
    caption: stepper.legend || "Tokens",
  }));
  const display = el(
    "div",
    { class: "row push" },
    checkbox("Show whitespace", whitespace),
    save.element,
  );
  result.onChange(() => save.enable(result.status === "current"));

  const draw = () => {
    /** @type {Row[]} */
    const rows = shown?.rows ?? choice.chosen.value;
    const kept = new Map(lanes.map((lane) => [lane.id, lane]));
    if (rows.map(({ id }) => id).join() !== [...kept.keys()].join()) {
      lanes = rows.map(
        ({ id }) => kept.get(id) ?? new Lane(engine, id, light, () => result.refresh()),
      );
      fill(cards, ...lanes.map((lane) => lane.element));
    }
    counts.show(rows);
    cards.hidden = display.hidden = stepping.hidden = view.value === "differences";
    if (cards.hidden) return;
    const look = { view: view.value, whitespace: whitespace.value };
    for (const [at, lane] of lanes.entries()) lane.draw(rows[at], look, shown?.marks);
  };

  const stepping = el("div", {}, stepper.element);
  const views = el("div", { class: "row" }, segmented("View", view, VIEWS), display);
  result.feedback.element.classList.add("answer-feedback");
  const figures = el(
    "div",
    { class: "stack answer" },
    result.feedback.element,
    counts.element,
    optionsInEffect(sharedEffects(context)),
  );
  const below = el("div", {}, cards, differences);
  fillAroundInput(panel, [choice.element, figures, views, stepping], below);

  result.watch((comparison) => {
    shown = comparison;
    draw();
    stepper.show(comparison?.allMarked ? comparison.marks : undefined);
  });
  context.watch([view, whitespace], draw);
}

/** @param {Row} row */
function describeRow({ name, layout, loss }) {
  if (!layout) return `${name} failed`;
  return `${name} ${plural(layout.tokens.ids.length, "token")}${loss?.share ? ", with lost text" : ""}`;
}
