import { announceAtPause } from "./announce.js";
import { Feedback } from "./feedback.js";

/**
 * @import { Context } from "../shell/tools.js"
 * @import { Field } from "./field.js"
 */

/**
 * Keep a panel's result in step with some fields and the chosen tokenizer.
 * @template Answer
 * @param {HTMLElement} panel
 * @param {Context} context
 * @param {object} job
 * @param {string} job.label shown while it is slow
 * @param {Field<any>[]} job.fields
 * @param {(tokenizer: string) => Promise<Answer | null>} job.ask
 * @param {(answer: Answer | null, tokenizer: string) => void} job.show null when there is none
 * @param {(answer: Answer) => string} job.summary for screen readers
 * @returns {HTMLElement} where progress and errors appear
 */
export function keepAnswered(panel, context, { label, fields, ask, show, summary }) {
  const feedback = new Feedback(context.engine);
  feedback.element.classList.add("answer-feedback");
  let requests = 0;
  const update = async () => {
    const request = ++requests;
    const tokenizer = context.tokenizer.value;
    panel.ariaBusy = "true";
    const answer = await feedback.run(label, () => ask(tokenizer), update);
    if (request !== requests) return;
    panel.ariaBusy = "false";
    show(answer, tokenizer);
    if (answer && request > 1) announceAtPause(summary(answer));
  };
  context.watch([context.tokenizer, ...fields], update);
  return feedback.element;
}
