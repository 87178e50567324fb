import { checkbox } from "../../ui/controls.js";
import { el } from "../../ui/dom.js";
import { plural } from "../../ui/format.js";
import { workHistory } from "../../ui/history.js";
import { inputColumn } from "../../ui/input-column.js";
import { textBox } from "../../ui/text-box.js";
import { locationPicker } from "./locations.js";
import { promptColumn } from "./result.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @import { Tokens } from "../../ui/tokens/layout.js"
 *
 * @typedef {object} Tagged What tokplay_core.page.vision.tagged gives.
 * @property {Tokens} tokens
 * @property {number} locations
 * @property {string[]} plain what looks like a tag and is not one
 * @property {string} decoded
 */

const EXAMPLES = {
  Detection: ["<od>car<loc_52><loc_333><loc_932><loc_774></od>"],
  Polygon: ["<poly><loc_120><loc_80><loc_640><loc_95><loc_400><loc_700></poly>"],
  "Task prompt": ["<OD>"],
};

/**
 * A Florence-2 prompt, with its tags and locations a click away.
 * @param {Context} context
 * @param {string[]} tags all but the locations
 */
export function florencePrompt(context, tags) {
  const { engine, field, tokenizer } = context;
  const text = field("text", EXAMPLES.Detection[0]);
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
  const folds = Object.entries({
    "Insert a tag": tagRow,
    "Insert a location": locationPicker(insert),
  }).map(([title, body]) => el("details", { class: "fold" }, el("summary", {}, title), body));
  input.append(...folds);
  // On a phone, they would push the tokens out of sight.
  const wide = matchMedia("(width >= 860px)");
  const fit = () => {
    for (const fold of folds) fold.open = wide.matches;
  };
  wide.addEventListener("change", fit);
  fit();

  const result = context.result({
    label: "Tokenizing",
    inputs: [tokenizer, text, skip],
    ask: async (task) => {
      const args = { text: text.value, skipSpecialTokens: skip.value };
      /** @type {Tagged} */
      const tagged = await engine.tool("vision.tagged", [tokenizer.value], args, task);
      const { tokens, locations, plain, decoded } = tagged;
      const notice =
        plain.length > 0 &&
        `These are not among the tokenizer's tags, so they are cut as ordinary text: ${plain.join(" ")}`;
      return { tokenizer: tokenizer.value, tokens, count: locations, decoded, notice };
    },
    summary: ({ tokens }) => plural(tokens.ids.length, "token"),
  });
  const output = promptColumn(context, result, "Locations", checkbox("Skip special tokens", skip));
  return el("div", { class: "columns" }, input, output);
}
