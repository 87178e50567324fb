import { Field } from "../ui/field.js";
import { workHistory } from "../ui/history.js";

/** @import { Values } from "./link.js" */

/**
 * @template Value
 * @typedef {Value extends string ? string : Value extends number ? number : boolean} Widened
 */

/**
 * A link does not name a file that `isOptional`, since its tab works without it.
 * @typedef {{values: Values, files: Map<string, {name: string, isOptional?: boolean}>}} Snapshot
 */

/**
 * All that Back, a link or a reload restores: named fields, each a string, a number or a switch.
 * Back also restores the files that tabs have open.
 */
export class State {
  /** Called after any field changes. */
  onChange = () => {};
  /** Goes up when all of the state has been set, or a file opened. */
  revision = new Field(0);
  /** Each tab that reads a field of another, with that field's key. @type {[string, string][]} */
  borrowed = [];
  /** @type {Map<string, {field: Field<any>, initial: unknown, read: () => unknown}>} */
  #fields = new Map();
  /** @type {Map<string, Field<any>>} */
  #files = new Map();
  /** Kept for the fields of tools that have not been opened yet. */
  #loaded;

  /** @param {Values} values */
  constructor(values) {
    this.#loaded = new Map(Object.entries(values));
  }

  /**
   * @template {string | number | boolean} Value
   * @param {string} key its name in links
   * @param {Value} initial its value where a link gives none, or none that fits
   * @param {readonly string[] | (() => string[])} [choices]
   * @returns {Field<Widened<Value>>}
   */
  field(key, initial, choices) {
    const shared = this.fieldAt(key);
    if (shared) return shared;
    const allowed = typeof choices === "function" ? choices : () => choices;
    const read = () => parse(this.#loaded.get(key), initial, allowed()) ?? initial;
    /** @type {Field<any>} */
    const field = new Field(read());
    field.onChange(() => this.onChange());
    this.#fields.set(key, { field, initial, read });
    return field;
  }

  /**
   * A field for an opened file, or for anything else with a name that is too large for a link.
   * @template {{name: string}} [Opened=File]
   * @param {string} key under which a link gives the name of the sender's file
   * @returns {Field<Opened | null>}
   */
  fileField(key) {
    const field = workHistory.track(new Field(/** @type {Opened | null} */ (null)));
    field.onChange((opened) => {
      if (opened) this.#loaded.delete(key);
      this.revision.set(this.revision.value + 1);
      this.onChange();
    });
    this.#files.set(key, field);
    return field;
  }

  /** @param {string} key */
  fieldAt(key) {
    return this.#fields.get(key)?.field;
  }

  /** @returns {Snapshot} what differs from a fresh page */
  get value() {
    const values = new Map(this.#loaded);
    for (const [key, { field, initial }] of this.#fields) {
      const { value } = field;
      if (value === initial) values.delete(key);
      else values.set(key, String(typeof value === "boolean" ? Number(value) : value));
    }
    const opened = [...this.#files].filter(([, field]) => field.value);
    return {
      values: Object.fromEntries(values),
      files: new Map(opened.map(([key, field]) => [key, field.value])),
    };
  }

  /** @param {Snapshot} snapshot */
  set({ values, files }) {
    this.#loaded = new Map(Object.entries(values));
    for (const { field, read } of this.#fields.values()) field.set(read());
    for (const [key, field] of this.#files) field.set(files.get(key) ?? null);
    this.revision.set(this.revision.value + 1);
  }
}

/**
 * @param {string | undefined} text
 * @param {unknown} like
 * @param {readonly string[]} [choices]
 */
function parse(text, like, choices) {
  if (text === undefined) return undefined;
  if (typeof like === "string") return !choices || choices.includes(text) ? text : undefined;
  if (typeof like === "number") return /^-?\d{1,9}$/.test(text) ? Number(text) : undefined;
  return /^(0|1|false|true)$/.test(text) ? text === "1" || text === "true" : undefined;
}
