import { checkbox } from "../../ui/controls.js";
import { el } from "../../ui/dom.js";
import { plural } from "../../ui/format.js";
import { workHistory } from "../../ui/history.js";
import { inputColumn } from "../../ui/input-column.js";
import { runAt } from "../../ui/tokens/runs.js";
import { inPixels, locationPicker } from "./locations.js";
import { partsEditor, partsOrNone, readParts } from "./parts.js";
import { promptColumn } from "./result.js";
import { SCENES } from "./scenes.js";
import { shapeList } from "./shapes.js";
import { pictureSection, Stage } from "./stage.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @import { Tokens } from "../../ui/tokens/layout.js"
 * @import { TokenRange } from "../../ui/tokens/token-view.js"
 * @import { Tab } from "./index.js"
 * @import { Prompt } from "./result.js"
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
export const EXAMPLES = {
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
 * @param {Tab} tab
 */
export function qwenPrompt(context, { picture, prompts }) {
  const { engine, field, tokenizer } = context;
  const parts = prompts.qwen;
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

  const stage = new Stage(picture, SCENES.dog);
  const { size } = picture;
  const pixels = inPixels(size, 0);
  const placeholder =
    "Paste an answer to draw its boxes: <ref>ball</ref><box>(667,758),(745,882)</box>";
  const shapes = shapeList(context, result, { stage, size, pixels, placeholder });
  const picker = locationPicker(stage, size, pixels, {
    "Insert box": (box) => {
      const added = [...partsOrNone(parts.value), { ref: "", box: box.join(", ") }];
      workHistory.change(() => parts.set(JSON.stringify(added)));
    },
  });
  const left = el("div", { class: "stack" }, pictureSection(picture, stage), picker, input);
  const output = promptColumn(
    context,
    result,
    "In images",
    checkbox("Restore image paths", restore),
  );
  output.append(shapes);
  return el("div", { class: "columns" }, left, output);
}

/**
 * Draw each image's tokens as one. In the text they share the whole path.
 * @param {Tokens} tokens
 * @param {TokenRange[]} images
 * @returns {Pick<Prompt, "tokens" | "marks">}
 */
function fold(tokens, images) {
  const starts = Int32Array.from(tokens.starts);
  const ends = Int32Array.from(tokens.ends);
  for (const { first, count } of images) {
    const [from, to] = [tokens.ends[first - 1], tokens.starts[first + count]];
    if (from === to) continue; // With no path, the padding is drawn as one already.
    starts.fill(from, first, first + count);
    ends.fill(to, first, first + count);
  }
  /** @param {TokenRange} range */
  const classify = ({ first }) => (runAt(images, first) ? "image-span" : "");
  return { tokens: { ...tokens, starts, ends }, marks: { classify, folds: images } };
}
