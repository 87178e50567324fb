import { button, checkbox, numberInput, select } from "../../ui/controls.js";
import { el } from "../../ui/dom.js";
import { formatNumber } from "../../ui/format.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @import { Field } from "../../ui/field.js"
 */

const PADDINGS = { longest: "Longest row", max_length: "Maximum length", none: "None" };
const SIDES = { "": "Default", right: "Right", left: "Left" };
const STRATEGIES = {
  longest_first: "The longer text",
  only_first: "Only the first",
  only_second: "Only the second",
};

/**
 * The options of a batch. Those that would have no effect are disabled.
 * @param {Context["field"]} field
 * @param {Field<string>} second the second texts
 */
export function batchSettings(field, second) {
  const fields = {
    padding: field("padding", "longest", Object.keys(PADDINGS)),
    paddingSide: field("paddingSide", "", Object.keys(SIDES)),
    truncation: field("truncation", true),
    truncationSide: field("truncationSide", "", Object.keys(SIDES)),
    strategy: field("strategy", "longest_first", Object.keys(STRATEGIES)),
    /** 0 is an empty box, and no limit. */
    maxLength: field("maxLength", 256),
    windows: field("windows", false),
    stride: field("stride", 0),
    addSpecialTokens: field("addSpecialTokens", true),
  };
  const { padding, truncation, strategy, maxLength, windows, stride } = fields;
  const truncates = () => truncation.value && maxLength.value > 0;
  const hasPairs = () => /\S/.test(second.value);

  /**
   * @param {HTMLElement} control
   * @param {() => boolean} applies
   */
  const only = (control, applies) => {
    const update = () =>
      control.querySelector("input, select")?.toggleAttribute("disabled", !applies());
    for (const each of [second, ...Object.values(fields)]) each.onChange(update);
    update();
    return control;
  };

  let modelLength = 0;
  const offer = button("", () => maxLength.set(modelLength));
  offer.hidden = true;
  const controls = el(
    "div",
    { class: "controls" },
    withPlaceholder(numberInput("Maximum length", maxLength), "No limit"),
    select("Padding", padding, PADDINGS),
    only(select("Padding side", fields.paddingSide, SIDES), () => padding.value !== "none"),
    checkbox("Truncation", truncation),
    only(select("In a pair, truncate", strategy, STRATEGIES), () => truncates() && hasPairs()),
    only(select("Truncation side", fields.truncationSide, SIDES), truncates),
    only(checkbox("Overflow into windows", windows), truncates),
    only(
      withPlaceholder(numberInput("Stride (overlap)", stride), "0"),
      () => truncates() && windows.value,
    ),
    checkbox("Add special tokens", fields.addSpecialTokens),
  );
  const head = el("div", { class: "row" }, el("h2", { class: "heading" }, "Settings"), offer);

  return {
    element: el("div", { class: "stack settings" }, head, controls),
    fields: Object.values(fields),
    /** As tokplay_core.page.batch.grid takes them. */
    options: () => ({
      padding: padding.value !== "none" && padding.value,
      paddingSide: fields.paddingSide.value,
      strategy: truncation.value ? (hasPairs() ? strategy.value : "longest_first") : null,
      truncationSide: fields.truncationSide.value,
      maxLength: maxLength.value || null,
      windows: windows.value,
      stride: stride.value,
      addSpecialTokens: fields.addSpecialTokens.value,
    }),
    /** @param {number | null | undefined} length the most that the model takes, if it is known */
    offerLength(length) {
      modelLength = length ?? 0;
      offer.hidden = !modelLength;
      offer.textContent = `Use the model's maximum: ${formatNumber(modelLength)}`;
    },
  };
}

/**
 * @param {HTMLElement} control
 * @param {string} placeholder
 */
function withPlaceholder(control, placeholder) {
  control.querySelector("input")?.setAttribute("placeholder", placeholder);
  return control;
}
