/** The Vision tab: prompts for Qwen-VL or Florence-2, whichever the tokenizer takes. */

import { el, fill } from "../../ui/dom.js";
import { Feedback } from "../../ui/feedback.js";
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
  const feedback = new Feedback(engine);
  const offer = tokenizerOffer(panel, context, {
    lack: "has no tags for images: vision prompts are for Qwen-VL and Florence-2.",
    has: ({ info }) => info.preset,
    otherwise: "Add Qwen-VL's qwen.tiktoken.",
  });
  const place = el("div");
  fill(panel, feedback.element, offer.element, place);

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
      const element = BUILDERS[kind](panel, { ...context, tokenizer: own, field }, tags);
      built.set(kind, { own, element });
    }
    built.get(kind).own.set(id);
    return built.get(kind).element;
  };

  /** @param {string} id */
  const describe = (id) => {
    /** @type {() => Promise<Description | null>} */
    const ask = () => engine.tool("vision.describe", [id], {}, { latest: "vision-kind" });
    return feedback.run("Loading the tags", ask, update);
  };
  let requests = 0;
  const update = async () => {
    const [request, chosen] = [++requests, tokenizer.value];
    const isStale = () => request !== requests || chosen !== tokenizer.value;
    panel.ariaBusy = "true";
    let description = await describe(chosen);
    if (isStale()) return;
    const used = offer.show(description?.kind === null);
    if (used !== chosen) description = await describe(used);
    if (isStale()) return;
    panel.ariaBusy = "false";
    fill(place, description?.kind && builderFor(used, description.kind, description.tags));
  };
  context.watch([tokenizer], update);
}
