/** The Dataset tab: the tokens of whole files, counted on the visitor's device. */

import { checkbox, select } from "../../ui/controls.js";
import { el, fill, find } from "../../ui/dom.js";
import { unfoldWhen } from "../../ui/folds.js";
import { plural } from "../../ui/format.js";
import { optionsInEffect } from "../../ui/in-effect.js";
import { tokenizerOffer } from "../../ui/offer.js";
import { tokenizerChoice } from "../../ui/tokenizer-choice.js";
import { mountOutcome } from "./outcome.js";
import { mountSource } from "./source.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @import { Result } from "../../ui/result.js"
 * @import { Counted } from "./types.js"
 */

const PRIVACY =
  "Open or drop text, JSONL, JSON, CSV or TSV files, compressed or not. They are read on this " +
  "device and never uploaded. A link holds only their name.";

let countsMade = 0;

/**
 * @param {HTMLElement} panel
 * @param {Context} context
 */
export function mount(panel, context) {
  const { engine, addSpecialTokens, specialTokens } = context;
  const { dataset, reading, element: head } = mountSource(panel, context);
  const others = context.field("with", "");
  const addEos = context.field("addEos", false);
  const template = context.fieldOf("chat", "template");
  const choice = tokenizerChoice(context, others);
  const offer = tokenizerOffer(panel, context, {
    lack: "has no chat template.",
    has: ({ info }) => info.hasChatTemplate,
    otherwise: "Add the tokenizer of an instruction-tuned model to count chats.",
  });

  /** @type {Result<Counted>} */
  const count = context.result({
    label: "Counting",
    inputs: [dataset, choice.ids, addSpecialTokens, specialTokens, addEos, template],
    ask: async (task) => {
      const { files, reading: how } = dataset.value;
      const feeding = {
        add_special_tokens: addSpecialTokens.value,
        add_eos: addEos.value,
        special_tokens: specialTokens.value || null,
        chat_template: template.value || null,
      };
      /** @param {string[]} ids */
      const countWith = async (ids) => {
        const names = ids.map((id) => engine.entry(id).name);
        const request = { key: String(++countsMade), names, files, reading: how, feeding };
        const answer = await engine.tool("dataset.count", ids, request, { ...task, jinja: true });
        return { ...answer, request, ids };
      };
      offer.show(false);
      let answer = await countWith(choice.ids.value.split(","));
      if (answer.needsTemplate) {
        const standIn = offer.show(true);
        if (standIn === answer.ids[0]) return null;
        answer = await countWith([standIn]);
      }
      reading.show(files, answer);
      if (answer.question) throw new Error(answer.question);
      return answer;
    },
    summary: ({ summaries, rows }) =>
      `${plural(summaries[0].tokens, "token")} in ${plural(rows, "row")}`,
  });

  const outcome = mountOutcome(context, count);
  const modes = [...find("#special-tokens", HTMLSelectElement).options];
  const choices = Object.fromEntries(modes.map(({ value, text }) => [value, text]));
  const options = el(
    "details",
    { class: "fold" },
    el("summary", {}, "Options and other tokenizers"),
    el(
      "div",
      { class: "row fields" },
      checkbox("Add special tokens to each text", addSpecialTokens),
      checkbox("Add the end token to each text", addEos),
      select("Special tokens in the rows", specialTokens, choices),
      reading.encoding,
    ),
    choice.element,
  );
  unfoldWhen(
    options,
    [others, addSpecialTokens, specialTokens, addEos],
    () => others.value || addEos.value || specialTokens.value || !addSpecialTokens.value,
  );
  fill(
    panel,
    head,
    el("p", { class: "muted hint" }, PRIVACY),
    reading.element,
    options,
    optionsInEffect([
      [addSpecialTokens, (on) => !on && "no special tokens added to texts"],
      [addEos, (on) => on && "the end token added to each text"],
    ]),
    offer.element,
    count.feedback.element,
    outcome,
  );
}
