import { keepAnswered } from "../../ui/answer.js";
import { checkbox } from "../../ui/controls.js";
import { el } from "../../ui/dom.js";
import { plural } from "../../ui/format.js";
import { inputColumn } from "../../ui/input-column.js";
import { fold } from "./fold.js";
import { partsEditor, readParts } from "./parts.js";
import { promptResult } from "./result.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @import { Tokens } from "../../ui/tokens/layout.js"
 * @import { TokenRange } from "../../ui/tokens/token-view.js"
 *
 * @typedef {object} Prompt What tokplay_core.tools.vision.from_parts gives.
 * @property {Tokens} tokens
 * @property {TokenRange[]} images
 * @property {string} decoded
 * @property {string} restored
 */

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
 * @param {HTMLElement} panel
 * @param {Context} context
 */
export function qwenPrompt(panel, context) {
  const { engine, field } = context;
  const parts = field("parts", EXAMPLES.Grounding[0]);
  const folded = field("fold", true);
  const restore = field("restoreImages", true);
  const input = inputColumn(engine, {
    heading: "The prompt's parts",
    fields: [parts],
    examples: EXAMPLES,
    grows: true,
    editor: [partsEditor(parts)],
    switches: [checkbox("Fold image spans", folded)],
  });

  const result = promptResult(context, "In images", checkbox("Restore image paths", restore));
  const feedback = keepAnswered(panel, context, {
    label: "Building the prompt",
    fields: [parts, folded, restore],
    /** @returns {Promise<Prompt | null>} */
    ask: async (tokenizer) => {
      const args = { parts: readParts(parts.value) };
      return engine.tool("vision.from_parts", [tokenizer], args, { latest: "qwen-vl" });
    },
    show: (prompt, tokenizer) => {
      const images = prompt?.images ?? [];
      const inImages = images.reduce((sum, { count }) => sum + count, 0);
      const drawn = prompt && folded.value ? fold(prompt.tokens, images) : null;
      result.show(tokenizer, drawn?.tokens ?? prompt?.tokens, inImages, drawn?.marks);
      result.showDecoded(prompt?.[restore.value ? "restored" : "decoded"] ?? "");
      result.showNotices([
        images.length &&
          !restore.value &&
          "An image's ids are its path's bytes, not the tokens that spell it, so plain decoding " +
            "garbles the path.",
      ]);
    },
    summary: ({ tokens }) => plural(tokens.ids.length, "token"),
  });
  return el("div", { class: "columns" }, input, result.column(feedback));
}
