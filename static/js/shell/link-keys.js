/** Which of the page's values a link holds, and which it replaces. */

/** @import { Values } from "./link.js" */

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

/**
 * Whether a tab shows the value of a key.
 * @param {string} tool
 * @param {string} key
 */
export const shows = (tool, key) =>
  ownerOf(key) ? ownerOf(key) === tool : showsText(tool) || !TEXT_KEYS.includes(key);

/**
 * The page's values once a link is opened. The link sets all that its tab shows, and any other tab
 * that it has a key of. The work in the remaining tabs stays.
 * @param {Values} values
 * @param {Values} link
 * @param {string[]} tools the site's
 * @returns {Values}
 */
export function withLink(values, link, tools) {
  const tool = tools.includes(link.tool) ? link.tool : tools[0];
  const named = Object.keys(link).map(ownerOf).filter(Boolean);
  const kept = Object.entries(values).filter(
    ([key]) => !shows(tool, key) && !named.includes(ownerOf(key)),
  );
  const lines = tool === "batch" && "text" in link && { "batch.text": link.text };
  return { ...Object.fromEntries(kept), ...lines, ...link };
}

/**
 * The keys that tabs share, such as the tokenizer.
 * @param {Values} values
 */
export const sharedValues = (values) =>
  Object.fromEntries(Object.entries(values).filter(([key]) => !ownerOf(key)));
