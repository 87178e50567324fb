/** The page's state as the browser moves it: links, Back and Forward, and reloads. */

import { messageOf } from "../ui/format.js";
import { workHistory } from "../ui/history.js";
import { readFragment } from "./link.js";
import { sharedValues, withLink } from "./link-keys.js";
import { entryName, hasLink, readEarlier, writeSession } from "./opening.js";
import { State } from "./state.js";

/**
 * @import { Engine } from "../engine/engine.js"
 * @import { Manifest } from "../engine/types.js"
 * @import { Feedback } from "../ui/feedback.js"
 * @import { Values } from "./link.js"
 * @import { Opening } from "./opening.js"
 * @import { Snapshot } from "./state.js"
 */

/** As many as browsers keep. */
const MOST_ENTRIES = 50;

const addressWithoutLink = () => location.href.split("#")[0];

export class Navigation {
  #engine;
  #tools;
  #feedback;
  /** The name of the current entry in the browser's history. */
  #entry = entryName() ?? nameEntry("replaceState");
  /** What the other entries held when they were left. */
  #earlier = readEarlier();
  /** Their files, which only last until a reload. @type {WeakMap<Opening, Snapshot["files"]>} */
  #files = new WeakMap();

  /**
   * @param {Engine} engine
   * @param {Manifest} manifest
   * @param {Opening} opening
   * @param {Feedback} feedback says what could not be restored
   */
  constructor(engine, manifest, opening, feedback) {
    this.#engine = engine;
    this.#tools = manifest.tools;
    this.#feedback = feedback;
    const { values, replaced = {} } = opening;
    this.#earlier.delete(this.#entry);
    this.#report(opening);
    const losesWork = Object.keys(replaced).some((key) => replaced[key] !== values[key]);
    this.state = new State(losesWork ? replaced : values);
    if (losesWork) workHistory.replaceAll(this.state, { values, files: new Map() });

    // Once the screen differs from the link, a reload must bring back the screen.
    this.state.onChange = () => {
      if (hasLink()) history.replaceState(history.state, "", addressWithoutLink());
    };
    addEventListener("popstate", () => this.#arrive());
    // Saved only when the page goes out of sight, so that typing never pays for it.
    const save = () => writeSession(this.#entry, asOpening(this.state.value), this.#earlier);
    addEventListener("pagehide", save);
    document.addEventListener("visibilitychange", () => document.hidden && save());
  }

  /** Start a new entry, so that Back returns to the page as it is now. */
  push() {
    this.#leave(nameEntry("pushState", addressWithoutLink()));
  }

  /**
   * Open a link's values, with the present tokenizer and options unless it names others.
   * @param {Values} link
   */
  open(link) {
    const { values, files } = this.state.value;
    this.push();
    const next = { ...sharedValues(values), ...withLink(values, link, this.#tools) };
    workHistory.replaceAll(this.state, { values: next, files });
  }

  /** The browser has moved to another entry of this page. */
  async #arrive() {
    const name = entryName();
    const visited = name && this.#earlier.get(name);
    const entry = name ?? nameEntry("replaceState");
    this.#leave(entry);
    if (visited) {
      const files = this.#files.get(visited);
      return this.#restore(files ? { values: visited.values } : visited, files ?? new Map());
    }
    if (!hasLink()) return;
    try {
      const link = await readFragment(location.hash);
      if (entry !== this.#entry) return;
      const { values, files } = this.state.value;
      this.#restore({ values: withLink(values, link, this.#tools) }, files);
    } catch (error) {
      this.#feedback.error(messageOf(error));
    }
  }

  /** @param {string} next the name of the entry that follows */
  #leave(next) {
    const snapshot = this.state.value;
    const left = asOpening(snapshot);
    this.#files.set(left, snapshot.files);
    this.#earlier.delete(this.#entry);
    this.#earlier.set(this.#entry, left);
    this.#earlier.delete(next);
    this.#earlier = new Map([...this.#earlier].slice(-MOST_ENTRIES));
    this.#entry = next;
  }

  /**
   * @param {Opening} opening
   * @param {Snapshot["files"]} files
   */
  #restore(opening, files) {
    const { onChange } = this.state;
    this.state.onChange = () => {};
    workHistory.replaceAll(this.state, { values: opening.values, files });
    this.#report(opening);
    this.state.onChange = onChange;
  }

  /**
   * Say what could not be restored.
   * @param {Opening} opening
   */
  #report({ values: { tokenizer }, problem, files = [] }) {
    const missing = tokenizer && !this.#engine.list().some(({ id }) => id === tokenizer);
    const notes = [
      missing && missingTokenizer(tokenizer),
      files.length > 0 && `A reload does not keep opened files. Open ${files.join(", ")} again.`,
    ].filter(Boolean);
    if (problem) this.#feedback.error([problem, ...notes].join(" "));
    else if (notes.length) this.#feedback.note(notes.join(" "));
    else this.#feedback.clear();
  }
}

/**
 * @param {"pushState" | "replaceState"} method
 * @param {string} [address]
 */
function nameEntry(method, address) {
  const name = Math.random().toString(36).slice(2);
  try {
    history[method]({ tokplay: name }, "", address);
  } catch {
    // Safari limits how often this may be called. Undo still has the step.
  }
  return name;
}

/**
 * @param {Snapshot} snapshot
 * @returns {Opening}
 */
const asOpening = ({ values, files }) => ({
  values,
  files: [...files.values()].map(({ name }) => name),
});

/** @param {string} id */
const missingTokenizer = (id) =>
  id.startsWith("own-")
    ? "This text was used with a tokenizer that is not on this device. Add it with “Your own”."
    : `This site has no tokenizer “${id.slice(0, 80)}”, so its default is shown.`;
