/** The Compare tab: several tokenizers on one text. */

import { saveImageButton } from "../../pictures/button.js";
import { entryOf } from "../../shell/picker.js";
import { announceAtPause } from "../../ui/announce.js";
import { fillAroundInput } from "../../ui/around-input.js";
import { bar } from "../../ui/bar.js";
import { checkbox, segmented } from "../../ui/controls.js";
import { el, fill } from "../../ui/dom.js";
import { Feedback } from "../../ui/feedback.js";
import { formatCompression, formatNumber, plural } from "../../ui/format.js";
import { mountChoice } from "./choice.js";
import { PlaceFinder } from "./finder.js";
import { Lane } from "./lane.js";
import { PlaceStepper } from "./places.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @import { Places, Span } from "./places.js"
 */

// After this long, the tokens are drawn with the marks that are known so far.
const PATIENCE_MILLISECONDS = 100;

export const usesText = true;

/**
 * @param {HTMLElement} panel
 * @param {Context} context
 */
export function mount(panel, context) {
  const { engine, text, input, whitespace, addSpecialTokens, specialTokens } = context;
  const view = context.field("view", "text", ["text", "pieces", "ids"]);
  const choice = mountChoice(context);
  const feedback = new Feedback(engine);
  const finder = new PlaceFinder(engine);
  const counts = el("tbody");
  const cards = el("div", { class: "lanes" });
  const save = saveImageButton(context, () => ({
    element: cards,
    name: "comparison",
    caption: "Tokens in colour are cut differently",
  }));
  /** @type {Lane[]} */
  let lanes = [];
  /** @type {Places | null} */
  let places = null;

  /**
   * @param {Span | null} span
   * @param {Lane} [source] where it was pointed at
   */
  const light = (span, source) => {
    for (const lane of lanes) lane.light(span, lane === source);
    const layout = lanes.find((lane) => lane.layout)?.layout;
    if (!span || layout?.tokens.text !== text.value) input.mark();
    else input.mark(layout.offsets.toUnit(span.start), layout.offsets.toUnit(span.end));
  };
  const stepper = new PlaceStepper(light);
  context.tool.onChange(() => light(null));

  const draw = () => {
    const look = { view: view.value, whitespace: whitespace.value };
    for (const lane of lanes) lane.draw(/** @type {any} */ (look), places);
    fill(counts, countRows(lanes));
  };

  let requests = 0;
  const update = async () => {
    const request = ++requests;
    const ids = choice.ids.value.split(",");
    if (ids.join() !== lanes.map(({ id }) => id).join()) {
      for (const lane of lanes) if (!ids.includes(lane.id)) lane.close();
      lanes = ids.map(
        (id) =>
          lanes.find((lane) => lane.id === id) ?? new Lane(engine, entryOf(engine, id), light),
      );
      fill(cards, ...lanes.map((lane) => lane.element));
    }
    panel.ariaBusy = "true";
    const options = context.encodeOptions();
    const results = await Promise.all(
      lanes.map((lane) => lane.encode(text.value, options, update)),
    );
    if (request !== requests) return;

    for (const [at, lane] of lanes.entries()) lane.take(results[at]);
    let due = performance.now() + PATIENCE_MILLISECONDS;
    /** @param {Places} soFar */
    const goOn = (soFar) => {
      if (request === requests && performance.now() > due) {
        places = soFar;
        draw();
        stepper.show(null);
        due = performance.now() + 5 * PATIENCE_MILLISECONDS;
      }
      return request === requests;
    };
    const layouts = lanes.flatMap(({ layout }) => layout ?? []);
    const find = async () => (layouts.length > 1 ? finder.find(layouts, goOn) : null);
    const found = await feedback.run("Comparing", find, update);
    if (request !== requests) return;
    places = found;
    draw();
    stepper.show(found);
    panel.ariaBusy = "false";
    const told = lanes.map(
      ({ name }, at) => `${name} ${plural(results[at]?.ids.length ?? 0, "token")}`,
    );
    if (request > 1) announceAtPause(told.join(", "));
  };

  const heads = el(
    "tr",
    {},
    el("th", { scope: "col" }, "Tokenizer"),
    el("th", { scope: "col", colspan: 2 }, "Tokens"),
    el("th", { scope: "col", class: "number", title: "Characters per token" }, "Compression"),
  );
  const table = el("table", { class: "table counts" }, el("thead", {}, heads), counts);
  const views = el(
    "div",
    { class: "row" },
    segmented("View", view, { text: "Text", pieces: "Pieces", ids: "Token IDs" }),
    el("div", { class: "push" }, checkbox("Show whitespace", whitespace)),
    save.element,
  );
  const stepping = el("div", { class: "row" }, stepper.element, feedback.element);
  const beside = [choice.element, el("div", { class: "card" }, table), views, stepping];
  fillAroundInput(panel, beside, cards);
  context.watch([choice.ids, text, addSpecialTokens, specialTokens], update);
  context.watch([view, whitespace], draw);
}

/** @param {Lane[]} lanes */
function countRows(lanes) {
  const most = Math.max(...lanes.map(({ layout }) => layout?.tokens.ids.length ?? 0));
  return lanes.map(({ id, name, layout, unknowns }) => {
    const { characters = 0, ids = [] } = layout?.tokens ?? {};
    const warning = unknowns > 0 && el("small", {}, `${formatNumber(unknowns)} unknown`);
    return el(
      "tr",
      { "data-tokenizer": id },
      el("th", { scope: "row" }, name, warning),
      el("td", { class: "number" }, layout ? formatNumber(ids.length) : "–"),
      el("td", { class: "chart" }, bar(ids.length / most)),
      el("td", { class: "number" }, layout ? formatCompression(characters, ids.length) : "–"),
    );
  });
}
