/** The Vision tab: prompts for Qwen-VL or Florence-2, whichever the tokenizer takes. */

import { el, fill } from "../../ui/dom.js";
import { Field } from "../../ui/field.js";
import { tokenizerOffer } from "../../ui/offer.js";
import { florencePrompt } from "./florence.js";
import { qwenPrompt } from "./qwen.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @typedef {{kind: "qwen-vl" | "florence-2" | null, tags: string[]}} Description
 */

const BUILDERS = { "qwen-vl": qwenPrompt, "florence-2": florencePrompt };

/**
 * @param {HTMLElement} panel
 * @param {Context} context
 */
export function mount(panel, context) {
  const { engine, tokenizer } = context;
  const offer = tokenizerOffer(panel, context, {
    lack: "has no tags for images.",
    has: ({ info }) => info.preset,
    otherwise: "Vision prompts are for Qwen-VL and Florence-2: add the files of one.",
  });
  const place = el("div");

  /** Each builder follows only the tokenizers of its kind. */
  const built = new Map();
  /**
   * @param {string} id
   * @param {keyof typeof BUILDERS} kind
   * @param {string[]} tags
   */
  const builderFor = (id, kind, tags) => {
    if (!built.has(kind)) {
      const own = new Field(id);
      /** @type {Context["field"]} */
      const field = (key, initial, choices) => context.field(`${kind}.${key}`, initial, choices);
      const element = BUILDERS[kind]({ ...context, tokenizer: own, field }, tags);
      built.set(kind, { own, element });
    }
    built.get(kind).own.set(id);
    return built.get(kind).element;
  };

  const described = context.result({
    label: "Loading the tags",
    inputs: [tokenizer],
    ask: async (task) => {
      /** @type {(id: string) => Promise<Description & {id: string}>} */
      const describe = async (id) => ({
        id,
        ...(await engine.tool("vision.describe", [id], {}, task)),
      });
      const chosen = await describe(tokenizer.value);
      const used = offer.show(chosen.kind === null);
      return used === chosen.id ? chosen : describe(used);
    },
  });
  tokenizer.onChange(() => offer.show(false));
  described.watch((found) =>
    fill(place, found?.kind && builderFor(found.id, found.kind, found.tags)),
  );
  fill(panel, described.feedback.element, offer.element, place);
}
