/**
 * What Back and Forward return to.
 *
 * The page's work has parts: the main text, each tab's own, and the frame (the open tab and the
 * tokenizer). An entry in the browser's history names a version of each. Replacing work gives a new
 * version to the frame and to the parts that were replaced, and shelves their old ones. So Back
 * exchanges only those parts, and later work in any other stays.
 */

import { FRAME, isShown, MAIN_TEXT, partOf, toolOf } from "./link-keys.js";

/**
 * @import { Snapshot } from "./state.js"
 *
 * @typedef {object} Entry As `history.state` holds it.
 * @property {string} tokplay the version of each part that `parts` does not name
 * @property {Record<string, string>} [parts]
 *
 * @typedef {Snapshot & {notes?: string[]}} Work `notes` say what a reload took from it
 */

/** Browsers keep 50 entries, and one seldom replaces more than a few parts. */
const MOST_SHELVED = 200;

export const newVersion = () => Math.random().toString(36).slice(2);

export class Trail {
  #tools;
  #parts;

  /**
   * @param {Entry} entry the current one
   * @param {[string, Work][]} shelf the versions that are off screen, oldest first
   * @param {string[]} tools the site's
   */
  constructor(entry, shelf, tools) {
    this.#tools = tools;
    this.#parts = [FRAME, MAIN_TEXT, ...tools];
    this.entry = entry;
    /** @type {Map<string, Work>} */
    this.shelf = new Map(shelf.flatMap(([name, work]) => this.#byPart(name, work)));
  }

  /**
   * Make a new entry, in which `after` has replaced `before`.
   * @param {Work} before
   * @param {Work} after
   */
  branch(before, after) {
    const parts = { ...this.entry.parts };
    for (const part of this.#parts) {
      if (part !== FRAME && isSame(only(part, before), only(part, after))) continue;
      this.#shelve(part, before);
      parts[part] = newVersion();
    }
    this.entry = { ...this.entry, parts };
  }

  /**
   * Move to another entry.
   * @param {Entry} entry
   * @param {Work} now
   * @returns {Work}
   */
  travel(entry, now) {
    const frame = this.shelf.get(slotOf(entry, FRAME)) ?? now;
    const tool = toolOf(frame.values, this.#tools);
    const notes = [...(now.notes ?? [])];
    const pieces = this.#parts.map((part) => {
      const [slot, current] = [slotOf(entry, part), only(part, now)];
      if (slot === slotOf(this.entry, part)) return current;
      const shelved = this.shelf.get(slot) ?? current;
      this.shelf.delete(slot);
      this.#shelve(part, now);
      notes.push(...(shelved.notes ?? []));
      if (isShown(tool, part) || isEmpty(current) || isSame(current, shelved)) return shelved;
      // Out of sight, work never gives way to an example, nor to other work without a word.
      if (isEmpty(shelved)) return current;
      notes.push(changedUnseen(part));
      return shelved;
    });
    this.entry = entry;
    return {
      values: Object.assign({}, ...pieces.map(({ values }) => values)),
      files: new Map(pieces.flatMap(({ files }) => [...files])),
      notes,
    };
  }

  /**
   * @param {string} part
   * @param {Work} work
   */
  #shelve(part, work) {
    this.shelf.set(slotOf(this.entry, part), only(part, work));
    this.shelf = new Map([...this.shelf].slice(-MOST_SHELVED));
  }

  /**
   * Earlier releases stored the whole page under an entry's name.
   * @param {string} name
   * @param {Work} work
   * @returns {[string, Work][]}
   */
  #byPart(name, work) {
    if (name.includes("/")) return [[name, work]];
    return this.#parts.map((part) => [slotOf({ tokplay: name }, part), only(part, work)]);
  }
}

/**
 * @param {Entry} entry
 * @param {string} part
 */
const slotOf = ({ tokplay, parts }, part) => `${parts?.[part] ?? tokplay}/${part}`;

/**
 * @param {string} part
 * @param {Work} work
 * @returns {Work}
 */
function only(part, { values, files }) {
  return {
    values: Object.fromEntries(Object.entries(values).filter(([key]) => partOf(key) === part)),
    files: new Map([...files].filter(([key]) => partOf(key) === part)),
  };
}

/** @param {Work} work */
function contents({ values, files }) {
  /** @type {[string, unknown][]} */
  const entries = [...Object.entries(values), ...files];
  return new Map(entries);
}

/** @param {Work} work */
const isEmpty = (work) => contents(work).size === 0;

/**
 * @param {Work} one
 * @param {Work} other
 */
function isSame(one, other) {
  const [a, b] = [contents(one), contents(other)];
  return a.size === b.size && [...a].every(([key, value]) => b.get(key) === value);
}

/** @param {string} part */
function changedUnseen(part) {
  const tab = `the ${part[0].toUpperCase()}${part.slice(1)} tab`;
  return `That step also changed ${part === MAIN_TEXT ? "your text" : tab}. Undo reverses it.`;
}
