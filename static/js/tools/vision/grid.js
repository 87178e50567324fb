/** The picture as a vision model cuts it up, beside the prompt that it lands in. */

import { counters } from "../../ui/counters.js";
import { el } from "../../ui/dom.js";
import { Field } from "../../ui/field.js";
import { formatNumber, plural } from "../../ui/format.js";
import { workHistory } from "../../ui/history.js";
import { formatPixels } from "../../ui/image-files.js";
import { markInput } from "../../ui/input-column.js";
import { noticeList } from "../../ui/notices.js";
import { textBox } from "../../ui/text-box.js";
import { condense, runAt, runsOf } from "../../ui/tokens/runs.js";
import { tokenCard } from "../../ui/tokens/token-card.js";
import { undoButtons } from "../../ui/undo.js";
import { Cells } from "./cells.js";
import { comparison } from "./comparison.js";
import { SCENES } from "./scenes.js";
import { pictureSection, Stage } from "./stage.js";

/**
 * @import { Entry } from "../../engine/types.js"
 * @import { Context } from "../../shell/tools.js"
 * @import { Size } from "../../ui/image-files.js"
 * @import { Result } from "../../ui/result.js"
 * @import { Tokens } from "../../ui/tokens/layout.js"
 * @import { Grid } from "./cells.js"
 * @import { Tab } from "./index.js"
 *
 * @typedef {object} LaidOut What tokplay_core.page.vision.lay_out gives, and whose it is.
 * @property {string} tokenizer
 * @property {Tokens} tokens
 * @property {number[]} positions of the picture's tokens
 * @property {Grid[]} grids
 * @property {Size} resized
 * @property {number} saved against the picture at full size
 */

const LEAST_PERCENT = 5;

/**
 * @param {Context} context
 * @param {Tab} tab
 */
export function gridPrompt(context, { picture, choose }) {
  const { engine, field, tokenizer } = context;
  const question = workHistory.track(field("question", "What is in this picture?"));
  const scale = scaleControl(workHistory.track(field("percent", 100)), picture.size);
  /** @type {Result<LaidOut>} */
  const result = context.result({
    label: "Laying out the picture",
    inputs: [tokenizer, question, picture.size, scale.size],
    ask: async (task) => {
      const id = tokenizer.value;
      const args = { question: question.value, full: picture.size.value, scaled: scale.size.value };
      const withJinja = { ...task, jinja: true };
      return { tokenizer: id, ...(await engine.tool("vision.lay_out", [id], args, withJinja)) };
    },
    summary: ({ positions }) => plural(positions.length, "picture token"),
  });
  result.watch((answer) => scale.showCost(answer));

  const stage = new Stage(picture, SCENES.car);
  const cells = new Cells(stage);
  const section = pictureSection(picture, stage, undoButtons());
  stage.element.parentElement?.after(cells.element);
  const input = el(
    "div",
    { class: "stack" },
    section,
    scale.element,
    textBox(question, { "aria-label": "Question", placeholder: "Your question" }).element,
  );
  markInput(question, input);
  const costs = comparison(context, picture.size, scale.size, choose);
  return el("div", { class: "columns" }, input, answerColumn(context, result, cells, costs));
}

/**
 * @param {Field<number>} percent
 * @param {Field<Size>} full
 */
function scaleControl(percent, full) {
  const size = new Field(full.value);
  const slider = el("input", { type: "range", min: LEAST_PERCENT, max: 100 });
  slider.addEventListener("input", () => percent.set(slider.valueAsNumber));
  const [sides, saving] = [el("span"), el("span")];
  const update = () => {
    slider.value = String(percent.value); // It keeps a link's value within its range.
    /** @param {number} side */
    const scaled = (side) => Math.max(1, Math.round((side * slider.valueAsNumber) / 100));
    size.set({ width: scaled(full.value.width), height: scaled(full.value.height) });
    sides.textContent = `${slider.value}% is ${formatPixels(size.value)}`;
  };
  percent.watch(update);
  full.onChange(update);
  const label = el("label", { class: "control" }, "Scale", slider);
  return {
    size,
    element: el("div", { class: "row scale" }, label, el("p", { class: "hint" }, sides, saving)),
    /** @param {LaidOut | null} answer */
    showCost(answer) {
      const { positions = [], saved = 0 } = answer ?? {};
      const amount = saved ? formatNumber(Math.abs(saved)) : "nothing";
      const effect = `, which ${saved < 0 ? "adds" : "saves"} ${amount}`;
      const tokens = `: ${plural(positions.length, "token")}`;
      saving.textContent = answer && tokens + (slider.valueAsNumber < 100 ? effect : "");
    },
  };
}

/**
 * @param {Context} context
 * @param {Result<LaidOut>} result
 * @param {Cells} cells
 * @param {HTMLElement} costs
 */
function answerColumn(context, result, cells, costs) {
  const counts = counters("Picture tokens", "Whole prompt", "Resized to");
  const card = tokenCard(context, result);
  const notices = noticeList();
  cells.onPoint = (position) => card.pane.chosen?.first === position || card.pane.reveal(position);
  card.pane.onChoose = (range) => cells.mark(range?.first ?? -1);
  card.pane.onPoint = (range) => cells.mark((range ?? card.pane.chosen)?.first ?? -1);
  result.watch((answer) => {
    cells.show(answer?.grids ?? []);
    counts.show(
      answer && [answer.positions.length, answer.tokens.ids.length, formatPixels(answer.resized)],
    );
    notices.show([answer && caveatOf(context.engine.entry(answer.tokenizer))]);
    const runs = runsOf(answer?.positions ?? []);
    card.show(answer?.tokenizer ?? "", answer ? condense(answer.tokens, runs, "·") : undefined, {
      classify: ({ first }) => (runAt(runs, first) ? `cell${first % 2 ? " odd" : ""}` : ""),
      facts: ({ first }) => (cells.describe(first) ? [["Cell", cells.describe(first)]] : []),
    });
  });
  result.feedback.element.classList.add("answer-feedback");
  const head = [counts.element, result.feedback.element, notices.element];
  return el("div", { class: "stack answer" }, head, card.elements, costs);
}

/** @param {Entry} entry */
function caveatOf({ proof }) {
  const obstacle = proof?.pictures?.obstacle;
  return obstacle && `The build could not verify how this model counts pictures. ${obstacle}`;
}
