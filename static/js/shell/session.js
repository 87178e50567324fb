/** What this browser tab keeps over a reload: the work on screen, and the trail behind it. */

import { newVersion, Trail } from "./trail.js";

/**
 * @import { Values } from "./link.js"
 * @import { Work } from "./trail.js"
 *
 * @typedef {{values: Values, notes?: string[]}} Stored
 */

// Several sites can share one origin.
const DRAFT = `tokplay:${location.pathname.replace(/index\.html$/, "")}`;
const EARLIER = `${DRAFT}#earlier`;
/** What most browsers give an origin. */
const ROOM_IN_CHARACTERS = 5_200_000;
const SHORT_TEXT = 100_000;
const TOO_LONG = "A text was too long to keep over a reload. Open or paste it again.";

/**
 * @param {string[]} tools the site's
 * @returns {{draft: Work, trail: Trail, isNew: boolean}} as the page was last left
 */
export function readSession(tools) {
  const { entry = newVersion(), ...draft } = read(DRAFT) ?? {};
  /** @type {[string, Stored][]} */
  const earlier = read(EARLIER) ?? [];
  const trail = new Trail(
    typeof entry === "string" ? { tokplay: entry } : entry,
    earlier.map(([name, stored]) => [name, asWork(stored)]),
    tools,
  );
  return { draft: asWork(draft), trail, isNew: !draft.values };
}

/**
 * The screen has the first claim on the room, and then the newest of the earlier work.
 * @param {Work} work
 * @param {Trail} trail
 */
export function writeSession(work, { entry, shelf }) {
  const whole = asStored(work);
  write(EARLIER, []);
  const draft = [whole, shortened(whole)].find((each) => write(DRAFT, { ...each, entry }));
  if (!draft) return;
  // A browser may have less room than it seems, as may a text that JSON has to escape.
  let room = ROOM_IN_CHARACTERS - sizeOf(draft);
  while (room >= 1 && !write(EARLIER, newestWithin(room, shelf))) room /= 2;
}

/**
 * @param {number} room in characters
 * @param {Trail["shelf"]} shelf
 */
function newestWithin(room, shelf) {
  const newest = [...shelf].reverse().flatMap(([name, work]) => {
    const whole = asStored(work);
    const kept = [whole, shortened(whole)].find((each) => sizeOf(each) <= room);
    room -= kept ? sizeOf(kept) : 0;
    return kept ? [[name, kept]] : [];
  });
  return newest.reverse();
}

/**
 * @param {Partial<Stored>} stored
 * @returns {Work}
 */
const asWork = ({ values = {}, notes }) => ({ values, notes, files: new Map() });

/**
 * @param {Work} work
 * @returns {Stored}
 */
function asStored({ values, files, notes = [] }) {
  const names = [...files.values()].map(({ name }) => name).join(", ");
  const closed = names ? [`A reload does not keep opened files. Open ${names} again.`] : [];
  return { values, notes: [...notes, ...closed] };
}

/** @param {Stored} stored */
const sizeOf = ({ values }) => Object.values(values).reduce((sum, { length }) => sum + length, 100);

/**
 * @param {Stored} stored
 * @returns {Stored}
 */
function shortened({ values, notes = [] }) {
  const short = Object.entries(values).filter(([, { length }]) => length < SHORT_TEXT);
  return { values: Object.fromEntries(short), notes: [...notes, TOO_LONG] };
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
