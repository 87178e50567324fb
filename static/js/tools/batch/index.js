/** The Batch tab: lines of text as the padded grid that a model is given. */

import { keepAnswered } from "../../ui/answer.js";
import { copyButton } from "../../ui/clipboard.js";
import { checkbox, numberInput, segmented, select } from "../../ui/controls.js";
import { counters } from "../../ui/counters.js";
import { el, fill } from "../../ui/dom.js";
import { readTextFile } from "../../ui/files.js";
import { formatNumber, plural } from "../../ui/format.js";
import { inputColumn } from "../../ui/input-column.js";
import { noticeList } from "../../ui/notices.js";
import { textBox } from "../../ui/text-box.js";
import { idGrid } from "./id-grid.js";

/**
 * @import { Context } from "../../shell/tools.js"
 *
 * @typedef {object} Grid What tokplay_core.tools.batch.grid gives.
 * @property {{input_ids: number[][], attention_mask: number[][]}} batch
 * @property {number} length of the longest row
 * @property {number} padding how many cells are
 * @property {number[]} lost how many tokens truncation took from each row
 * @property {string | null} note
 */

const EXAMPLES = {
  Sentences: ["Hello, how are you today?\nFine, thanks.\nEvery row is padded to the longest one."],
  Languages: ["Good morning\nGuten Morgen\nಶುಭೋದಯ\nおはようございます"],
};
const PADDINGS = {
  longest: "Longest row",
  max_length: "Maximum length",
  none: "None",
};
const SIDES = { "": "Default", right: "Right", left: "Left" };
const VIEWS = { ids: "Token IDs", pieces: "Pieces" };

/**
 * @param {HTMLElement} panel
 * @param {Context} context
 */
export function mount(panel, context) {
  const { engine, field } = context;
  const text = field("text", EXAMPLES.Sentences[0]);
  const padding = field("padding", "longest", Object.keys(PADDINGS));
  const paddingSide = field("paddingSide", "", Object.keys(SIDES));
  const truncation = field("truncation", true);
  const truncationSide = field("truncationSide", "", Object.keys(SIDES));
  const maxLength = field("maxLength", 256);
  const addSpecialTokens = field("addSpecialTokens", true);
  const view = field("view", "ids", Object.keys(VIEWS));

  const placeholder = "One text on each line. Type, paste, or drop a file.";
  const input = inputColumn(engine, {
    heading: "One text on each line",
    fields: [text],
    examples: EXAMPLES,
    read: async (file) => [await readTextFile(engine, file)],
    editor: [textBox(text, { "aria-label": "Texts", placeholder, wrap: "off" }).element],
  });
  const settings = el(
    "div",
    { class: "stack settings" },
    el("h2", { class: "heading" }, "Settings"),
    el(
      "div",
      {},
      select("Padding", padding, PADDINGS),
      select("Padding side", paddingSide, SIDES),
      numberInput("Maximum length", maxLength),
      select("Truncation side", truncationSide, SIDES),
      checkbox("Truncation", truncation),
      checkbox("Add special tokens", addSpecialTokens),
    ),
  );

  /** @type {Grid | null} */
  let shown = null;
  const counts = counters("Rows", "Sequence length", "Padding");
  const notices = noticeList();
  const grid = idGrid(engine, view);
  const copy = copyButton("Copy as JSON", () => JSON.stringify(shown?.batch));
  const actions = el("div", { class: "row push" }, segmented("View", view, VIEWS), copy);
  const feedback = keepAnswered(panel, context, {
    label: "Tokenizing",
    fields: [text, padding, paddingSide, truncation, truncationSide, maxLength, addSpecialTokens],
    /** @returns {Promise<Grid | null>} */
    ask: (tokenizer) => {
      const args = {
        text: text.value,
        padding: padding.value !== "none" && padding.value,
        paddingSide: paddingSide.value,
        truncation: truncation.value,
        truncationSide: truncationSide.value,
        maxLength: maxLength.value,
        addSpecialTokens: addSpecialTokens.value,
      };
      return engine.tool("batch.grid", [tokenizer], args, { latest: "batch" });
    },
    show: (answer, tokenizer) => {
      shown = answer;
      copy.disabled = !answer;
      counts.show(answer && [answer.lost.length, answer.length, paddingShare(answer)]);
      notices.show(answer ? [answer.note, truncationNotice(answer), raggedNotice(answer)] : []);
      grid.show(tokenizer, answer);
    },
    summary: ({ lost, length }) => `${plural(lost.length, "row")} of ${plural(length, "token")}`,
  });
  const head = el("div", { class: "row result-head" }, counts.element, actions);
  fill(
    panel,
    el("div", { class: "columns" }, input, settings),
    el("div", { class: "stack answer" }, head, feedback, notices.element, grid.element),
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
  return rows && `Truncation took ${plural(tokens, "token")} from ${plural(rows, "row")}.`;
}

/** @param {Grid} grid */
function raggedNotice({ batch, length }) {
  const shortest = batch.input_ids.reduce((least, row) => Math.min(least, row.length), length);
  const range = `${formatNumber(shortest)} to ${formatNumber(length)}`;
  return shortest < length && `The rows have ${range} ids, so they do not make a tensor.`;
}
