/** Where the page's state comes from: a link, or else what this tab held before a reload. */

import { messageOf } from "../ui/format.js";
import { readFragment } from "./link.js";

/**
 * @import { Values } from "./link.js"
 * @typedef {{values: Values, problem?: string}} Opening
 */

// Batch has its own box, which takes a link's `text` unless the link has this key.
export const BATCH_TEXT = "batch.text";

// Several sites can share one origin.
const KEY = `tokplay:${location.pathname.replace(/index\.html$/, "")}`;

/** @returns {Promise<Opening>} */
export async function readOpening() {
  if (!location.hash.includes("=")) return readDraft();
  try {
    const values = await readFragment(location.hash);
    if (values.tool === "batch" && "text" in values) values[BATCH_TEXT] ??= values.text;
    return { values };
  } catch (error) {
    return { values: {}, problem: messageOf(error) };
  }
}

/**
 * Keep the state whenever the page goes out of sight, so that typing never pays for it.
 * It stays in this tab, and goes when the tab is closed.
 * @param {() => Values} getValues
 */
export function keepDraft(getValues) {
  const save = () => {
    const values = getValues();
    const short = Object.entries(values).filter(([, value]) => value.length < 100_000);
    const problem = "The text was too long to keep over a reload. Open or paste it again.";
    if (!writeDraft({ values })) writeDraft({ values: Object.fromEntries(short), problem });
  };
  addEventListener("pagehide", save);
  document.addEventListener("visibilitychange", () => document.hidden && save());
}

/** @returns {Opening} */
function readDraft() {
  try {
    const { values, problem } = JSON.parse(sessionStorage.getItem(KEY) ?? "{}");
    return { values: values ?? {}, problem };
  } catch {
    return { values: {} }; // storage is blocked
  }
}

/** @param {Opening} draft */
function writeDraft(draft) {
  try {
    sessionStorage.setItem(KEY, JSON.stringify(draft));
    return true;
  } catch {
    return false; // storage is blocked or full
  }
}
