/** What this browser tab keeps over a reload, and what the page opens with. */

import { messageOf } from "../ui/format.js";
import { readFragment } from "./link.js";
import { withLink } from "./link-keys.js";

/**
 * @import { Manifest } from "../engine/types.js"
 * @import { Values } from "./link.js"
 *
 * @typedef {object} Opening
 * @property {Values} values
 * @property {string} [problem] why a link or a text could not be restored
 * @property {string[]} [files] the names of the files that were open
 * @property {Values} [replaced] the work that a link has replaced
 */

// Several sites can share one origin.
const DRAFT = `tokplay:${location.pathname.replace(/index\.html$/, "")}`;
const EARLIER = `${DRAFT}#earlier`;
/** Browsers give an origin about five million. */
const MOST_EARLIER_CHARACTERS = 1_000_000;
const SHORT_TEXT = 100_000;
const TOO_LONG = "A text was too long to keep over a reload. Open or paste it again.";

/** The name of the current entry in the browser's history, if the page has given it one. */
export const entryName = () => /** @type {string | undefined} */ (history.state?.tokplay);

export const hasLink = () => location.hash.includes("=");

/**
 * @param {Manifest} manifest
 * @returns {Promise<Opening>}
 */
export async function readOpening(manifest) {
  const draft = { values: {}, ...read(DRAFT) };
  const visited = readEarlier().get(entryName() ?? "");
  const base = visited ?? draft;
  if (!hasLink()) return base;
  try {
    const link = await readFragment(location.hash);
    const values = withLink(base.values, link, manifest.tools);
    return { values, files: base.files, replaced: visited ? undefined : draft.values };
  } catch (error) {
    return { ...base, problem: messageOf(error) };
  }
}

/** @returns {Map<string, Opening>} what each entry of the browser's history last held */
export function readEarlier() {
  const earlier = new Map(read(EARLIER) ?? []);
  // The page was last left at another entry, if a link has loaded it afresh.
  const { entry, ...draft } = read(DRAFT) ?? {};
  if (entry) earlier.set(entry, draft);
  return earlier;
}

/**
 * @param {string} entry
 * @param {Opening} draft
 * @param {Map<string, Opening>} earlier
 */
export function writeSession(entry, draft, earlier) {
  write(EARLIER, []); // The screen has the first claim on the room.
  if (!write(DRAFT, { ...draft, entry })) write(DRAFT, { ...shortened(draft), entry });
  let characters = 0;
  const newest = [...earlier].reverse().flatMap(([name, opening]) => {
    const kept = sizeOf(opening) > MOST_EARLIER_CHARACTERS / 2 ? shortened(opening) : opening;
    characters += sizeOf(kept);
    return characters > MOST_EARLIER_CHARACTERS ? [] : [[name, kept]];
  });
  write(EARLIER, newest.reverse());
}

/** @param {Opening} opening */
const sizeOf = ({ values }) => Object.values(values).reduce((sum, { length }) => sum + length, 100);

/** @param {Opening} opening */
function shortened(opening) {
  const short = Object.entries(opening.values).filter(([, { length }]) => length < SHORT_TEXT);
  return { ...opening, values: Object.fromEntries(short), problem: TOO_LONG };
}

/** @param {string} key */
function read(key) {
  try {
    return JSON.parse(sessionStorage.getItem(key) ?? "null");
  } catch {
    return null; // storage is blocked
  }
}

/**
 * @param {string} key
 * @param {unknown} value
 */
function write(key, value) {
  try {
    sessionStorage.setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false; // storage is blocked or full
  }
}
