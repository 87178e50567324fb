import { checkbox } from "../../ui/controls.js";
import { el } from "../../ui/dom.js";
import { plural } from "../../ui/format.js";
import { inputColumn } from "../../ui/input-column.js";
import { fold } from "./fold.js";
import { partsEditor, readParts } from "./parts.js";
import { promptColumn } from "./result.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @import { Tokens } from "../../ui/tokens/layout.js"
 * @import { TokenRange } from "../../ui/tokens/token-view.js"
 *
 * @typedef {object} Built What tokplay_core.page.vision.from_parts gives.
 * @property {Tokens} tokens
 * @property {TokenRange[]} images
 * @property {string} decoded
 * @property {string} restored
 */

const GARBLED =
  "An image's ids are its path's bytes, not the tokens that spell it, so plain decoding garbles " +
  "the path.";
const EXAMPLES = {
  Grounding: [
    JSON.stringify([
      { image: "photos/beach.jpg" },
      { text: "What is this doing? " },
      { ref: "the dog", box: "221, 420, 569, 886" },
    ]),
  ],
  "Two pictures": [
    JSON.stringify([{ image: "before.png" }, { image: "after.png" }, { text: "What changed?" }]),
  ],
};

/**
 * A Qwen-VL prompt, built from image, text and box parts.
 * @param {Context} context
 */
export function qwenPrompt(context) {
  const { engine, field, tokenizer } = context;
  const parts = field("parts", EXAMPLES.Grounding[0]);
  const folded = field("fold", true);
  const restore = field("restoreImages", true);
  const input = inputColumn(engine, {
    heading: "The prompt's parts",
    fields: [parts],
    examples: EXAMPLES,
    editor: [partsEditor(parts)],
    switches: [checkbox("Fold image spans", folded)],
  });

  const result = context.result({
    label: "Building the prompt",
    inputs: [tokenizer, parts, folded, restore],
    ask: async (task) => {
      const args = { parts: readParts(parts.value) };
      /** @type {Built} */
      const built = await engine.tool("vision.from_parts", [tokenizer.value], args, task);
      const { tokens, images } = built;
      return {
        tokenizer: tokenizer.value,
        ...(folded.value ? fold(tokens, images) : { tokens }),
        count: images.reduce((sum, { count }) => sum + count, 0),
        decoded: restore.value ? built.restored : built.decoded,
        notice: images.length > 0 && !restore.value && GARBLED,
      };
    },
    summary: ({ tokens }) => plural(tokens.ids.length, "token"),
  });
  const output = promptColumn(
    context,
    result,
    "In images",
    checkbox("Restore image paths", restore),
  );
  return el("div", { class: "columns" }, input, output);
}
