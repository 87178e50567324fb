import { button } from "../../ui/controls.js";
import { el } from "../../ui/dom.js";
import { Feedback } from "../../ui/feedback.js";
import { plural } from "../../ui/format.js";
import { workHistory } from "../../ui/history.js";
import { ItemList } from "../../ui/item-list.js";
import { fitsInBox } from "../../ui/text-box.js";
import { drawMessage } from "./message.js";

/**
 * @import { Task } from "../../engine/types.js"
 * @import { Context } from "../../shell/tools.js"
 * @import { Field } from "../../ui/field.js"
 * @import { Entries } from "./message.js"
 *
 * @typedef {[string, string][]} Pairs
 * @typedef {{messages: Pairs[], others: Pairs}} Outline
 */

const MOST_MESSAGES = 200;

/**
 * A card for each message. The JSON in `messages` is the truth, and each edit writes it again.
 * @param {Context} context
 * @param {Record<"messages" | "mode", Field<string>>} fields
 */
export function messageEditor({ engine, watch }, { messages, mode }) {
  /** What stands beside the messages in the JSON. @type {Pairs} */
  let others = [];
  /** The JSON that the cards show. @type {string | undefined} */
  let drawn;

  const write = () => {
    const array = block("[", list.items.map(objectOf), "]");
    drawn = others.length ? objectOf([["messages", array], ...others]) : array;
    messages.set(drawn);
  };
  /** @type {ItemList<Entries>} */
  const list = new ItemList(
    "message",
    (message, name) =>
      drawMessage(message, name, {
        edited: write,
        change(apply) {
          apply();
          workHistory.change(write);
          list.show(list.items);
        },
        addPicture: (file) => addPicture(file, list.items.indexOf(message)),
      }),
    write,
  );
  /**
   * @param {File} file
   * @param {number} message
   */
  const addPicture = async (file, message) => {
    const text = messages.value;
    const changed = await feedback.run(`Reading ${file.name}`, (task) =>
      engine.tool("chat.with_picture", [], { text, files: [file], message }, task),
    );
    if (changed && text === messages.value) workHistory.change(() => messages.set(changed));
  };
  const add = button("Add message", () => {
    const role = list.items.at(-1)?.get("role") === '"user"' ? '"assistant"' : '"user"';
    list.add(new Map(Object.entries({ role, content: '""' })));
  });
  const beside = el("span", { class: "muted hint" });
  const cards = el(
    "div",
    { class: "stack" },
    list.element,
    el("div", { class: "row" }, add, beside),
  );
  const feedback = new Feedback(engine);

  /** @param {string} reason */
  const sendToJson = (reason) => {
    const edit = button("Edit as JSON", () => mode.set("json"));
    feedback.note(el("span", {}, reason), edit);
  };
  /** @returns {Promise<void>} */
  const read = async () => {
    const text = messages.value;
    if (mode.value === "json" || text === drawn) return;
    /** @type {(task: Task) => Promise<Outline | string>} */
    const ask = (task) =>
      engine.tool("chat.outline", [], { text: text.trim() ? text : "[]" }, task).catch((error) => {
        if (error.retryable) throw error;
        return error.message;
      });
    const outline = await feedback.run("Reading the chat", ask, read);
    if (!outline || text !== messages.value) return;
    cards.hidden = true;
    if (typeof outline === "string") return sendToJson(outline);
    const count = outline.messages.length;
    if (count > MOST_MESSAGES || !fitsInBox(text)) {
      return sendToJson(`This chat of ${plural(count, "message")} is too long to show as cards.`);
    }
    Object.assign(cards, { hidden: false, inert: false });
    others = outline.others;
    const keys = others.map(([key]) => key).join(", ");
    beside.textContent = keys && `Also in this chat's JSON: ${keys}`;
    list.show(outline.messages.map((pairs) => new Map(pairs)));
    drawn = text;
  };
  // Until the cards show the new JSON, an edit in them would write over it.
  messages.watch((text) => {
    if (text === drawn) return;
    drawn = undefined;
    cards.inert = true;
  });
  watch([messages, mode], read);
  return el("div", { class: "stack" }, feedback.element, cards);
}

/** @param {Iterable<[string, string]>} entries */
function objectOf(entries) {
  const lines = [...entries].map(([key, value]) => `${JSON.stringify(key)}: ${value}`);
  return block("{", lines, "}");
}

/**
 * @param {string} opener
 * @param {string[]} parts
 * @param {string} closer
 */
function block(opener, parts, closer) {
  if (!parts.length) return opener + closer;
  return `${opener}\n  ${parts.join(",\n").replaceAll("\n", "\n  ")}\n${closer}`;
}
