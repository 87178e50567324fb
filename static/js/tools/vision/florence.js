import { checkbox } from "../../ui/controls.js";
import { el, fill } from "../../ui/dom.js";
import { plural } from "../../ui/format.js";
import { workHistory } from "../../ui/history.js";
import { inputColumn } from "../../ui/input-column.js";
import { textBox } from "../../ui/text-box.js";
import { inPixels, locationPicker } from "./locations.js";
import { promptColumn } from "./result.js";
import { SCENES } from "./scenes.js";
import { shapeList } from "./shapes.js";
import { pictureSection, Stage } from "./stage.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @import { Tokens } from "../../ui/tokens/layout.js"
 * @import { Tab } from "./index.js"
 *
 * @typedef {{name: string, sentence: string, ids: number[]} | {refusal: string}} Task
 *
 * @typedef {object} Tagged What tokplay_core.page.vision.tagged gives.
 * @property {Tokens} tokens
 * @property {number} locations
 * @property {string[]} plain what looks like a tag and is not one
 * @property {Task | null} task what the processor makes of a task prompt
 * @property {string} decoded
 */

const OUTPUT_HINT = "Paste an answer to draw its boxes: wheel<loc_181><loc_574><loc_306><loc_774>";
export const EXAMPLES = {
  Detection: ["<od>car<loc_52><loc_333><loc_932><loc_774></od>"],
  Polygon: ["<poly><loc_120><loc_80><loc_640><loc_95><loc_400><loc_700></poly>"],
  "Task prompt": ["<OD>"],
};

/**
 * A Florence-2 prompt, with its tags and locations a click away.
 * @param {Context} context
 * @param {Tab} tab
 */
export function florencePrompt(context, { picture, tags, prompts }) {
  const { engine, field, tokenizer } = context;
  const text = prompts.florence;
  const skip = field("skipSpecialTokens", false);
  const placeholder = "Type a prompt, and add tags and locations from below.";
  const { element, box } = textBox(text, { "aria-label": "Prompt", placeholder });
  /** @param {string} piece */
  const insert = (piece) => {
    workHistory.endStep();
    box.focus();
    if (box.readOnly) return text.set(text.value + piece);
    box.setRangeText(piece, box.selectionStart, box.selectionEnd, "end");
    box.dispatchEvent(new Event("input"));
  };
  const input = inputColumn(engine, {
    heading: "Your prompt",
    fields: [text],
    examples: EXAMPLES,
    editor: [element],
  });
  const tagButtons = tags.map((tag) =>
    el("button", { type: "button", class: "button mono", onclick: () => insert(tag) }, tag),
  );
  const tagRow = el("div", { class: "row tags", role: "group", "aria-label": "Tags" }, tagButtons);
  input.append(el("details", { class: "fold" }, el("summary", {}, "Insert a tag"), tagRow));

  const result = context.result({
    label: "Tokenizing",
    inputs: [tokenizer, text, skip],
    ask: async (task) => {
      const args = { text: text.value, skipSpecialTokens: skip.value };
      /** @type {Tagged} */
      const tagged = await engine.tool("vision.tagged", [tokenizer.value], args, task);
      const { tokens, locations, plain, decoded, task: replaced } = tagged;
      const notice =
        plain.length > 0 &&
        `These are not among the tokenizer's tags, so they are cut as ordinary text: ${plain.join(" ")}`;
      return { tokenizer: tokenizer.value, tokens, count: locations, decoded, notice, replaced };
    },
    summary: ({ tokens }) => plural(tokens.ids.length, "token"),
  });
  const sentence = el("section", { class: "card stack task", "aria-label": "Task prompt" });
  result.watch((prompt) => {
    sentence.hidden = !prompt?.replaced;
    fill(sentence, prompt?.replaced && describeTask(prompt.replaced));
  });

  const stage = new Stage(picture, SCENES.car);
  const { size } = picture;
  const pixels = inPixels(size, 0.5);
  const shapes = shapeList(context, result, { stage, size, pixels, placeholder: OUTPUT_HINT });
  /** @param {number[]} values */
  const insertAll = (values) => insert(values.map((value) => `<loc_${value}>`).join(""));
  const picker = locationPicker(stage, size, pixels, {
    "Insert box": insertAll,
    "Insert point": (_, point) => insertAll(point),
  });
  const left = el("div", { class: "stack" }, pictureSection(picture, stage), picker, input);
  const output = promptColumn(context, result, "Locations", checkbox("Skip special tokens", skip));
  result.feedback.element.after(sentence);
  output.append(shapes);
  return el("div", { class: "columns" }, left, output);
}

/** @param {Task} task */
function describeTask(task) {
  if ("refusal" in task) return [el("p", { class: "wrong" }, task.refusal)];
  const lead = `The model never sees ${task.name}. Its processor puts this sentence in its place:`;
  return [
    el("p", { class: "muted" }, lead),
    el("strong", {}, task.sentence),
    el("p", { class: "mono" }, `${plural(task.ids.length, "token")}: [${task.ids.join(", ")}]`),
  ];
}
