/** The Chat tab: messages as the prompt that the model's own template makes of them. */

import { entryOf } from "../../shell/picker.js";
import { keepAnswered } from "../../ui/answer.js";
import { checkbox, segmented } from "../../ui/controls.js";
import { counters } from "../../ui/counters.js";
import { el, fill } from "../../ui/dom.js";
import { Field } from "../../ui/field.js";
import { readTextFile } from "../../ui/files.js";
import { plural } from "../../ui/format.js";
import { inputColumn } from "../../ui/input-column.js";
import { noticeList } from "../../ui/notices.js";
import { tokenizerOffer } from "../../ui/offer.js";
import { textBox } from "../../ui/text-box.js";
import { firstIndex } from "../../ui/tokens/offsets.js";
import { tokenCard } from "../../ui/tokens/token-card.js";
import { messageEditor } from "./editor.js";
import { EXAMPLES } from "./examples.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @import { Tokens } from "../../ui/tokens/layout.js"
 * @import { TokenRange } from "../../ui/tokens/token-view.js"
 *
 * @typedef {object} Prompt What tokplay_core.tools.chat.render gives.
 * @property {Tokens} tokens
 * @property {[from: number, to: number][]} content the tokens that hold the messages' own words
 * @property {string[]} notes
 */

const MODES = { messages: "Messages", json: "JSON" };

/**
 * @param {HTMLElement} panel
 * @param {Context} context
 */
export function mount(panel, context) {
  const { engine, field } = context;
  const messages = field("messages", EXAMPLES.Conversation[0]);
  const tools = field("tools", "");
  const generate = field("addGenerationPrompt", true);
  const mode = field("mode", "messages", Object.keys(MODES));

  const editor = messageEditor(context, { messages, tools, mode });
  const placeholder = '[{"role": "user", "content": "Hi"}]';
  const raw = textBox(messages, { "aria-label": "Chat as JSON", placeholder }).element;
  mode.watch((chosen) => {
    editor.hidden = chosen === "json";
    raw.hidden = chosen !== "json";
  });
  const toolsBox = textBox(tools, { "aria-label": "Tools", placeholder: "A JSON list of schemas" });
  const toolsPart = el("details", {}, el("summary", {}, "Tools"), toolsBox.element);
  tools.watch((text) => {
    if (text) toolsPart.open = true;
  });
  const input = inputColumn(engine, {
    heading: "Your chat",
    fields: [messages, tools],
    examples: EXAMPLES,
    grows: true,
    read: async (file) => {
      const text = await readTextFile(engine, file);
      await engine.tool("chat.outline", [], { text, name: file.name });
      return [text, ""];
    },
    editor: [
      el(
        "div",
        { class: "row switches" },
        segmented("Edit as", mode, MODES),
        checkbox("Add generation prompt", generate),
      ),
      editor,
      raw,
      toolsPart,
    ],
  });

  const offer = tokenizerOffer(panel, context, {
    lack: "has no chat template.",
    has: ({ info }) => info.hasChatTemplate,
    otherwise: "Add an instruction-tuned model's tokenizer.json with its tokenizer_config.json.",
  });
  const counts = counters("Tokens", "Content", "Template");
  const notices = noticeList();
  const card = tokenCard(context);
  /** @param {string} id */
  const hasTemplate = (id) => entryOf(engine, id).info.hasChatTemplate;
  const used = new Field("");
  context.tokenizer.watch((id) => used.set(offer.show(!hasTemplate(id))));
  const ownContext = { ...context, tokenizer: used };
  const feedback = keepAnswered(panel, ownContext, {
    label: "Rendering the chat",
    fields: [messages, tools, generate],
    /** @returns {Promise<Prompt | null>} */
    ask: async (tokenizer) => {
      result.hidden = !hasTemplate(tokenizer);
      if (result.hidden || !messages.value.trim()) return null;
      const args = {
        text: messages.value,
        tools: tools.value,
        addGenerationPrompt: generate.value,
      };
      return engine.tool("chat.render", [tokenizer], args, { latest: "chat" });
    },
    show: (answer, tokenizer) => {
      counts.show(answer && split(answer));
      notices.show(answer?.notes ?? []);
      const classify = answer ? templateMarker(answer) : undefined;
      card.show(tokenizer, answer?.tokens, { classify });
    },
    summary: (answer) => {
      const [all, content, template] = split(answer);
      return `${plural(all, "token")}: ${content} of content, ${template} of template`;
    },
  });
  const result = el(
    "div",
    { class: "stack answer" },
    counts.element,
    feedback,
    card.elements,
    el(
      "p",
      { class: "muted hint" },
      "The messages' content is in colour. The template's tokens are grey.",
    ),
    notices.element,
  );
  fill(panel, offer.element, el("div", { class: "columns" }, input, result));
}

/** @param {Prompt} prompt */
function split({ tokens, content }) {
  const own = content.reduce((sum, [from, to]) => sum + to - from, 0);
  return [tokens.ids.length, own, tokens.ids.length - own];
}

/** @param {Prompt} prompt */
function templateMarker({ content }) {
  /** @param {TokenRange} range */
  return ({ first, count }) => {
    const next = content[firstIndex(content.length, (at) => content[at][1] > first)];
    return next && next[0] < first + count ? "" : `template${first % 2 ? " odd" : ""}`;
  };
}
