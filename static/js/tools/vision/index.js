/** The Vision tab: a picture, and the kind of prompt that the tokenizer makes of it. */

import { el, fill } from "../../ui/dom.js";
import { Field } from "../../ui/field.js";
import { markInput } from "../../ui/input-column.js";
import { noticeList } from "../../ui/notices.js";
import { tokenizerOffer } from "../../ui/offer.js";
import { EXAMPLES as FLORENCE, florencePrompt } from "./florence.js";
import { gridPrompt } from "./grid.js";
import { Picture } from "./picture.js";
import { EXAMPLES as QWEN, qwenPrompt } from "./qwen.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @typedef {{kind: keyof typeof BUILDERS | null, tags: string[]}} Description
 *
 * @typedef {object} Tab What every kind of prompt is given.
 * @property {Picture} picture
 * @property {(id: string) => void} choose makes it the page's tokenizer
 * @property {Record<"florence" | "qwen", Field<string>>} prompts
 * @property {string[]} tags Florence-2's, without the locations
 */

const BUILDERS = { grid: gridPrompt, "qwen-vl": qwenPrompt, "florence-2": florencePrompt };

/**
 * @param {HTMLElement} panel
 * @param {Context} context
 */
export function mount(panel, context) {
  const { engine, tokenizer } = context;
  const prompts = {
    florence: context.field("florence-2.text", FLORENCE.Detection[0]),
    qwen: context.field("qwen-vl.parts", QWEN.Grounding[0]),
  };
  // A link does not name the tokenizer that stood in, so its prompt decides which one does.
  const hasTaggedPrompt = () =>
    prompts.florence.value !== FLORENCE.Detection[0] || prompts.qwen.value !== QWEN.Grounding[0];
  // Until their kind is shown, they are not part of what a link shares.
  for (const prompt of Object.values(prompts)) markInput(prompt, el("div"));
  const offer = tokenizerOffer(panel, context, {
    lack: "has no rule for pictures.",
    has: ({ info }) => info.preset || (info.pictures?.processor && !hasTaggedPrompt()),
    otherwise: "Add a vision model, such as HuggingFaceTB/SmolVLM-256M-Instruct.",
  });
  const place = el("div");
  const picture = new Picture(panel, context);
  const refusal = noticeList();
  tokenizer.watch((id) => refusal.show([engine.entry(id).info.pictures?.refusal]));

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
      const tab = { picture, prompts, tags, choose: tokenizer.set.bind(tokenizer) };
      const element = BUILDERS[kind]({ ...context, tokenizer: own, field }, tab);
      built.set(kind, { own, element });
    }
    built.get(kind).own.set(id);
    return built.get(kind).element;
  };

  const described = context.result({
    label: "Loading the tokenizer",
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
  const messages = [described.feedback, offer, refusal, picture.feedback];
  fill(panel, ...messages.map(({ element }) => element), place);
}
