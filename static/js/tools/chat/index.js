/** The Chat tab: messages as the prompt that the model's own template makes of them. */

import { segmented } from "../../ui/controls.js";
import { el, fill } from "../../ui/dom.js";
import { Field } from "../../ui/field.js";
import { readTextFile } from "../../ui/files.js";
import { unfoldWhen } from "../../ui/folds.js";
import { workHistory } from "../../ui/history.js";
import { inputColumn } from "../../ui/input-column.js";
import { tokenizerOffer } from "../../ui/offer.js";
import { textBox } from "../../ui/text-box.js";
import { answerColumn, summarize } from "./answer.js";
import { messageEditor } from "./editor.js";
import { CHOSEN_ENDING, endings } from "./endings.js";
import { EXAMPLES } from "./examples.js";
import { templateEditor } from "./template.js";
import { typedValues, variableControls } from "./variables.js";

/**
 * @import { Entry } from "../../engine/types.js"
 * @import { Context } from "../../shell/tools.js"
 * @import { Result } from "../../ui/result.js"
 * @import { Answer, TemplateFacts } from "./types.js"
 *
 * @typedef {ReturnType<typeof fieldsOf>} Fields
 */

const PICTURE_PART = /"type"\s*:\s*"(image|image_url|input_image)"/;
const MODES = { messages: "Messages", json: "JSON" };

/**
 * @param {HTMLElement} panel
 * @param {Context} context
 */
export function mount(panel, context) {
  const fields = fieldsOf(context);
  const { used, offer } = chooseTokenizer(panel, context, fields);
  const ownContext = { ...context, tokenizer: used };
  // An edited template belongs with the tokenizer on screen, even if that only stood in.
  const template = templateEditor(context.engine, fields, () => context.tokenizer.set(used.value));
  const variables = variableControls(fields.variables);

  /** @param {Partial<TemplateFacts>} facts */
  const showFacts = ({ source = "", names = [], variables: found = [] }) => {
    template.show({ source, names });
    variables.show(found);
  };
  used.onChange(() => showFacts({}));
  describeTemplate(ownContext, fields).watch((facts) => facts && showFacts(facts));

  const input = chatInput(context, fields, variables.element, template.element);
  const answer = answerColumn(ownContext, renderChat(ownContext, fields), template.notice);
  fill(panel, offer, el("div", { class: "columns" }, input, answer));
}

/** @param {Context} context */
function fieldsOf({ field }) {
  return {
    messages: field("messages", EXAMPLES.Conversation[0]),
    tools: field("tools", ""),
    documents: field("documents", ""),
    generate: field("addGenerationPrompt", "", Object.keys(CHOSEN_ENDING)),
    isRequest: new Field(true),
    continued: field("continueFinalMessage", false),
    mode: field("mode", "messages", Object.keys(MODES)),
    template: workHistory.track(field("template", "")),
    templateName: field("templateName", ""),
    variables: workHistory.track(field("variables", "")),
    failedLine: new Field(0),
  };
}

/** @param {Entry} entry */
const canCount = ({ info }) => info.hasChatTemplate || info.hasChatEstimate;

/**
 * The chosen tokenizer, or one that stands in while it lacks a template, or a rule for pictures.
 * @param {HTMLElement} panel
 * @param {Context} context
 * @param {Fields} fields
 */
function chooseTokenizer(panel, context, { template, messages }) {
  const { engine, tokenizer } = context;
  const offer = tokenizerOffer(panel, context, {
    lack: "has no chat template.",
    has: ({ info }) => info.hasChatTemplate,
    otherwise: "Write one under Template, or add an instruction-tuned model's tokenizer.",
  });
  const pictureOffer = tokenizerOffer(panel, context, {
    lack: "has no rule for pictures.",
    has: ({ info }) => info.pictures?.processor,
    otherwise: "Add a vision model, or take the pictures out.",
  });
  const hasPictures = new Field(false);
  messages.watch((text) => hasPictures.set(PICTURE_PART.test(text)));
  const used = new Field("");
  const choose = () => {
    const entry = engine.entry(tokenizer.value);
    const isBlind = hasPictures.value && !entry.info.pictures && !entry.info.hasChatEstimate;
    const forPictures = pictureOffer.show(isBlind && !template.value);
    const forText = offer.show(!isBlind && !template.value && !canCount(entry));
    used.set(isBlind ? forPictures : forText);
  };
  tokenizer.watch(choose);
  for (const field of [template, hasPictures]) field.onChange(choose);
  return { used, offer: [offer.element, pictureOffer.element] };
}

