import { Field } from "../ui/field.js";

/** @import { Values } from "./link.js" */

/**
 * @template Value
 * @typedef {Value extends string ? string : Value extends number ? number : boolean} Widened
 */

/** All that a link or a reload restores: named fields, each a string, a number or a switch. */
export class State {
  /** Called after any field changes. */
  onChange = () => {};
  /** @type {Map<string, {field: Field<any>, initial: unknown, read: () => unknown}>} */
  #fields = new Map();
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
   * @param {readonly string[]} [choices]
   * @returns {Field<Widened<Value>>}
   */
  field(key, initial, choices) {
    const read = () => parse(this.#loaded.get(key), initial, choices) ?? initial;
    /** @type {Field<any>} */
    const field = new Field(read());
    field.onChange(() => this.onChange());
    this.#fields.set(key, { field, initial, read });
    return field;
  }

  /** @param {Values} values */
  load(values) {
    this.#loaded = new Map(Object.entries(values));
    for (const { field, read } of this.#fields.values()) field.set(read());
  }

  /**
   * What differs from a fresh page.
   * @param {string} [always] a key to give even so
   * @returns {Values}
   */
  changes(always) {
    const values = new Map(this.#loaded);
    for (const [key, { field, initial }] of this.#fields) {
      const { value } = field;
      if (value === initial && key !== always) values.delete(key);
      else values.set(key, String(typeof value === "boolean" ? Number(value) : value));
    }
    return Object.fromEntries(values);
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
