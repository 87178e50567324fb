/** The Batch tab: lines of text as the padded grid that a model is given. */

import { copyResultButton } from "../../ui/clipboard.js";
import { segmented } from "../../ui/controls.js";
import { counters } from "../../ui/counters.js";
import { el, fill } from "../../ui/dom.js";
import { readTextFile } from "../../ui/files.js";
import { formatNumber, plural } from "../../ui/format.js";
import { inputColumn } from "../../ui/input-column.js";
import { noticeList } from "../../ui/notices.js";
import { labelledBox, textBox } from "../../ui/text-box.js";
import { idGrid } from "./id-grid.js";
import { batchSettings } from "./settings.js";

/**
 * @import { Context } from "../../shell/tools.js"
 *
 * @typedef {object} Batch
 * @property {number[][]} input_ids
 * @property {number[][]} attention_mask
 * @property {number[][]} [token_type_ids] for a model that takes them
 * @property {number[]} [overflow_to_sample_mapping] with windows
 *
 * @typedef {object} Grid What tokplay_core.page.batch.grid gives.
 * @property {string} tokenizer added here: the id of the one that was asked
 * @property {Batch} batch
 * @property {number[][]} sequences for pairs, the text that each cell is from: 0, 1, or -1 for none
 * @property {number} length of the longest row
 * @property {number} padding how many cells are padding
 * @property {number[]} lost how many tokens truncation took from each row
 * @property {string[]} notes
 * @property {number | null} modelMaxLength
 */

const EXAMPLES = {
  Sentences: [
    "Hello, how are you today?\nFine, thanks.\nEvery row is padded to the longest one.",
    "",
  ],
  Languages: ["Good morning\nGuten Morgen\nಶುಭೋದಯ\nおはようございます", ""],
  "Question and passages": [
    "Who built it?",
    "Kempe Gowda built the fort in 1537.\nThe lake is fed by rain.",
  ],
};
const VIEWS = { ids: "Token IDs", pieces: "Pieces" };
const NOTICES = [truncationNotice, raggedNotice, tooLongNotice];

/**
 * @param {HTMLElement} panel
 * @param {Context} context
 */
export function mount(panel, context) {
  const { engine, tokenizer, field } = context;
  const text = field("text", EXAMPLES.Sentences[0]);
  const second = field("second", "");
  const view = field("view", "ids", Object.keys(VIEWS));
  const settings = batchSettings(field, second);
  const input = inputColumn(engine, {
    heading: "One text on each line",
    fields: [text, second],
    examples: EXAMPLES,
    read: async (file, task) => [await readTextFile(engine, file, task), second.value],
    editor: [
      textBox(text, {
        "aria-label": "Texts",
        placeholder: "One text on each line. Type, paste, or drop a file.",
        wrap: "off",
      }).element,
      labelledBox("Second texts", second, {
        placeholder: "Optional: a second text for each line, to make pairs.",
        class: "second",
        wrap: "off",
      }),
    ],
  });

  const result = context.result({
    label: "Tokenizing",
    inputs: [tokenizer, text, second, ...settings.fields],
    /** @returns {Promise<Grid>} */
    ask: async (task) => {
      const id = tokenizer.value;
      const args = { text: text.value, second: second.value, ...settings.options() };
      return { ...(await engine.tool("batch.grid", [id], args, task)), tokenizer: id };
    },
    summary: ({ lost, length }) => `${plural(lost.length, "row")} of ${plural(length, "token")}`,
  });
  result.feedback.element.classList.add("answer-feedback");

  const counts = counters("Rows", "Sequence length", "Padding");
  const notices = noticeList();
  const grid = idGrid(engine, view);
  result.watch((answer) => {
    counts.show(answer && [answer.lost.length, answer.length, paddingShare(answer)]);
    notices.show(answer ? [...answer.notes, ...NOTICES.map((notice) => notice(answer))] : []);
    settings.offerLength(answer?.modelMaxLength);
    grid.show(answer);
  });

  const copy = copyResultButton(result, "Copy as JSON", ({ batch }) => JSON.stringify(batch));
  const actions = el("div", { class: "row push" }, segmented("View", view, VIEWS), copy);
  const head = el("div", { class: "row result-head" }, counts.element, actions);
  const parts = [head, result.feedback.element, notices.element, grid.element];
  fill(
    panel,
    el("div", { class: "columns" }, input, settings.element),
    el("div", { class: "stack answer" }, parts),
  );
}

/** @param {Grid} grid */
function paddingShare({ batch, padding }) {
  const cells = batch.input_ids.reduce((sum, row) => sum + row.length, 0);
  return `${Math.round((100 * padding) / (cells || 1))}%`;
}

/** @param {Grid} grid */
function truncationNotice({ lost }) {
  const rows = lost.filter(Boolean).length;
  const tokens = lost.reduce((sum, count) => sum + count, 0);
  return rows && `Truncation removed ${plural(tokens, "token")} from ${plural(rows, "row")}.`;
}

/** @param {Grid} grid */
function raggedNotice({ batch, length }) {
  const shortest = batch.input_ids.reduce((least, row) => Math.min(least, row.length), length);
  const range = `${formatNumber(shortest)} to ${formatNumber(length)}`;
  return shortest < length && `The rows have ${range} ids, so they do not make a tensor.`;
}

/** @param {Grid} grid */
function tooLongNotice({ length, modelMaxLength }) {
  if (!modelMaxLength || length <= modelMaxLength) return "";
  const [found, most] = [length, modelMaxLength].map(formatNumber);
  return `The longest row has ${found} ids, and the model takes at most ${most}.`;
}