/**
 * @param {Context} context
 * @param {Fields} fields
 * @returns {Result<TemplateFacts>}
 */
function describeTemplate({ engine, tokenizer, result }, fields) {
  const { messages: text, tools, template, templateName } = fields;
  const given = { text, tools, template, templateName };
  return result({
    label: "Reading the template",
    inputs: [tokenizer, ...Object.values(given)],
    ask: (task) => engine.tool("chat.describe_template", [tokenizer.value], valuesOf(given), task),
  });
}

/**
 * @param {Context} context
 * @param {Fields} fields
 * @returns {Result<Answer>}
 */
function renderChat({ engine, tokenizer, result }, fields) {
  const { tools, documents, template, templateName, variables, generate, failedLine } = fields;
  const given = {
    text: fields.messages,
    tools,
    documents,
    template,
    templateName,
    continueFinalMessage: fields.continued,
  };
  const rendered = result({
    label: "Rendering the chat",
    inputs: [tokenizer, variables, generate, ...Object.values(given)],
    ask: async (task) => {
      if (!template.value && !canCount(engine.entry(tokenizer.value))) return null;
      const args = {
        ...valuesOf(given),
        name: tokenizer.value,
        variables: typedValues(variables.value),
        addGenerationPrompt: CHOSEN_ENDING[generate.value],
      };
      const answer = await engine.tool("chat.render", [tokenizer.value], args, task);
      if (!answer?.error) return answer;
      task.signal.throwIfAborted();
      failedLine.set(answer.error.line ?? 0);
      throw new Error(answer.error.message);
    },
    summary: summarize,
  });
  rendered.onChange(() => rendered.status === "failed" || failedLine.set(0));
  rendered.watch((answer) => answer?.prompt && fields.isRequest.set(answer.prompt.isRequest));
  return rendered;
}

/** @param {Record<string, Field<any>>} fields */
function valuesOf(fields) {
  return Object.fromEntries(Object.entries(fields).map(([name, { value }]) => [name, value]));
}

/**
 * @param {Context} context
 * @param {Fields} fields
 * @param {HTMLElement} variables
 * @param {HTMLElement} template
 */
function chatInput(context, fields, variables, template) {
  const { engine } = context;
  const { messages, tools, documents, mode } = fields;
  const cards = messageEditor(context, fields);
  const placeholder = '[{"role": "user", "content": "Hi"}]';
  const raw = textBox(messages, { "aria-label": "Chat as JSON", placeholder }).element;
  mode.watch((chosen) => {
    cards.hidden = chosen === "json";
    raw.hidden = chosen !== "json";
  });
  return inputColumn(engine, {
    heading: "Your chat",
    fields: [messages, tools, documents],
    examples: EXAMPLES,
    alsoTakes: ["image"],
    read: async (file, task) => {
      if (file.type.startsWith("image/")) {
        const args = { text: messages.value, files: [file] };
        return [
          await engine.tool("chat.with_picture", [], args, task),
          tools.value,
          documents.value,
        ];
      }
      const text = await readTextFile(engine, file, task);
      await engine.tool("chat.outline", [], { text, name: file.name }, task);
      return [text, "", ""];
    },
    editor: [
      el("div", { class: "row" }, segmented("Edit as", mode, MODES)),
      cards,
      raw,
      el("div", { class: "row endings" }, endings(fields)),
      variables,
      foldedBox("Tools", tools, "A JSON list of schemas"),
      foldedBox("Documents", documents, '[{"title": "…", "text": "…"}]'),
      template,
    ],
  });
}

/**
 * @param {string} label
 * @param {Field<string>} field
 * @param {string} placeholder
 */
function foldedBox(label, field, placeholder) {
  const mark = el("span", { class: "mark" });
  const box = textBox(field, { "aria-label": label, placeholder }).element;
  const fold = el("details", { class: "fold" }, el("summary", {}, label, mark), box);
  field.watch((text) => {
    mark.textContent = text.trim() && "in use";
  });
  unfoldWhen(fold, [field], () => field.value);
  return fold;
}
