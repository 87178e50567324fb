import { keepAnswered } from "../../ui/answer.js";
import { checkbox } from "../../ui/controls.js";
import { el } from "../../ui/dom.js";
import { plural } from "../../ui/format.js";
import { inputColumn } from "../../ui/input-column.js";
import { textBox } from "../../ui/text-box.js";
import { locationPicker } from "./locations.js";
import { promptResult } from "./result.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @import { Tokens } from "../../ui/tokens/layout.js"
 *
 * @typedef {object} Prompt What tokplay_core.tools.vision.tagged gives.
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
 * @param {HTMLElement} panel
 * @param {Context} context
 * @param {string[]} tags all but the locations
 */
export function florencePrompt(panel, context, tags) {
  const { engine, field } = context;
  const text = field("text", EXAMPLES.Detection[0]);
  const skip = field("skipSpecialTokens", false);
  const placeholder = "Type a prompt, and add tags and locations from below.";
  const { element, box } = textBox(text, { "aria-label": "Prompt", placeholder });
  /** @param {string} piece */
  const insert = (piece) => {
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
  input.append(
    el("h2", { class: "heading" }, "Insert a tag"),
    el("div", { class: "row tags", role: "group", "aria-label": "Tags" }, tagButtons),
    el("h2", { class: "heading" }, "Insert a location"),
    locationPicker(insert),
  );

  const result = promptResult(context, "Locations", checkbox("Skip special tokens", skip));
  const feedback = keepAnswered(panel, context, {
    label: "Tokenizing",
    fields: [text, skip],
    /** @returns {Promise<Prompt | null>} */
    ask: (tokenizer) => {
      const args = { text: text.value, skipSpecialTokens: skip.value };
      return engine.tool("vision.tagged", [tokenizer], args, { latest: "florence-2" });
    },
    show: (prompt, tokenizer) => {
      result.show(tokenizer, prompt?.tokens, prompt?.locations ?? 0);
      result.showDecoded(prompt?.decoded ?? "");
      result.showNotices([
        prompt?.plain.length &&
          `Not among the tokenizer's tags, and so cut as ordinary text: ${prompt.plain.join(" ")}`,
      ]);
    },
    summary: ({ tokens }) => plural(tokens.ids.length, "token"),
  });
  return el("div", { class: "columns" }, input, result.column(feedback));
}
