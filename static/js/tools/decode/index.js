/** The Decode tab: pasted ids as text. */

import { keepAnswered } from "../../ui/answer.js";
import { copyButton } from "../../ui/clipboard.js";
import { bind, checkbox, select } from "../../ui/controls.js";
import { counters } from "../../ui/counters.js";
import { el, fill } from "../../ui/dom.js";
import { Field } from "../../ui/field.js";
import { readTextFile } from "../../ui/files.js";
import { formatNumber, plural } from "../../ui/format.js";
import { inputColumn } from "../../ui/input-column.js";
import { noticeList } from "../../ui/notices.js";
import { textBox } from "../../ui/text-box.js";
import { rowDetails } from "./details.js";
import { rowPicker } from "./rows.js";

/**
 * @import { Context } from "../../shell/tools.js"
 *
 * @typedef {{from: number, to: number, again: number[]}} Difference
 * @typedef {{ids: number[], text: string, differences: Difference[], refusal: string | null}} Row
 *
 * @typedef {object} Reading What tokplay_core.tools.decode.read gives.
 * @property {string} name
 * @property {string[]} names
 * @property {number} count
 * @property {number} labels
 * @property {{id: number, row: number, position: number}[]} strays the first few
 * @property {number} strayCount
 * @property {number} highestId
 * @property {Row[]} rows
 */

const FORMS = { Tensor: "tensor", "Rows in JSON": "rows", Labels: "labels", "Odd cuts": "cuts" };
const ERRORS = { replace: "Replace", ignore: "Ignore", strict: "Refuse" };

/**
 * @param {HTMLElement} panel
 * @param {Context} context
 */
export function mount(panel, context) {
  const { engine, field } = context;
  // An example's ids depend on the tokenizer, so a link keeps its form and not its text.
  const form = field("example", FORMS.Tensor, ["", ...Object.values(FORMS)]);
  const ids = field("ids", "");
  const name = field("name", "");
  const skip = field("skipSpecialTokens", false);
  const errors = field("errors", "replace", Object.keys(ERRORS));
  const shown = new Field("");
  ids.watch((text) => shown.set(text));
  form.onChange((chosen) => chosen || shown.set(ids.value));

  const placeholder = "Paste a list, a tensor, an array, JSON with input_ids, or bare numbers.";
  const { element: box } = textBox(shown, { "aria-label": "Ids", placeholder }, (text) => {
    ids.set(text);
    form.set("");
  });
  const input = inputColumn(engine, {
    heading: "Your ids",
    fields: [ids, form],
    examples: Object.fromEntries(Object.entries(FORMS).map(([title, key]) => [title, ["", key]])),
    read: async (file) => [await readTextFile(engine, file), ""],
    editor: [box],
    switches: [checkbox("Skip special tokens", skip), select("Invalid UTF-8", errors, ERRORS)],
  });

  /** @param {string} tokenizer */
  const ask = async (tokenizer) => {
    let text = ids.value;
    if (!text && form.value) {
      const asked = form.value;
      text = await engine.tool("decode.example", [tokenizer], { form: asked });
      if (ids.value || form.value !== asked || tokenizer !== context.tokenizer.value) return null;
      shown.set(text);
    }
    const args = { text, name: name.value, skipSpecialTokens: skip.value, errors: errors.value };
    const reading = engine.tool("decode.read", [tokenizer], args, { latest: "decode" });
    return /** @type {Promise<Reading | null>} */ (reading);
  };

  const counts = counters("Ids", "Rows", "Differences");
  const names = el("select");
  const nameChoice = el("label", { class: "control", hidden: true }, "Read", bind(names, name));
  const notices = noticeList();
  const details = rowDetails(engine);
  const rows = rowPicker(field("row", 1), details.show);
  const copyAll = copyButton("Copy all as JSON", () => JSON.stringify(rows.texts()));
  details.actions.prepend(copyAll);
  const feedback = keepAnswered(panel, context, {
    label: "Decoding",
    fields: [ids, form, name, skip, errors],
    ask,
    show: (reading, tokenizer) => {
      counts.show(reading && [reading.count, reading.rows.length, countDifferences(reading)]);
      nameChoice.hidden = !reading || reading.names.length < 2;
      const options = reading?.names.map((value) => el("option", { value }, value || "(no name)"));
      fill(names, options).value = reading?.name ?? "";
      notices.show(reading ? [strayNotice(reading), labelNotice(reading)] : []);
      copyAll.hidden = !reading || reading.rows.length < 2;
      rows.show(tokenizer, reading?.rows ?? []);
    },
    summary: ({ count, rows }) => `${plural(count, "id")} in ${plural(rows.length, "row")}`,
  });
  const result = [counts.element, feedback, nameChoice, notices.element, rows.element];
  fill(
    panel,
    el(
      "div",
      { class: "columns" },
      input,
      el("div", { class: "stack answer" }, result, details.element),
    ),
  );
}

/** @param {Reading} reading */
const countDifferences = ({ rows }) => rows.reduce((sum, row) => sum + row.differences.length, 0);

/** @param {Reading} reading */
function strayNotice({ strays, strayCount, highestId, rows }) {
  if (!strayCount) return "";
  const places = strays.map(({ id, row, position }) => {
    const inRow = rows.length > 1 ? `row ${formatNumber(row + 1)}, ` : "";
    return `${id} (${inRow}place ${formatNumber(position + 1)})`;
  });
  const more = strayCount - strays.length;
  return (
    `Not in this vocabulary, and left out: ${places.join(", ")}` +
    `${more ? ` and ${formatNumber(more)} more` : ""}. Its ids end at ${highestId}. ` +
    "Check that the chosen tokenizer is the one that made them."
  );
}

/** @param {Reading} reading */
function labelNotice({ labels }) {
  return labels && `Left out: ${plural(labels, "label")} of -100, which a training loss ignores.`;
}
