/** Which of the page's values a link holds, and which it replaces. */

/**
 * @import { Values } from "./link.js"
 * @import { Snapshot } from "./state.js"
 */

/** The parts of the page that are no tab's own. */
export const FRAME = "frame";
export const MAIN_TEXT = "text";

const TEXT_KEYS = ["text", "view", "addSpecialTokens", "specialTokens"];

/**
 * Whether the main text box stands beside a tab.
 * @param {string} tool
 */
export const showsText = (tool) => ["tokenize", "compare", "explain"].includes(tool);

/**
 * The tab that a key belongs to, or "" if tabs share it.
 * @param {string} key
 */
const ownerOf = (key) => (key.includes(".") ? key.split(".")[0] : "");

/** @param {string} key */
export const partOf = (key) => ownerOf(key) || (TEXT_KEYS.includes(key) ? MAIN_TEXT : FRAME);

/**
 * @param {string} tool
 * @param {string} part
 */
export const isShown = (tool, part) =>
  part === MAIN_TEXT ? showsText(tool) : part === FRAME || part === tool;

/**
 * Whether a tab shows the value of a key.
 * @param {string} tool
 * @param {string} key
 */
export const shows = (tool, key) =>
  isShown(tool, partOf(key)) || (tool === "dataset" && key === "addSpecialTokens");

/**
 * @param {Values} values
 * @param {string[]} tools the site's
 */
export const toolOf = ({ tool }, tools) => (tools.includes(tool) ? tool : tools[0]);

/**
 * The page's work once a link is opened. The link sets all that its tab shows, and any other tab
 * that it has a key of. The work in the remaining tabs stays.
 * @param {Snapshot} work
 * @param {Values} link
 * @param {string[]} tools the site's
 * @returns {Snapshot}
 */
export function withLink({ values, files }, link, tools) {
  const tool = toolOf(link, tools);
  const named = Object.keys(link).map(ownerOf).filter(Boolean);
  /** @param {[string, unknown]} entry */
  const stays = ([key]) => !shows(tool, key) && !named.includes(ownerOf(key));
  const lines = tool === "batch" && "text" in link && { "batch.text": link.text };
  return {
    values: { ...Object.fromEntries(Object.entries(values).filter(stays)), ...lines, ...link },
    files: new Map([...files].filter(stays)),
  };
}

/**
 * The keys that tabs share, such as the tokenizer.
 * @param {Values} values
 */
export const sharedValues = (values) =>
  Object.fromEntries(Object.entries(values).filter(([key]) => !ownerOf(key)));
