/** The Decode tab: pasted ids as text. */

import { copyResultButton } from "../../ui/clipboard.js";
import { checkbox, select } from "../../ui/controls.js";
import { counters } from "../../ui/counters.js";
import { el, fill } from "../../ui/dom.js";
import { Feedback } from "../../ui/feedback.js";
import { Field } from "../../ui/field.js";
import { readTextFile } from "../../ui/files.js";
import { formatNumber, plural } from "../../ui/format.js";
import { inputColumn } from "../../ui/input-column.js";
import { noticeList } from "../../ui/notices.js";
import { textBox } from "../../ui/text-box.js";
import { rowDetails } from "./details.js";
import { listChoice } from "./lists.js";
import { rowPicker } from "./rows.js";

/**
 * @import { Context } from "../../shell/tools.js"
 *
 * @typedef {{from: number, to: number, again: number[]}} Difference
 *
 * @typedef {object} Row
 * @property {number[]} ids
 * @property {string} text
 * @property {number[]} [padding] the ids that it has long runs of
 * @property {string} [folded] the text to show, with a mark for each such run
 * @property {Difference[]} differences
 * @property {string | null} refusal
 *
 * @typedef {object} Reading What tokplay_core.page.decode.read gives.
 * @property {string} tokenizer added here: the id of the one that was asked
 * @property {string} name of the list that was read
 * @property {string[]} names of all the lists in the text
 * @property {string | null} problem why that list could not be read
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
  const { engine, tokenizer, field } = context;
  // An example's ids depend on the tokenizer, so a link keeps its form and not its text.
  const form = field("example", FORMS.Tensor, ["", ...Object.values(FORMS)]);
  const ids = field("ids", "");
  const lists = listChoice(field("name", ""));
  const skip = field("skipSpecialTokens", false);
  const errors = field("errors", "replace", Object.keys(ERRORS));
  const shown = new Field("");
  ids.watch((text) => shown.set(text));
  form.onChange((chosen) => chosen || shown.set(ids.value));

  const placeholder = "Paste a list, a tensor, an array, JSON, a log, or bare numbers.";
  const { element: box } = textBox(shown, { "aria-label": "Ids", placeholder }, (text) => {
    ids.set(text);
    form.set("");
  });
  const input = inputColumn(engine, {
    heading: "Your ids",
    fields: [ids, form],
    examples: Object.fromEntries(Object.entries(FORMS).map(([title, key]) => [title, ["", key]])),
    read: async (file, task) => [await readTextFile(engine, file, task), ""],
    editor: [box],
    switches: [checkbox("Skip special tokens", skip), select("Invalid UTF-8", errors, ERRORS)],
  });

  const result = context.result({
    label: "Decoding",
    inputs: [tokenizer, ids, form, lists.field, skip, errors],
    /** @returns {Promise<Reading>} */
    ask: async (task) => {
      const id = tokenizer.value;
      let text = ids.value;
      if (!text && form.value) {
        text = await engine.tool("decode.example", [id], { form: form.value }, task);
        shown.set(text);
      }
      const options = { name: lists.wanted(), skipSpecialTokens: skip.value, errors: errors.value };
      const reading = await engine.tool("decode.read", [id], { text, ...options }, task);
      return { ...reading, tokenizer: id };
    },
    summary: ({ count, rows }) => `${plural(count, "id")} in ${plural(rows.length, "row")}`,
  });
  result.feedback.element.classList.add("answer-feedback");

  const counts = counters("Ids", "Rows", "Differences");
  const problem = new Feedback(engine);
  const notices = noticeList();
  const details = rowDetails(engine);
  const rows = rowPicker(field("row", 1), details.show);
  const copyAll = copyResultButton(result, "Copy all as JSON", (reading) =>
    JSON.stringify(reading.rows.map(({ text }) => text)),
  );
  const copy = copyResultButton(result, "Copy text", () => rows.chosen()?.text ?? "");
  details.actions.append(copyAll, copy);
  result.watch((reading) => {
    const sound = reading?.problem ? null : reading;
    if (reading?.problem) problem.error(new Error(reading.problem));
    else problem.clear();
    lists.show(reading);
    counts.show(sound && [sound.count, sound.rows.length, countDifferences(sound)]);
    notices.show(sound ? [strayNotice(sound), labelNotice(sound)] : []);
    copyAll.hidden = !sound || sound.rows.length < 2;
    rows.show(sound?.tokenizer ?? "", sound?.rows ?? []);
  });

  const parts = [counts, result.feedback, lists, problem, notices, rows, details];
  const answer = el(
    "div",
    { class: "stack answer" },
    parts.map(({ element }) => element),
  );
  fill(panel, el("div", { class: "columns" }, input, answer));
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
  return (
    labels && `The text has gaps for ${plural(labels, "label")} of -100, which training ignores.`
  );
}
